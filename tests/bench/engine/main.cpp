/// The work that needs a model in the engine's own process, or a source without the engine.
/// `bench_engine steps|approvals|previews WORKSPACE COUNT` prints what peers/langgraph.mjs prints for the same work.

#include "app/server/host/host.h"
#include "app/tools/catalog/catalog.h"
#include "app/tools/workspace/workspace.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <iostream>
#include <map>

using namespace belay;

namespace {

constexpr int stepsPerSession = 20;

template<class T>
T must(Result<T> result)
{
    if (!result)
        qFatal("%s", qPrintable(result.error().message));
    return *std::move(result);
}

Json resultIn(const Message& message)
{
    return must(parseJson(message.text.toUtf8()));
}

/// Reads one item in each step, starting with the one that the prompt names, and then answers with their sum.
ModelReply reader(const ModelRequest& request)
{
    const auto step = static_cast<int>(request.messages.size() / 2);
    if (step < stepsPerSession) {
        const int item = request.messages.front().text.toInt() + step;
        const QString sql = QString("SELECT quantity FROM stock WHERE id = %1").arg(item);
        return {.toolCalls = {{QString::number(step), "run_sql", {{"sql", sql}}}}, .usage = {.modelCalls = 1}};
    }
    qint64 sum = 0;
    for (const Message& message : request.messages) {
        if (message.role == MessageRole::Tool)
            sum += resultIn(message).at("rows").at(0).at(0).get<qint64>();
    }
    return {.text = QString::number(sum), .usage = {.modelCalls = 1}};
}

/// Proposes to take one of the item that the prompt names, and answers with the outcome.
ModelReply taker(const ModelRequest& request)
{
    if (request.messages.size() > 1)
        return {.text = stringIn(resultIn(request.messages.back()).at("status")), .usage = {.modelCalls = 1}};
    const Json arguments{{"action", "take"}, {"params", {{"item", request.messages.front().text.toInt()}}}};
    return {.toolCalls = {{"0", "propose_action", arguments}}, .usage = {.modelCalls = 1}};
}

/// Starts all the sessions at once, and approves each card as it appears.
Json runSessions(const QString& workspace, int count, const OfflineReplier& model)
{
    const auto host = must(Host::start({.workspace = workspace, .offlineReplier = model}));
    const auto connection = host->connect({"bench", Role::Admin});
    std::map<int, QString> answers;
    QObject::connect(connection.get(), &Connection::updated, qApp, [&](const Update& update) {
        for (const Event& event : update.events) {
            if (event.type == EventType::ActionProposed)
                connection->send(ApproveAction{event.actionId}, qApp, must<Action>);
        }
        for (const Session& session : update.sessions) {
            if (!isActive(session))
                answers[session.title.toInt()] = session.answer + session.statusReason;
        }
        if (std::ssize(answers) == count)
            QCoreApplication::exit();
    });

    QElapsedTimer clock;
    clock.start();
    for (int item = 1; item <= count; ++item)
        connection->send(StartSession{.prompt = QString::number(item)}, qApp, must<Session>);
    QCoreApplication::exec();

    Json report{{"seconds", static_cast<double>(clock.nsecsElapsed()) / 1e9}};
    for (const auto& [item, answer] : answers)
        report["answers"].push_back(answer);
    return report;
}

Json runPreviews(const QString& workspace, int count)
{
    const Config config = must(loadConfig(workspace, {}));
    const Catalog catalog = must(Catalog::open(config.sources, config.actions, config.limits));
    Json report;
    QElapsedTimer clock;
    clock.start();
    for (int item = 1; item <= count; ++item) {
        const RowChanges changes = must(catalog.propose("take", {{"item", item}})).preview.changes;
        report["answers"].push_back(changes.at(0).after.at("quantity"));
    }
    report["seconds"] = static_cast<double>(clock.nsecsElapsed()) / 1e9;
    return report;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    const QString work = arguments.value(1);
    const QString workspace = arguments.value(2);
    const int count = arguments.value(3).toInt();
    const Json report = work == "previews" ? runPreviews(workspace, count)
                                           : runSessions(workspace, count, work == "steps" ? reader : taker);
    std::cout << report << std::endl;
    // The driver reads this process's memory before it lets it go.
    std::cin.get();
}
