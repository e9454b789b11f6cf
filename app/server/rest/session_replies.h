#pragma once

#include "app/server/auth/keyring.h"
#include "models/client/connection.h"

#include <map>

namespace belay {

struct Route;

/// Replies that follow from one active session alone, each kept until that session changes, so that polling does not
/// reach the engine. A commit's update comes before any reply that tells of it, so no client sees time run back.
class SessionReplies : public QObject
{
public:
    explicit SessionReplies(std::unique_ptr<Connection> connection);

    /// `session` has just come in a reply, on this thread.
    void keep(const Route& route, const Session& session, const QByteArray& body);
    /// Null unless one is kept that the caller may see.
    [[nodiscard]] const QByteArray* find(const Route& route, const SessionId& id, const Caller& caller) const;

private:
    struct Kept
    {
        const Route* route = nullptr;
        Session session;
        QByteArray body;
    };

    std::unique_ptr<Connection> m_connection;
    std::map<SessionId, Kept> m_kept;
};

} // namespace belay
