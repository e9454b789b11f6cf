#pragma once

#include "app/server/host/host.h"
#include "tests/support/files.h"
#include "tests/support/models/fake_model_server.h"
#include "tests/support/testing.h"

#include <atomic>

namespace belay::test {

/// Each sends the request and runs the event loop until its reply comes.
Result<Json> submitAndWait(Connection& connection, const Command& command,
                           const CommandId& id = Connection::newCommandId());
Result<Json> fetchAndWait(Connection& connection, const Query& query);

template<class C>
Result<typename C::Reply> sendTo(Connection& connection, const C& command)
{
    const Result<Json> reply = submitAndWait(connection, command);
    return reply ? decode<typename C::Reply>(*reply) : reply.error();
}

template<class Q>
Result<typename Q::Reply> queryOf(Connection& connection, const Q& query)
{
    const Result<Json> reply = fetchAndWait(connection, query);
    return reply ? decode<typename Q::Reply>(*reply) : reply.error();
}

/// A call to the action `take`, for a scripted model.
Json taking(const char* item, int amount);

/// A real engine on a small shop, with a fake model service and a clock that a test can put forward.
///
/// The table `stock(item, quantity, note, cost)` holds 10 bolts, 100 nuts and 10 screws, and `cost` is hidden. The
/// action `take(item, amount)` takes at most 100 and cannot overdraw.
class Rig
{
public:
    /// The engine is not started.
    explicit Rig(ModelApi api = ModelApi::Anthropic);

    [[nodiscard]] QString folder() const { return m_folder.path(); }
    [[nodiscard]] QString storePath() const { return m_folder.filePath(".belay/store.db"); }
    [[nodiscard]] QString shopPath() const { return m_folder.filePath("shop.db"); }
    FakeModelServer& model() { return m_model; }
    Database& shop() { return *m_shop; }
    int quantityOf(const QString& item);

    /// Merges this into `belay.json`; null removes a key.
    void configure(const Json& patch);
    void advanceClock(Milliseconds time) { m_clockOffset += time.count(); }

    /// Ends the engine, if one runs, and starts another.
    void start(Scope scope = Scope::Everything);
    void stop();
    Host& host() { return *m_host; }
    /// As the admin "ada".
    Connection& connection() { return *m_connection; }

    auto send(const auto& command) { return sendTo(*m_connection, command); }
    auto get(const auto& query) { return must(queryOf(*m_connection, query)); }

    /// Each waits until the session has ended or needs a person.
    Session ask(const QString& prompt = "Go on.");
    Session rest(const SessionId& id);
    /// Approves, and waits for the outcome.
    Action approve(const ActionId& id);
    Action propose(const char* item, int amount);

    std::vector<Message> transcript(const SessionId& id);
    /// The types of the action's events, without their "action_".
    QStringList trail(const ActionId& id);

private:
    QTemporaryDir m_folder;
    FakeModelServer m_model;
    std::unique_ptr<Database> m_shop;
    Json m_config;
    std::atomic<qint64> m_clockOffset = 0;
    std::unique_ptr<Host> m_host;
    std::unique_ptr<Connection> m_connection;
};

} // namespace belay::test
