#pragma once

#include "models/base/json.h"

#include <QLocalServer>
#include <QLocalSocket>
#include <QTemporaryDir>

#include <map>

namespace belay::test {

/// Stands in for Herdr, on a socket in a folder of its own. While it lives, HERDR_SOCKET_PATH names that socket.
///
/// The workspace "shop" has the tab "code" with a shell (p1) and the agent claude (p2), whose `sb_role` is "lead". Its
/// linked worktree "shop-fix" has the tab "work" with the agent "fixer" (p3). All are idle.
class FakeHerdr : public QObject
{
public:
    FakeHerdr();
    ~FakeHerdr() override;

    void start();
    /// Hangs up on everyone, and removes the socket.
    void stop();
    [[nodiscard]] QString path() const { return m_folder.filePath("herdr.sock"); }

    /// Tells only the subscriptions that name the pane.
    void setStatus(const char* pane, const char* status);
    void addAgent(const char* pane, const char* name);

    /// Sent in place of a snapshot. If it is empty, nothing is.
    std::optional<QByteArray> rawReply;
    bool refusesSubscriptions = false;

    [[nodiscard]] int count(const char* method) const;
    [[nodiscard]] bool isWatched(const char* pane) const;
    [[nodiscard]] int openConnections() const;
    /// Each message so far, in either direction, as `[NAME OF ITS SCHEMA, MESSAGE]`.
    [[nodiscard]] const Json& traffic() const { return m_traffic; }

private:
    void answer(QLocalSocket* client, const Json& request);
    void send(QLocalSocket* client, const char* schema, const Json& message);
    void publish(const Json& subscription, const char* schema, const Json& event);

    QTemporaryDir m_folder;
    Json m_snapshot;
    Json m_traffic = Json::array();
    std::map<QLocalSocket*, Json> m_subscriptions;
    QLocalServer m_server;
};

} // namespace belay::test
