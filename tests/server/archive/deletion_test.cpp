#include "models/client/replies.h"
#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

#include <QDir>
#include <QRandomGenerator>

using namespace belay;
using namespace belay::test;

class DeletionTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;

    /// Read by another process, since closing a file here would drop the engine's locks on it.
    [[nodiscard]] bool filesHold(const QString& text) const
    {
        return QProcess::execute("grep", {"-rqF", text, rig->folder() + "/.belay"}) == 0;
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->serve();
    }

    void noTextOfTheSessionIsLeftInAnyFile()
    {
        QVERIFY(QDir(rig->folder()).mkpath("agents"));
        writeFile(rig->folder() + "/agents/ops.json", R"({"tools": ["remember", "run_sql", "propose_action"]})");
        Json proposal = taking("bolts", 2);
        proposal["reason"] = "SECRET-reason";
        rig->model().script({Turn::calls("remember", {{"text", "SECRET-memory"}})
                                 .andCalls("run_sql", {{"sql", "SELECT 'SECRET-' || 'result'"}})
                                 .andCalls("propose_action", proposal),
                             Turn::says("SECRET-answer" + QString(40'000, ' ') + "SECRET-tail"), Turn::says("Other.")});
        const Session session = rig->ask("SECRET-prompt");
        must(rig->send(SteerAgent{session.id, "ops", "SECRET-command"}));
        const ActionId action = session.pendingActions.at(0);
        rig->approve(action);
        QCOMPARE(rig->rest(session.id).status, SessionStatus::Completed);
        const Session kept = rig->ask("KEPT-prompt");
        for (const char* part : {"prompt", "command", "reason", "memory", "result", "answer", "tail"})
            QVERIFY2(filesHold(QString("SECRET-") + part), part);

        QCOMPARE(rig->call("DELETE /sessions/" + session.id.text).status, 200);
        QVERIFY(!filesHold("SECRET-"));
        QVERIFY(filesHold("KEPT-prompt"));
        QCOMPARE(rig->call("GET /sessions/" + session.id.text).status, 404);
        QCOMPARE(rig->call("DELETE /sessions/" + session.id.text).status, 404);
        QCOMPARE(rig->transcript(kept.id).size(), 2U);
        QCOMPARE(rig->get(GetAction{action}).status, ActionStatus::Executed);
        QVERIFY(rig->get(VerifyAudit{}).ok);
        QCOMPARE(rig->get(ListEvents{.session = session.id}).items.back().type, EventType::SessionDeleted);

        rig->serve();
        QCOMPARE(rig->get(ListSessions{}).items.size(), 1U);
    }

    /// Records that grow and shrink make SQLite rebalance its pages, which leaves copies that no DELETE reaches.
    void norAfterPagesWereRebalanced()
    {
        QRandomGenerator random(7);
        rig->model().respondWith([](const SeenRequest& /*request*/) { return Turn::says("Noted."); });
        const auto mark = [](int number) { return QString("<mark %1>").arg(number); };
        std::vector<SessionId> ids;
        ids.reserve(40);
        for (int number = 0; number < 40; ++number)
            ids.push_back(must(rig->send(StartSession{.labels = mark(number).repeated(random.bounded(5, 150))})).id);
        for (int number = 0; number < 40; ++number) {
            const int chosen = random.bounded(40);
            must(rig->send(SendMessage{ids.at(chosen), mark(chosen).repeated(random.bounded(5, 150))}));
            rig->rest(ids.at(chosen));
        }
        for (int step = 0; step < 40; ++step) {
            const int number = step * 17 % 40;
            must(rig->send(DeleteSession{ids.at(number)}));
            QVERIFY2(!filesHold(mark(number)), qPrintable(mark(number)));
        }
    }

    void othersAreAnsweredWhileALargeSessionGoes()
    {
        const QString text = QString("SECRET-long ").repeated(40'000);
        rig->model().script({Turn::says(text), Turn::says(text), Turn::says(text), Turn::says(text)});
        const SessionId id = rig->ask(text).id;
        for (int turn = 0; turn < 3; ++turn) {
            must(rig->send(SendMessage{id, text}));
            rig->rest(id);
        }
        PendingReply deleted(rig->connection(), DeleteSession{id});
        VERIFY_OK(rig->send(ControlAll{Control::Pause}));
        QVERIFY(!deleted.hasCome());
        QVERIFY(rig->get(SearchMessages{"SECRET"}).items.empty());
        VERIFY_OK(deleted.wait());
        QVERIFY(!filesHold("SECRET-"));
    }

    void aLongReadDelaysTheReplyAndNobodyElse()
    {
        rig->model().script({Turn::says("Yes.")});
        const SessionId id = rig->ask("SECRET-prompt").id;
        Database reader(rig->storePath());
        reader.run("BEGIN; SELECT count(*) FROM messages");
        PendingReply deleted(rig->connection(), DeleteSession{id});
        QCOMPARE(rig->approve(rig->propose("nuts", 1).id).status, ActionStatus::Executed);
        QVERIFY(!deleted.hasCome());
        reader.run("COMMIT");
        VERIFY_OK(deleted.wait());
        QVERIFY(!filesHold("SECRET-"));
    }

    void aCommandSentAgainDoesNotBringItBack()
    {
        rig->model().script({Turn::says("Yes.")});
        const CommandId id = Connection::newCommandId();
        const StartSession start{.prompt = "SECRET"};
        const auto session = must(decode<Session>(must(submitAndWait(rig->connection(), start, id))));
        rig->rest(session.id);
        must(rig->send(DeleteSession{session.id}));
        VERIFY_ERROR(submitAndWait(rig->connection(), start, id), ErrorCode::NotFound, "has since been deleted");
        QVERIFY(rig->get(ListSessions{}).items.empty());
    }

    void aWorkingSessionMustBeStoppedFirst()
    {
        rig->model().script({Turn::calls("propose_action", taking("bolts", 2))});
        const SessionId id = rig->ask("SECRET-prompt").id;
        VERIFY_ERROR(rig->send(DeleteSession{id}), ErrorCode::Conflict, "Stop it before");

        // Sent together, so that they can share a commit.
        PendingReply stopped(rig->connection(), StopSession{id});
        PendingReply deleted(rig->connection(), DeleteSession{id});
        PendingReply revived(rig->connection(), SendMessage{id, "SECRET-again"});
        VERIFY_OK(stopped.wait());
        VERIFY_OK(deleted.wait());
        VERIFY_ERROR(revived.wait(), ErrorCode::NotFound, "no session");
        QVERIFY(!filesHold("SECRET-"));
    }

    void aSweepThatWasCutShortEndsAtTheNextStart()
    {
        rig->stopServing();
        Database(rig->storePath())
            .run("PRAGMA secure_delete = OFF; INSERT INTO message_parts VALUES (1, 1, 'SECRET-left');"
                 "DELETE FROM message_parts; INSERT INTO unswept VALUES ('ses_1')");
        QVERIFY(filesHold("SECRET-left"));
        rig->serve();
        QVERIFY(waitUntil([this] { return !filesHold("SECRET-left"); }));
    }

    void theCommandLineDeletesToo()
    {
        rig->model().script({Turn::says("Yes.")});
        const SessionId id = rig->ask("SECRET-prompt").id;
        rig->stopServing();
        VERIFY_CONTAINS(runBelay({"sessions", "delete", id.text, "-w", rig->folder()}).out, "is deleted");
        QVERIFY(!filesHold("SECRET-"));
        QCOMPARE(runBelay({"sessions", "delete", id.text, "-w", rig->folder()}).status, 1);
    }
};

BELAY_TEST(DeletionTest)
#include "deletion_test.moc"
