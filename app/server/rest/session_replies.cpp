#include "app/server/rest/session_replies.h"

#include "models/base/limits.h"

namespace belay {

SessionReplies::SessionReplies(std::unique_ptr<Connection> connection) : m_connection(std::move(connection))
{
    connect(m_connection.get(), &Connection::updated, this, [this](const Update& update) {
        for (const Session& session : update.sessions)
            m_kept.erase(session.id);
        for (const SessionId& id : deletedSessions(update))
            m_kept.erase(id);
    });
}

void SessionReplies::keep(const Route& route, const Session& session, const QByteArray& body)
{
    constexpr std::size_t mostKept = 1'024;
    constexpr qsizetype largestBody = 8 * kibibyte;
    if (m_kept.size() >= mostKept)
        m_kept.clear();
    if (isActive(session) && body.size() <= largestBody)
        m_kept.insert_or_assign(session.id, Kept{&route, session, body});
}

const QByteArray* SessionReplies::find(const Route& route, const SessionId& id, const Caller& caller) const
{
    const auto found = m_kept.find(id);
    const bool fits = found != m_kept.end() && found->second.route == &route && caller.sees(found->second.session);
    return fits ? &found->second.body : nullptr;
}

} // namespace belay
