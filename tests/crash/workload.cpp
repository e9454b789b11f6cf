#include "tests/crash/workload.h"

#include "models/client/replies.h"

#include <QDir>
#include <QTimer>

#include <csignal>

namespace belay::test {
namespace {

enum class Fate { Done, Undone, Rejected, Left };

Fate fateOf(int number)
{
    if (number < 50 && number % 10 == 7)
        return Fate::Left;
    return number % 10 == 1 ? Fate::Undone : number % 10 == 3 ? Fate::Rejected : Fate::Done;
}

/// Whether every thread is, so that its files stand still.
bool isStopped(qint64 process)
{
    const QDir threads(QString("/proc/%1/task").arg(process));
    const QStringList ids = threads.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    return !ids.isEmpty() && std::ranges::all_of(ids, [&threads](const QString& id) {
        QFile status(threads.filePath(id + "/status"));
        return status.open(QIODevice::ReadOnly) && status.readAll().contains("State:\tT");
    });
}

} // namespace

Workload::Workload(const QString& journalMode, int width, int total) : m_width(width), m_total(total)
{
    m_rig.shop().run("CREATE TABLE marks (id INTEGER PRIMARY KEY, number INTEGER); PRAGMA journal_mode = "
                     + journalMode);
    m_rig.configure(json(R"({"models": null, "providers": null, "actions": {"take": null, "mark": {
        "params": {"number": {"type": "integer"}}, "effects": ["INSERT INTO marks (number) VALUES (:number) "]}}})"));
}

bool Workload::serve(const ProgramOptions& options, std::optional<Milliseconds> life)
{
    Program server({"serve", "-w", m_rig.folder(), "--port", "0"}, options);
    QTimer watch;
    watch.callOnTimeout([&] {
        if (server.isRunning() && isStopped(server.id()))
            server.sendSignal(m_isTheMoment() ? SIGKILL : SIGCONT);
    });
    if (m_isTheMoment)
        watch.start(1);
    if (server.waitFor("\n")) {
        m_connection = connectTo(server.output().trimmed());
        resume();
        if (life && reaches(*m_connection, ConnectionState::Connected))
            QTimer::singleShot(*life, Qt::PreciseTimer, m_connection.get(), [&server] { server.sendSignal(SIGKILL); });
        if (!waitUntil([&] { return !server.isRunning() || isDone() || !m_faults.isEmpty(); }) || !m_faults.isEmpty())
            abortTest("The work is stuck. " + m_faults.join('\n') + server.errors());
        m_connection.reset();
    }
    server.sendSignal(SIGTERM);
    const Exit exit = server.waitForExit();
    if (exit.status > 0)
        abortTest(exit.describe());
    return exit.status == 0;
}

/// Sends again only what got no answer, so that whatever was acknowledged and then lost stays lost.
void Workload::resume()
{
    m_working = -1;
    QObject::connect(m_connection.get(), &Connection::updated, m_connection.get(), [this](const Update& update) {
        m_working = update.overview.workingSessions;
        if (!update.events.empty())
            m_hashesSeen << update.events.back().hash;
        for (const Action& action : update.actions)
            see(action);
    });
    for (const auto& [id, command] : m_unanswered)
        transmit(id);
    for (const auto& [id, number] : m_numberOf) {
        if (!m_settled.contains(number)) {
            m_connection->query(GetAction{id}, m_connection.get(),
                                [this](const Result<Action>& action) { action ? see(*action) : void(); });
        }
    }
    queryAll(*m_connection, ListActions{.statuses = {ActionStatus::Proposed}}, m_connection.get(),
             [this](const Result<std::vector<Action>>& cards) {
                 for (const Action& card : cards ? *cards : std::vector<Action>())
                     see(card);
             });
    m_connection->query(GetWorkspace{}, m_connection.get(), [this](const Result<WorkspaceInfo>& workspace) {
        m_working = workspace ? workspace->overview.workingSessions : -1;
    });
    startMore();
}

void Workload::startMore()
{
    while (m_started < m_total && m_started - std::ssize(m_settled) < m_width) {
        const QString prompt = QString("mark number=%1").arg(++m_started);
        send(prompt, StartSession{.prompt = prompt});
    }
}

void Workload::see(const Action& action)
{
    const bool isUndo = !action.undoes.isEmpty();
    const int number = isUndo ? m_numberOf.at(action.undoes) : action.params.at("number").get<int>();
    m_numberOf[action.id] = number;
    const Fate fate = fateOf(number);
    if (action.status == ActionStatus::Proposed && fate != Fate::Left) {
        return send("decide " + action.id.text,
                    fate == Fate::Rejected ? Command(RejectAction{action.id}) : ApproveAction{action.id});
    }
    if (action.status == ActionStatus::Approved || action.status == ActionStatus::Executing)
        return;
    const bool hasRun = action.status == ActionStatus::Executed;
    if (hasRun && fate == Fate::Undone && !isUndo)
        return send("undo " + action.id.text, UndoAction{action.id});
    if (hasRun != (fate == Fate::Done || fate == Fate::Undone))
        m_faults << QString("Number %1 is %2. %3").arg(QString::number(number), nameOf(action.status), action.note);
    m_settled.insert(number);
    startMore();
}

void Workload::send(const QString& id, const Command& command)
{
    if (!m_sent.insert(id).second)
        return;
    m_unanswered.emplace(id, command);
    transmit(id);
}

void Workload::transmit(const QString& id)
{
    m_connection->submit({id}, m_unanswered.at(id), [this, id](const Result<Json>& reply) {
        if (!reply && reply.error().code == ErrorCode::Disconnected)
            return;
        if (!reply)
            m_faults << id + ": " + reply.error().message;
        m_unanswered.erase(id);
    });
}

bool Workload::isDone() const
{
    return std::ssize(m_settled) == m_total && m_unanswered.empty() && m_working == 0;
}

void Workload::verify()
{
    Json marks = Json::array();
    std::map<Fate, int> count;
    for (int number = 1; number <= m_total; ++number) {
        ++count[fateOf(number)];
        if (fateOf(number) == Fate::Done)
            marks.push_back(Json::array({number}));
    }
    const int runs = count[Fate::Done] + 2 * count[Fate::Undone];
    QCOMPARE(m_rig.shop().rows("SELECT number FROM marks ORDER BY number"), marks);
    QCOMPARE(m_rig.shop().value("SELECT count(*) FROM belay_receipts"), Json(runs));

    Database store(m_rig.storePath());
    const auto countOf = [&store](const QString& rows) {
        return store.value("SELECT count(*) FROM " + rows).get<int>();
    };
    QCOMPARE(countOf("sessions"), m_total);
    QCOMPARE(countOf("sessions WHERE status = 'completed'"), m_total - count[Fate::Left]);
    QCOMPARE(countOf("actions"), m_total + count[Fate::Undone]);
    QCOMPARE(countOf("actions WHERE status = 'proposed'"), count[Fate::Left]);
    QCOMPARE(countOf("events WHERE type = 'action_approved'"), runs);
    QCOMPARE(countOf("events WHERE type = 'action_executed'"), runs);
    QCOMPARE(countOf("events AS run JOIN events AS approval USING (action) WHERE run.type = 'action_executed' AND "
                     "approval.type = 'action_approved' AND approval.seq < run.seq AND approval.action <> ''"),
             runs);

    QSet<QString> stored;
    for (const Json& row : store.rows("SELECT hash FROM events"))
        stored << stringIn(row[0]);
    for (const QString& hash : m_hashesSeen)
        QVERIFY2(stored.contains(hash), "An event that was published is not in the store.");
    VERIFY_EXIT(runBelay({"audit", "verify", "-w", m_rig.folder()}), 0);
}

} // namespace belay::test
