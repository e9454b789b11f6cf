#pragma once

#include "models/client/connection.h"

namespace belay::test {

/// A connection that passes everything on to another, and can be cut or held up at a chosen moment.
class Relay : public Connection
{
public:
    explicit Relay(Connection& engine);

    /// As after a lost network: requests fail, and of the updates only their events are kept for later.
    void cut();
    void restore();
    void closeWith(const Error& failure);

    /// Keeps back the replies to queries of the kind that `name` names, until `releaseReplies`.
    void holdReplies(const QString& name) { m_heldKind = name; }
    [[nodiscard]] bool isHoldingAReply() const { return !m_held.empty(); }
    void releaseReplies();

    void submit(const CommandId& id, Command command, Callback<Json> done) override;
    void fetch(Query query, Callback<Json> done) override;
    [[nodiscard]] ConnectionState state() const override { return m_state; }
    [[nodiscard]] std::optional<Error> failure() const override { return m_failure; }
    [[nodiscard]] QString location() const override { return "relay"; }

private:
    void become(ConnectionState state, std::optional<Error> failure);
    void refuse(const Callback<Json>& done);

    Connection& m_engine;
    ConnectionState m_state = ConnectionState::Connected;
    std::optional<Error> m_failure;
    Update m_missed;
    QString m_heldKind;
    std::vector<std::function<void()>> m_held;
};

} // namespace belay::test
