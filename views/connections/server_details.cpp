#include "views/connections/server_details.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QHeaderView>
#include <QScrollBar>

namespace belay {

Status statusOf(ToolServerState state)
{
    constexpr std::array icons{"stopped", "clock", "done", "failed"};
    constexpr std::array tones{Tone::Muted, Tone::Accent, Tone::Success, Tone::Danger};
    const auto index = static_cast<std::size_t>(state);
    return {icons.at(index), ToolServersModel::wordFor(state), tones.at(index)};
}

ServerDetails::ServerDetails()
{
    setUpTable(m_table, "serverTools", tr("Tools"));
    m_table->setItemDelegate(new PlainDelegate(m_table));
    m_table->setModel(m_tools);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(m_tools, &QAbstractItemModel::modelReset, this, [this] {
        for (const int section : {0, 1}) {
            m_table->resizeColumnToContents(section);
            m_table->setColumnWidth(section, m_table->columnWidth(section) + space::m);
        }
    });
    QBoxLayout* layout = column({row({Grow{m_name}, m_state}), m_facts, m_problem, space::xs, m_table, space::xs,
                                 new Label(tr("Recent stderr"), Type::SmallStrong, Tone::Muted), m_log},
                                space::xs, {space::l, space::m, space::s, space::s});
    layout->setStretchFactor(m_table, 3);
    layout->setStretchFactor(m_log, 2);
    setLayout(layout);
}

void ServerDetails::display(const ToolServerInfo& server, bool seesLog)
{
    QStringList facts{server.trusted ? tr("Trusted") : tr("Not trusted")};
    if (!server.revision.isEmpty())
        facts << tr("MCP %1").arg(Wording::line(server.revision));
    if (server.restarts > 0)
        facts << Wording::count(server.restarts, tr("%1 restart"), tr("%1 restarts"));
    facts << Wording::line(server.location);

    m_name->setText(Wording::line(server.name));
    m_state->setStatus(statusOf(server.state));
    m_facts->setText(facts.join(" · "));
    m_problem->displayError(revealInvisible(server.problem));
    m_table->setVisible(!server.tools.empty());
    m_tools->setServer(server);
    m_log->setPlaceholderText(seesLog ? tr("Nothing yet") : tr("Only an operator can read it"));
    showLog(server.log, std::exchange(m_shownServer, server.name) != server.name);
}

/// It follows the end, but holds still for someone who has scrolled up or is selecting.
void ServerDetails::showLog(const QString& text, bool fromAnotherServer)
{
    QScrollBar* bar = m_log->verticalScrollBar();
    const bool isBeingRead = bar->value() < bar->maximum() || m_log->textCursor().hasSelection();
    if (!fromAnotherServer && (isBeingRead || text == m_shownLog))
        return;
    m_shownLog = text;
    m_log->display(revealInvisible(text.trimmed(), LineBreaks::Keep));
    m_log->moveCursor(QTextCursor::End);
    bar->setValue(bar->maximum());
}

} // namespace belay
