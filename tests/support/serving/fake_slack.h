#pragma once

#include "app/platform/http/listener.h"
#include "models/base/json.h"

#include <QPointer>
#include <QWebSocket>
#include <QWebSocketServer>

#include <deque>

namespace belay::test {

/// Slack's Web API and Socket Mode, as far as Belay uses them, on loopback. It refuses what Slack's documents say that
/// Slack refuses. `interop/slack_clients` has the official clients use it.
class FakeSlack : public QObject
{
public:
    static constexpr auto botToken = "xoxb-fake";
    static constexpr auto appToken = "xapp-fake";
    static constexpr auto team = "T1";

    FakeSlack();
    ~FakeSlack() override;

    [[nodiscard]] QString baseUrl() const;
    /// The value of `slack` in `belay.json`, with these keys added.
    [[nodiscard]] Json config(const Json& more = Json::object()) const;

    /// Each waits until its envelope is acknowledged. `button` is one as `buttonOf` gives it.
    void click(const QString& user, const Json& button);
    /// Gives the acknowledgement's payload.
    Json slashCommand(const QString& user, const QString& text);
    /// Asks the client to move to a new socket, as Slack does every few hours.
    void refresh();
    void hangUp();

    /// All that a person can read in a message.
    static QString wordsOf(const Json& message);
    /// Null if the message has none with that id.
    static Json buttonOf(const Json& message, const char* id);

    std::vector<Json> messages;          ///< Each as it now stands.
    std::vector<Json> whispers;          ///< The ephemeral ones.
    std::deque<http::Response> refusals; ///< For the next calls of the bot, in place of their effect.
    QByteArray heard;                    ///< The body of every request.
    int connections = 0;                 ///< So many WebSockets were opened.
    int openSockets = 0;
    int mostOpenSockets = 0;

private:
    void serve(http::Exchange& exchange, const QByteArray& body);
    Json answer(const QString& method, Json arguments);
    void welcome(QWebSocket* socket);
    Json deliver(const QString& type, const Json& payload);

    http::Listener m_listener;
    QWebSocketServer m_sockets{"", QWebSocketServer::NonSecureMode};
    QPointer<QWebSocket> m_newest;
    std::map<QString, Json> m_acknowledged;
    int m_envelopes = 0;
};

} // namespace belay::test
