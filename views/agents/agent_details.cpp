#include "views/agents/agent_details.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/requests.h"

#include <QPainter>

namespace belay {
namespace {

/// A memory's time, and under it all of its text.
class MemoryDelegate : public QStyledItemDelegate
{
public:
    explicit MemoryDelegate(QListView& list) : QStyledItemDelegate(&list), m_list(list) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect time(option.rect.topLeft(), QSize(textWidth(), timeHeight));
        painter->save();
        paintLine(*painter, time, index.data(Qt::AccessibleDescriptionRole).toString(), Type::Small, Tone::Muted);
        painter->setFont(fontOf(Type::Body));
        painter->setPen(colorOf(Tone::Text));
        painter->drawText(QRect(time.x(), time.bottom() + 1, textWidth(), option.rect.height() - timeHeight),
                          wrapping(index), index.data().toString());
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        return {1, timeHeight + textSize(index, wrapping(index)).height() + space::s};
    }

private:
    static constexpr int timeHeight = 20;

    [[nodiscard]] int textWidth() const { return m_list.width() - space::m; }
    [[nodiscard]] QSize textSize(const QModelIndex& index, int flags) const
    {
        return QFontMetrics(fontOf(Type::Body))
            .boundingRect(0, 0, textWidth(), 0, flags, index.data().toString())
            .size();
    }
    [[nodiscard]] int wrapping(const QModelIndex& index) const
    {
        return textSize(index, Qt::TextWordWrap).width() > textWidth() ? Qt::TextWrapAnywhere : Qt::TextWordWrap;
    }

    const QListView& m_list;
};

QWidget* sectionCaption(const QString& text)
{
    return new Label(text, Type::SmallStrong, Tone::Muted);
}

} // namespace

AgentDetails::AgentDetails(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_memories(new MemoriesModel(workspace.connection(), this)),
      m_edit(addCommand(this, "editAgent", tr("Edit"), Qt::Key_F2)),
      m_delete(addCommand(this, "deleteAgent", tr("Delete"))),
      m_clear(addCommand(this, "clearMemory", tr("Clear")))
{
    m_edit->setToolTip(tr("Edit this agent"));
    m_delete->setToolTip(tr("Delete this agent"));
    m_clear->setToolTip(tr("Clear this agent's memory"));
    setLayout(column({row({Grow{m_name}, new Button(m_delete, Button::Outlined), new Button(m_edit, Button::Outlined)}),
                      m_origin, m_problem, m_persona, space::s, sectionCaption(tr("Model")), m_model, m_reason,
                      space::s, sectionCaption(tr("Tools")), m_tools, space::s, divider(),
                      row({Grow{sectionCaption(tr("Memory"))}, new Button(m_clear, Button::Outlined)}),
                      Grow{makeMemoryList()}},
                     space::xs, {space::l, space::m, space::s, 0}));

    connect(m_edit, &QAction::triggered, this, [this] { emit editRequested(m_agent); });
    connect(m_delete, &QAction::triggered, this, &AgentDetails::confirmDelete);
    connect(m_clear, &QAction::triggered, this, &AgentDetails::confirmClear);
    connect(m_memories, &MemoriesModel::loadingChanged, this, &AgentDetails::showControls);
    connect(&workspace, &WorkspaceModel::changed, this, &AgentDetails::showControls);
}

QWidget* AgentDetails::makeMemoryList()
{
    auto* list = new QListView;
    setUpList(list, "memories", tr("Memory"));
    list->setUniformItemSizes(false);
    list->setResizeMode(QListView::Adjust);
    list->setWordWrap(true);
    list->setItemDelegate(new MemoryDelegate(*list));
    list->setModel(m_memories);
    explainWhenEmpty(list, m_memories, [] {
        return EmptyState::Content{.text = tr("Nothing yet. What it chooses to remember lasts between sessions.")};
    });
    return list;
}

void AgentDetails::display(const AgentInfo& agent)
{
    m_agent = agent;
    const std::array origins{tr("Registered by the program"), tr("agents/%1.json").arg(Wording::line(agent.name)),
                             tr("Built in, until you edit it")};
    m_name->setText(Wording::line(agent.name));
    m_origin->setText(origins.at(static_cast<std::size_t>(agent.kind)));
    m_problem->displayError(revealInvisible(agent.problem, LineBreaks::Keep));
    m_persona->display(revealInvisible(agent.persona, LineBreaks::Keep));
    const QString model = agent.model.isEmpty() ? tr("None") : Wording::line(agent.model);
    m_model->setText(agent.offline ? tr("%1 (offline, rule-based)").arg(model) : model);
    m_reason->display(revealInvisible(agent.modelReason));
    m_tools->display(agent.tools.isEmpty() ? tr("None") : revealInvisible(agent.tools.join(", ")));
    m_memories->setAgent(agent.name);
    showControls();
}

void AgentDetails::showControls()
{
    m_edit->setEnabled(m_workspace.can(Permission::Administer));
    m_delete->setVisible(m_agent.kind != AgentKind::Default);
    m_delete->setEnabled(m_workspace.can(Permission::Administer));
    m_clear->setEnabled(m_workspace.canOperate() && m_memories->rowCount() > 0);
}

void AgentDetails::confirmDelete()
{
    const QString name = Wording::line(m_agent.name);
    auto* dialog = new Dialog("deleteAgentDialog", tr("Delete %1?").arg(name), this);
    const QString definition =
        m_agent.kind == AgentKind::File ? tr("file agents/%1.json").arg(name) : tr("registration");
    dialog->addText(tr("It is stopped wherever it runs. Its %1 and its memory are erased, and cannot be brought back. "
                       "Its sessions and the audit stay.")
                        .arg(definition));
    askBeforeSending(dialog, tr("Delete"), m_workspace.connection(), DeleteAgent{m_agent.name});
}

void AgentDetails::confirmClear()
{
    auto* dialog =
        new Dialog("clearMemoryDialog", tr("Clear the memory of %1?").arg(Wording::line(m_agent.name)), this);
    dialog->addText(tr("Everything that it has remembered is erased, and cannot be brought back."));
    askBeforeSending(dialog, tr("Clear"), m_workspace.connection(), ClearMemory{m_agent.name});
}

} // namespace belay
