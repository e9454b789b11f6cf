#include "tests/programs/cli/project.h"

#include "tests/support/postgres/postgres_server.h"

namespace belay::test {

Project Project::withDemoData()
{
    Project project;
    project.reply({"init", ".", "--demo"});
    if (const Json store = storeForTest(); !store.is_null())
        project.configure({{"store", store}});
    return project;
}

Project Project::withData(const QString& sql)
{
    Project project;
    Database(project.path("shop.db")).run(sql);
    project.reply({"init", ".", "--data", "shop.db", "--edits"});
    if (const Json store = storeForTest(); !store.is_null())
        project.configure({{"store", store}});
    return project;
}

void Project::configure(const Json& patch) const
{
    Json config = Json::parse(readFile(path("belay.json")).toStdString(), nullptr, true, true);
    config.merge_patch(patch);
    writeFile(path("belay.json"), toBytes(config, 2));
}

void Project::useModel(const FakeModelServer& server) const
{
    configure({{"providers", {{"fake", server.providerJson()}}}, {"models", {{"fast", fakeModel}}}});
}

ProgramOptions Project::options(bool terminal) const
{
    return {.environment = {{"NO_COLOR", "1"}, {"TMPDIR", path()}}, .folder = path(), .terminal = terminal};
}

Json Project::reply(const QStringList& arguments) const
{
    const Exit exit = run(arguments + QStringList{"--json"});
    if (exit.status != 0)
        abortTest(arguments.join(' ') + ": " + exit.describe());
    return exit.json();
}

QString Project::proposeTransfer(int amount) const
{
    const QString params = toText(transferCall(amount)["params"]);
    return stringIn(reply({"actions", "propose", "transfer_supply", "--params", params})["id"]);
}

QString Project::proposeEdit(const QString& sql) const
{
    return stringIn(reply({"actions", "propose", "edit_rows", "--params", toText({{"sql", sql}})})["id"]);
}

QString Project::newestAction() const
{
    return stringIn(reply({"actions", "list"})["actions"][0]["id"]);
}

QString Project::statusOf(const QString& action) const
{
    return stringIn(reply({"actions", "show", action})["status"]);
}

QStringList Project::auditOf(const QString& action) const
{
    const Json page = reply({"audit", "list", "--action", action});
    QStringList types;
    for (const Json& event : page["events"])
        types << stringIn(event["type"]);
    return types;
}

Json Project::water() const
{
    return Database(path("ops.db")).value("SELECT quantity FROM stock WHERE depot = 'DEP-1' AND supply = 'water'");
}

Json transferCall(int amount, const QString& reason)
{
    return {{"action", "transfer_supply"},
            {"params", {{"supply", "water"}, {"amount", amount}, {"depot", "DEP-1"}, {"unit", "UNIT-1"}}},
            {"reason", reason}};
}

} // namespace belay::test
