#include "tests/support/rig/rig.h"

#include "models/client/replies.h"
#include "tests/support/postgres/postgres_server.h"

#include <QSaveFile>

namespace belay::test {
namespace {

template<class T>
Result<T> waitForReply(const std::function<void(QObject*, Callback<T>)>& request)
{
    QObject context;
    std::optional<Result<T>> reply;
    request(&context, [&reply](Result<T> given) { reply = std::move(given); });
    if (!waitUntil([&reply] { return reply.has_value(); }))
        abortTest("No reply came.");
    return *reply;
}

} // namespace

Result<Json> submitAndWait(Connection& connection, const Command& command, const CommandId& id)
{
    return waitForReply<Json>([&](QObject*, Callback<Json> done) { connection.submit(id, command, std::move(done)); });
}

Result<Json> fetchAndWait(Connection& connection, const Query& query)
{
    return waitForReply<Json>([&](QObject*, Callback<Json> done) { connection.fetch(query, std::move(done)); });
}

Json taking(const char* item, int amount)
{
    return {{"action", "take"}, {"params", {{"item", item}, {"amount", amount}}}, {"reason", "It is needed."}};
}

Rig::Rig(ModelApi api) : m_model(api), m_shop(std::make_unique<Database>(shopPath()))
{
    m_shop->run("CREATE TABLE stock (item TEXT PRIMARY KEY, quantity INTEGER NOT NULL, note TEXT, cost INTEGER);"
                "INSERT INTO stock VALUES ('bolts', 10, NULL, 770011), ('nuts', 100, NULL, 770022), ('screws', 10, "
                "NULL, 770033)");
    m_config = json(R"({
        "sources": {"shop": {"url": "sqlite:shop.db", "edits": true, "hide": ["stock.cost"]}},
        "actions": {"take": {
            "params": {"item": {"type": "string"}, "amount": {"type": "integer", "minimum": 1, "maximum": 100}},
            "checks": [{"name": "Enough in stock", "sql": "SELECT quantity >= :amount FROM stock WHERE item = :item"}],
            "effects": ["UPDATE stock SET quantity = quantity - :amount WHERE item = :item"]}}})");
    configure({{"providers", {{"fake", m_model.providerJson()}}},
               {"models", {{"fast", fakeModel}}},
               {"store", storeForTest()}});
}

int Rig::quantityOf(const QString& item)
{
    return m_shop->value(QString("SELECT quantity FROM stock WHERE item = '%1'").arg(item)).get<int>();
}

void Rig::configure(const Json& patch)
{
    m_config.merge_patch(patch);
    QSaveFile file(m_folder.filePath("belay.json"));
    if (!file.open(QIODevice::WriteOnly) || file.write(toBytes(m_config, 2)) < 0 || !file.commit())
        abortTest("Cannot write belay.json.");
}

void Rig::start(Scope scope)
{
    stop();
    m_host = must(Host::start({.workspace = folder(), .scope = scope, .clock = [this] {
                                   return currentTime() + Milliseconds(m_clockOffset.load());
                               }}));
    m_connection = m_host->connect({"ada", Role::Admin});
}

void Rig::stop()
{
    m_connection.reset();
    m_host.reset();
}

Session Rig::ask(const QString& prompt)
{
    return rest(must(send(StartSession{.prompt = prompt})).id);
}

Session Rig::rest(const SessionId& id)
{
    return must(waitForReply<Session>(
        [&](QObject* context, Callback<Session> done) { awaitRest(*m_connection, id, context, std::move(done)); }));
}

Action Rig::approve(const ActionId& id)
{
    must(send(ApproveAction{id}));
    return must(waitForReply<Action>(
        [&](QObject* context, Callback<Action> done) { awaitOutcome(*m_connection, id, context, std::move(done)); }));
}

Action Rig::propose(const char* item, int amount)
{
    return must(send(ProposeAction{"take", taking(item, amount)["params"]}));
}

std::vector<Message> Rig::transcript(const SessionId& id)
{
    return get(ListMessages{.id = id, .limit = maxPageSize}).items;
}

QStringList Rig::trail(const ActionId& id)
{
    QStringList types;
    for (const Event& event : get(ListEvents{.action = id}).items)
        types << nameOf(event.type).section('_', 1);
    return types;
}

} // namespace belay::test
