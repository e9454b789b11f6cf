#pragma once

#include "app/server/host/host.h"
#include "app/server/slack/slack_socket.h"

namespace belay {

/// Carries out what people click and type in Slack. A click is an ordinary command of the person who is linked to that
/// account, so the engine's rules judge it.
class SlackClicks : public QObject
{
    Q_OBJECT

public:
    SlackClicks(Host& host, SlackApi& api);

    void receive(const QString& type, const Json& payload, const SlackSocket::Acknowledge& acknowledge);

private:
    void click(const Json& payload);
    void runSlashCommand(const Json& payload, const SlackSocket::Acknowledge& acknowledge);
    void identify(const QString& team, const QString& user, const Callback<Actor>& done);
    void submitAs(const Actor& actor, const CommandId& id, Command command, const Callback<Json>& done);

    Host& m_host;
    SlackApi& m_api;
    std::unique_ptr<Connection> m_connection;
};

} // namespace belay
