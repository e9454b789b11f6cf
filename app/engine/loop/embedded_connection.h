#pragma once

#include "app/engine/loop/engine.h"

namespace belay {

/// A connection to an engine in this process, which must outlive it.
class EmbeddedConnection : public Connection
{
    Q_OBJECT

public:
    EmbeddedConnection(Engine& engine, Actor actor);
    ~EmbeddedConnection() override;

    void submit(const CommandId& id, Command command, Callback<Json> done) override;
    void fetch(Query query, Callback<Json> done) override;

    [[nodiscard]] ConnectionState state() const override { return ConnectionState::Connected; }
    [[nodiscard]] std::optional<Error> failure() const override { return std::nullopt; }
    [[nodiscard]] QString location() const override { return "embedded"; }

private:
    struct Address;

    Callback<Json> onThisThread(Callback<Json> done);
    void receiveUpdate(const std::shared_ptr<const Update>& update);
    void receiveDelta(const Delta& delta);

    Engine& m_engine;
    Actor m_actor;
    std::shared_ptr<Address> m_address;
    /// Callbacks stay here, so that what they capture is never touched, or destroyed, by another thread.
    std::map<qint64, Callback<Json>> m_waiting;
    qint64 m_lastTicket = 0;
};

} // namespace belay
