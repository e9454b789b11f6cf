#include "tests/support/stage/stage.h"

#include "app/tools/workspace/workspace.h"

namespace belay::test {

std::unique_ptr<Stage> Stage::demo()
{
    auto stage = std::make_unique<Stage>();
    must(initDemoWorkspace(stage->folder()));
    stage->start("ops.db");
    return stage;
}

std::unique_ptr<Stage> Stage::shop(const QString& sql, const Json& sourceOptions)
{
    auto stage = std::make_unique<Stage>();
    Database(stage->m_folder.filePath("shop.db")).run(sql);
    stage->configure(sourceOptions);
    stage->start("shop.db");
    return stage;
}

std::unique_ptr<Stage> Stage::northwind()
{
    auto stage = std::make_unique<Stage>();
    if (!createNorthwind(stage->m_folder.filePath("shop.db")))
        return nullptr;
    stage->configure(Json::object());
    stage->start("shop.db");
    return stage;
}

void Stage::configure(const Json& sourceOptions)
{
    Json config = json(R"({
        "name": "Shop",
        "sources": {"shop": {"url": "sqlite:shop.db", "edits": true}},
        "actions": {"restock": {
            "description": "Add to an item's stock",
            "params": {"item": {"type": "integer"}, "units": {"type": "integer", "minimum": 1, "maximum": 100}},
            "checks": [{"name": "Item exists", "sql": "SELECT 1 FROM items WHERE id = :item"}],
            "effects": ["UPDATE items SET stock = stock + :units WHERE id = :item"]}}})");
    config["sources"]["shop"].update(sourceOptions);
    config["providers"]["fake"] = m_model.providerJson();
    config["models"]["fast"] = fakeModel;
    // How long a large preview takes depends on the machine.
    config["limits"] = {{"lock_seconds", 120}, {"query_seconds", 120}};
    writeFile(configPath(folder()), toBytes(config));
}

void Stage::start(const QString& databaseName)
{
    m_database = std::make_unique<Database>(m_folder.filePath(databaseName));
    m_host = must(Host::start({.workspace = folder()}));
    m_connection = m_host->connect({"olive", Role::Admin});
}

void Stage::stop()
{
    m_connection.reset();
    m_host.reset();
}

Action Stage::restock(int item, int units)
{
    return must(sendTo(connection(), ProposeAction{"restock", {{"item", item}, {"units", units}}}));
}

Action Stage::edit(const Json& sql, const QString& reason)
{
    return must(sendTo(connection(), ProposeAction{"edit_rows", {{"sql", sql}}, reason}));
}

QStringList Stage::auditOf(const ActionId& id)
{
    QStringList types;
    for (const Event& event : must(queryOf(connection(), ListEvents{.action = id})).items)
        types << nameOf(event.type);
    return types;
}

void Stage::addSessions(int count)
{
    int added = 0;
    for (int sent = 0; sent < count; ++sent)
        connection().send(StartSession{}, &connection(),
                          [&added](const Result<Session>& reply) { added += reply ? 1 : 0; });
    if (!waitUntil([&] { return added == count; }))
        abortTest("The sessions were not all started.");
}

} // namespace belay::test
