#include "views/agents/agents_page.h"

#include "views/agents/agent_dialog.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/two_line_delegate.h"

namespace belay {

AgentsPage::AgentsPage(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_agents(new AgentsModel(workspace.connection(), this)),
      m_new(addCommand(this, "newAgent", tr("New agent"))),
      m_details(new AgentDetails(workspace))
{
    fillWithSurface(this);
    setFocusProxy(m_list);
    setUpList(m_list, "agentList", tr("Agents"));
    m_list->setItemDelegate(new TwoLineDelegate(m_list, [this](int row) {
        return m_agents->at(row).problem.isEmpty() ? Status{"agent", {}, Tone::Muted} : statusOf(Severity::Danger);
    }));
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
    m_new->setEnabled(m_workspace.can(Permission::Administer));
    const bool lacksRole = m_workspace.isLoaded() && !allows(m_workspace.info().you.role, Permission::Administer);
    m_obstacle->setText(lacksRole ? tr("Only an admin can change agents") : QString());
}

void AgentsPage::showEvent(QShowEvent* /*event*/)
{
    m_agents->refresh();
}

} // namespace belay
