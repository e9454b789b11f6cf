#include "app/server/attach/event_feed.h"

namespace belay {

EventFeed::EventFeed(Connection& connection, Cursor after) : m_connection(connection)
{
    connect(&connection, &Connection::updated, this, &EventFeed::follow);
    connection.query(GetWorkspace{}, this, [this, after](const Result<WorkspaceInfo>& workspace) {
        if (!workspace)
            return emit failed(workspace.error());
        m_overview = workspace->overview;
        m_readsAudit = allows(workspace->you.role, Permission::Read);
        if (!m_readsAudit)
            return start(0, {});
        const ListEvents newest{.order = Order::NewestFirst, .limit = 1};
        m_connection.query(newest, this, [this, after](const Result<Page<Event>>& page) {
            if (!page)
                return emit failed(page.error());
            start(page->items.empty() ? 0 : page->items.front().seq, after);
        });
    });
}

void EventFeed::hold()
{
    m_held = true;
    m_live = false;
}

void EventFeed::resume()
{
    m_held = false;
    readOn();
}

void EventFeed::start(qint64 newest, Cursor after)
{
    // A client can be ahead, if the workspace was restored from a backup.
    m_position = std::clamp<qint64>(after.value_or(newest), 0, newest);
    m_newest = std::max(m_newest, newest);
    m_reading = false;
    emit started();
    readOn();
}

void EventFeed::follow(const Update& update)
{
    m_overview = update.overview;
    if (!update.events.empty())
        m_newest = std::max(m_newest, update.events.back().seq);
    if (m_live)
        pass(update);
}

void EventFeed::readOn()
{
    if (m_live || m_held || m_reading)
        return;
    if (m_position >= m_newest || !m_readsAudit) {
        m_live = true;
        return emit caughtUp();
    }
    m_reading = true;
    const ListEvents next{.after = m_position, .limit = maxPageSize};
    m_connection.query(next, this, [this, wanted = m_newest](Result<Page<Event>> page) {
        if (!page)
            return emit failed(page.error());
        pass({.events = std::move(page->items), .overview = m_overview});
        if (!page->next)
            m_position = std::max(m_position, wanted);
        m_reading = false;
        readOn();
    });
}

void EventFeed::pass(Update update)
{
    std::erase_if(update.events, [this](const Event& event) { return event.seq <= m_position; });
    if (!update.events.empty())
        m_position = update.events.back().seq;
    emit advanced(update);
}

} // namespace belay
