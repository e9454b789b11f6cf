#include "views/dashboards/analytics_board.h"

#include "models/items/wording.h"
#include "models/presentation/analytics_widgets.h"

namespace belay {

AnalyticsBoard::AnalyticsBoard(Connection& connection, const BoardCommands& commands)
    : Board(commands), m_connection(connection), m_pacer(makePacer(this, [this](ReadPacer& /*pacer*/) { read(); }))
{
    addPictureExport();
    connect(&connection, &Connection::stateChanged, this, &AnalyticsBoard::refresh);
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        // The workspace's figures take a pass over its whole history, so they wait for the interval.
        if (!m_session.isEmpty()
            && std::ranges::find(update.events, m_session, &Event::sessionId) != update.events.end())
            m_pacer->request();
    });
}

void AnalyticsBoard::open(const SessionId& session)
{
    if (std::exchange(m_session, session) != session || m_grid->tiles().empty()) {
        m_title->setText(tr("Analytics"));
        m_grid->setWidgets({});
        m_problem->display(statusOf(Severity::Info), tr("Adding up…"));
    }
    refresh();
}

void AnalyticsBoard::refresh()
{
    m_pacer->readNow();
}

void AnalyticsBoard::read()
{
    m_connection.query(GetAnalytics{m_session}, this, [this, asked = m_session](const Result<Analytics>& analytics) {
        if (asked == m_session)
            display(analytics);
        m_pacer->finish();
    });
}

void AnalyticsBoard::display(const Result<Analytics>& analytics)
{
    if (!analytics) {
        // The window says that the connection is lost, and the tiles say how old they are.
        if (analytics.error().code != ErrorCode::Disconnected || m_grid->tiles().empty())
            m_problem->displayError(analytics.error().message);
        return;
    }
    const LiveDashboard live = AnalyticsWidgets::of(*analytics, !m_session.isEmpty());
    m_problem->clear();
    m_title->setText(Wording::line(live.dashboard.title));
    m_grid->setWidgets(live.dashboard.widgets);
    for (std::size_t index = 0; index < live.data.size(); ++index)
        m_grid->tiles()[index]->display(live.data[index]);
}

} // namespace belay
