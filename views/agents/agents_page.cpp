#include "views/agents/agents_page.h"

#include "views/agents/agent_dialog.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QPainter>

namespace belay {
namespace {

class AgentDelegate : public PlainDelegate
{
public:
    explicit AgentDelegate(AgentsModel& model) : PlainDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool broken = !m_model.at(index.row()).problem.isEmpty();
        const Status status = broken ? statusOf(Severity::Danger) : Status{"agent", {}, Tone::Muted};
        const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
        const QRect first(box.x() + space::s + space::xl, box.y() + 5, box.width() - space::l - space::xl, 18);
        painter->save();
        paintRowBackground(*painter, option, box);
        paintStatusIcon(*painter, QRect(box.x() + space::s, first.y(), iconExtent, first.height()), status);
        paintLine(*painter, first, index.data().toString(), Type::Body, Tone::Text);
        paintLine(*painter, first.translated(0, first.height()), index.data(Qt::AccessibleDescriptionRole).toString(),
                  Type::Small, status.tone);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, 2 * space::xl};
    }

private:
    const AgentsModel& m_model;
};

} // namespace

AgentsPage::AgentsPage(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_agents(new AgentsModel(workspace.connection(), this)),
      m_new(addCommand(this, "newAgent", tr("New agent"))),
      m_details(new AgentDetails(workspace))
{
    fillWithSurface(this);
    setFocusProxy(m_list);
    setUpList(m_list, "agentList", tr("Agents"));
    m_list->setItemDelegate(new AgentDelegate(*m_agents));
    m_list->setModel(m_agents);
    explainWhenEmpty(m_list, m_agents, [] { return EmptyState::Content{.text = tr("No agents")}; });
    QWidget* side = boxed(column({space::s, m_list}, 0));
    side->setMaximumWidth(220);
    side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QBoxLayout* panes = row({side, verticalDivider(), m_details}, 0);
    panes->setStretchFactor(side, 1);
    panes->setStretchFactor(m_details, 2);
    QWidget* header = paneHeader(
        {Grow{new Label(tr("Agents"), Type::Strong)}, m_obstacle, new Button(m_new, Button::Outlined, "plus")});
    setLayout(column({header, divider(), Grow{boxed(panes)}}, 0));

    onRowChosen(m_list, [this](int row) {
        m_chosen = m_agents->at(row).name;
        showChosen();
    });
    connect(m_agents, &AgentsModel::loadingChanged, this, &AgentsPage::showChosen);
    connect(m_new, &QAction::triggered, this, [this] { edit({}); });
    connect(m_details, &AgentDetails::editRequested, this, &AgentsPage::edit);
    connect(&workspace, &WorkspaceModel::changed, this, &AgentsPage::showControls);
    showChosen();
    showControls();
}

void AgentsPage::edit(const AgentInfo& agent)
{
    auto* dialog = new AgentDialog(m_workspace.connection(), *m_agents, agent, this);
    connect(dialog, &AgentDialog::saved, this, [this](const QString& name) {
        m_chosen = name;
        showChosen();
    });
    dialog->open();
    // The file may have been changed by hand since it was read, and the dialog then says so.
    m_agents->refresh();
}

void AgentsPage::showChosen()
{
    m_details->setVisible(m_agents->rowCount() > 0);
    if (m_agents->rowCount() == 0)
        return;
    const int row = std::max(0, m_agents->rowOf(m_chosen));
    markRow(m_list, row);
    m_details->display(m_agents->at(row));
}

void AgentsPage::showControls()
{
    m_new->setEnabled(canAdminister(m_workspace));
    const bool lacksRole = m_workspace.isLoaded() && !allows(m_workspace.info().you.role, Permission::Administer);
    m_obstacle->setText(lacksRole ? tr("Only an admin can change agents") : QString());
}

void AgentsPage::showEvent(QShowEvent* /*event*/)
{
    m_agents->refresh();
}

} // namespace belay
