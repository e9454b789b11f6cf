#include "app/engine/store/sqlite/backup.h"
#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

#include <QFileInfo>

using namespace belay;
using namespace belay::test;
using std::chrono::days;

namespace {

constexpr auto peopleSql = "CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, visits INTEGER, story TEXT);"
                           "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300) "
                           "INSERT INTO people SELECT i, 'Person ' || i, 0, 'STORY-' || hex(randomblob(4000)) FROM n";
constexpr auto rowDays = R"({"retention": {"row_days": 30}})";
constexpr auto bothDays = R"({"retention": {"transcript_days": 10, "row_days": 30}})";

Json editing(const QString& sql)
{
    return {{"action", "edit_rows"}, {"params", {{"sql", sql}}}, {"reason", "SECRET-reason"}};
}

} // namespace

class RetentionTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;

    /// Read by another process, since closing a file here would drop the engine's locks on it.
    [[nodiscard]] bool filesHold(const QString& text) const
    {
        return QProcess::execute("grep", {"-rqF", text, rig->folder() + "/.belay"}) == 0;
    }

    Action edit(const QString& sql) { return must(rig->send(ProposeAction{"edit_rows", {{"sql", sql}}})); }
    RowChanges rowsOf(const ActionId& id, ChangeSet set) { return rig->get(ListChanges{id, set}).items; }
    QString problem() { return rig->get(VerifyAudit{}).problem; }

    Json receiptOf(const ActionId& id)
    {
        return rig->shop().value(QString("SELECT changes FROM belay_receipts WHERE action_id = '%1'").arg(id.text));
    }

    bool losesItsRows(const ActionId& id)
    {
        return waitUntil([&] { return rig->get(GetAction{id}).rowsRemovedAt.has_value(); });
    }

    /// With the engine stopped, since it would go on to remove what it finds noted.
    QString problemAfter(const QString& sql)
    {
        rig->stopServing();
        Database(rig->storePath()).run(sql);
        return runBelay({"audit", "verify", "-w", rig->folder()}).err;
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->shop().run(peopleSql);
        // Or a commit of Belay's could come while the test reads, and fail it.
        rig->shop().run("PRAGMA journal_mode = WAL");
        rig->serve();
    }

    void aRejectedChangeKeepsOnlyWhatWouldHaveChanged()
    {
        const ActionId id = edit("UPDATE people SET visits = visits + 1").id;
        const RowChange whole = rowsOf(id, ChangeSet::Previewed).at(0);
        QCOMPARE(whole.columns, QStringList({"id", "name", "visits", "story"}));
        QCOMPARE(whole.after["story"], rig->shop().value("SELECT story FROM people WHERE id = 1"));
        QCOMPARE(whole.before["story"], whole.after["story"]);
        QCOMPARE(problem(), "");

        must(rig->send(RejectAction{id}));
        QCOMPARE(problem(), "");
        QVERIFY(waitUntil([&] { return rowsOf(id, ChangeSet::Previewed).back().columns.size() == 2; }));
        QCOMPARE(encode(rowsOf(id, ChangeSet::Previewed).at(0)), encode(withOnlyColumns(whole, {"visits"})));
        QCOMPARE(problem(), "");
        rig->stopServing();
        QCOMPARE(runBelay({"actions", "list", "-w", rig->folder()}).status, 0);
        QVERIFY(QFileInfo(rig->storePath()).size() < 2 * mebibyte);
    }

    void anExecutedOneKeepsWhatItsUndoNeeds()
    {
        const ActionId id = rig->approve(edit("UPDATE people SET visits = 7 WHERE id <= 3").id).id;
        QVERIFY(waitUntil([&] { return rowsOf(id, ChangeSet::Previewed).back().columns.size() == 2; }));
        QCOMPARE(rowsOf(id, ChangeSet::Written).at(2).columns.size(), 4);
        QCOMPARE(rig->get(ListWrites{}).items.at(0).change.columns.size(), 4);
        QCOMPARE(rig->approve(must(rig->send(UndoAction{id})).id).status, ActionStatus::Executed);
        QCOMPARE(rig->shop().value("SELECT sum(visits) FROM people"), Json(0));
        QCOMPARE(problem(), "");
    }

    void whatIsRemovedOrAlteredWithoutAnEventIsFound_data()
    {
        QTest::addColumn<QString>("sql");
        const auto row = [](const char* name, const QString& sql) { QTest::newRow(name) << sql; };
        row("written contexts", "DELETE FROM row_contexts WHERE change_set = 'written'");
        row("an open card's contexts", "DELETE FROM row_contexts WHERE change_set = 'previewed'");
        row("a context's cell", "UPDATE row_contexts SET record = replace(record, 'Person', 'Nobody')");
        row("rows", "DELETE FROM changes");
        row("a noted removal", "INSERT INTO removals SELECT 'rows', id, 0 FROM actions");
        row("parameters", "UPDATE actions SET record = json_set(record, '$.action.params', json('{}'))");
        row("a claim of erasure", "UPDATE actions SET record = json_set(record, '$.action.erased', json('true'))");
    }

    void whatIsRemovedOrAlteredWithoutAnEventIsFound()
    {
        QFETCH(QString, sql);
        rig->approve(edit("UPDATE people SET visits = 7 WHERE id = 1").id);
        edit("UPDATE people SET visits = 8 WHERE id = 2");
        VERIFY_CONTAINS(problemAfter(sql), "The audit is broken");
    }

    void anErasureLeavesNoValueOfTheActionOrItsKin()
    {
        rig->model().script({Turn::calls("propose_action", editing("UPDATE people SET name = 'SECRET-1' WHERE id = 5")),
                             Turn::says("It is SECRET-2 now.")});
        const Session session = rig->ask("Rename SECRET-prompt");
        const ActionId first = session.pendingActions.at(0);
        must(rig->send(CommentOnAction{first, "Is SECRET-1 right?", true}));
        rig->model().script({Turn::says("Yes, SECRET-1."), Turn::says("Done.")});
        rig->rest(session.id);
        const ActionId second =
            must(rig->send(EditAction{first, {{"sql", "UPDATE people SET name = 'SECRET-2' WHERE id = 5"}}})).id;
        VERIFY_ERROR(rig->send(EraseAction{first}), ErrorCode::Conflict, "Stop it before");
        rig->approve(second);
        rig->rest(session.id);
        const ActionId refused = must(rig->send(UndoAction{second})).id;
        must(rig->send(RejectAction{refused}));
        const ActionId undo = rig->approve(must(rig->send(UndoAction{second})).id).id;
        const ActionId other = rig->approve(rig->propose("nuts", 1).id).id;
        const QString head = rig->get(VerifyAudit{}).head;
        QVERIFY(filesHold("SECRET-2"));

        const QString route = QString("POST /actions/%1/erase").arg(first.text);
        QCOMPARE(rig->call(route, {}, rig->addToken("olive", Role::Operator)).status, 403);
        QCOMPARE(rig->call(route).json(), encode(Erasure{{first, second, refused, undo}, {session.id}}));
        QVERIFY(!filesHold("SECRET-"));
        QVERIFY(!filesHold("STORY-"));
        QCOMPARE(receiptOf(second), Json("[]"));
        QCOMPARE(receiptOf(undo), Json("[]"));
        QVERIFY(receiptOf(other) != Json("[]"));
        QCOMPARE(rig->get(ListWrites{}).items.size(), 1U);

        const Action card = rig->get(GetAction{second});
        QVERIFY(card.erased && card.choices.empty());
        QCOMPARE(card.decidedBy(), "ada");
        QCOMPARE(rig->trail(second).back(), "erased");
        QCOMPARE(rig->call(route).status, 409);
        const AuditReport report = rig->get(VerifyAudit{head});
        QCOMPARE(report.problem, "");
        QCOMPARE(report.erasedActions, 4);
        QCOMPARE(report.deletedSessions, 1);
        VERIFY_CONTAINS(problemAfter("UPDATE actions SET record = json_set(record, '$.action.note', 'Forged.') "
                                     "WHERE json_extract(record, '$.action.erased')"),
                        "The erasure of action");
    }

    void theReasonOfAFailureGoesToo()
    {
        rig->shop().run("CREATE TABLE codes (code TEXT PRIMARY KEY)");
        const ActionId id = edit("INSERT INTO codes VALUES ('SECRET-code')").id;
        rig->shop().run("CREATE TRIGGER no BEFORE INSERT ON codes BEGIN SELECT RAISE(ABORT, 'SECRET-code'); END");
        VERIFY_CONTAINS(rig->approve(id).note, "SECRET-code");
        rig->stopServing();
        VERIFY_CONTAINS(runBelay({"actions", "erase", id.text, "-w", rig->folder()}).out, "Erased the rows");
        QVERIFY(!filesHold("SECRET-"));
        VERIFY_CONTAINS(runBelay({"audit", "verify", "-w", rig->folder()}).out, "Actions erased: 1.");
    }

    void aSessionAtWorkKeepsItsCardFromBeingErased()
    {
        rig->model().script(
            {Turn::calls("propose_action", taking("nuts", 1)), Turn::calls("propose_action", taking("nuts", 2))});
        const Session session = rig->ask();
        const ActionId id = rig->approve(session.pendingActions.at(0)).id;
        rig->rest(session.id);
        VERIFY_ERROR(rig->send(EraseAction{id}), ErrorCode::Conflict, "Stop it before");
        QVERIFY(!rowsOf(id, ChangeSet::Written).empty());
    }

    void aReceiptThatCouldNotBeEmptiedIsOwed()
    {
        const ActionId id = rig->approve(rig->propose("nuts", 1).id).id;
        rig->configure(json(R"({"limits": {"query_seconds": 0.2}})"));
        rig->shop().run("BEGIN IMMEDIATE");
        VERIFY_ERROR(rig->send(EraseAction{id}), ErrorCode::Unavailable, "its receipt in shop");
        rig->shop().run("ROLLBACK");
        QVERIFY(rig->get(GetAction{id}).erased);
        rig->configure(json(R"({"limits": null})"));
        rig->serve();
        QVERIFY(waitUntil([&] { return receiptOf(id) == "[]"; }));
    }

    void aStatementThatSpellsOutItsRowsAgesWithThem()
    {
        const QString values = QString("('SECRET-name'), ").repeated(300) + "('Last')";
        const ActionId import = rig->approve(edit("INSERT INTO people (name) VALUES " + values).id).id;
        const ActionId brief = rig->approve(edit("UPDATE people SET visits = 1 WHERE id = 1").id).id;
        rig->advanceClock(days(40));
        rig->configure(json(rowDays));
        rig->serve();
        QVERIFY(losesItsRows(import) && losesItsRows(brief));
        QVERIFY(waitUntil([&] { return !filesHold("SECRET-"); }));
        VERIFY_CONTAINS(toText(rig->get(GetAction{brief}).params), "SET visits = 1");
        QCOMPARE(problem(), "");
    }

    void retentionTakesOnlyWhatIsOldAndOver()
    {
        rig->configure(json(R"({"limits": {"proposal_hours": 9000}})"));
        rig->model().script({Turn::calls("propose_action", editing("UPDATE people SET visits = 1 WHERE id = 1")),
                             Turn::says("SECRET-answer"), Turn::calls("propose_action", taking("bolts", 1))});
        const Session ended = rig->ask("SECRET-prompt");
        const ActionId old = rig->approve(ended.pendingActions.at(0)).id;
        rig->rest(ended.id);
        const Session waiting = rig->ask("KEPT-prompt");
        const ActionId needed = rig->approve(rig->propose("nuts", 1).id).id;
        const ActionId undo = must(rig->send(UndoAction{needed})).id;
        // More than one commit takes.
        ActionId last;
        for (int amount = 2; amount < 27; ++amount)
            last = must(rig->send(RejectAction{rig->propose("nuts", amount).id})).id;

        rig->advanceClock(days(40));
        rig->serve();
        const ActionId recent = rig->approve(rig->propose("screws", 1).id).id;
        QCOMPARE(rig->get(VerifyAudit{}).agedActions, 0);
        QCOMPARE(rig->get(GetSession{ended.id}).id, ended.id);

        rig->configure(json(bothDays));
        QVERIFY(losesItsRows(last));
        QVERIFY(waitUntil([&] { return receiptOf(old) == "[]" && !filesHold("SECRET-") && !filesHold("STORY-"); }));
        VERIFY_ERROR(queryOf(rig->connection(), GetSession{ended.id}), ErrorCode::NotFound, "no session");
        VERIFY_ERROR(rig->send(UndoAction{old}), ErrorCode::Conflict, "no longer kept");
        QVERIFY(rig->get(GetAction{old}).params.contains("sql"));
        QCOMPARE(rig->get(ListEvents{old}).items.back().summary, "edit_rows: its rows were removed after 30 days");
        const AuditReport report = rig->get(VerifyAudit{});
        QCOMPARE(report.problem, "");
        QCOMPARE(report.agedActions, 26);
        QCOMPARE(report.deletedSessions, 1);

        QVERIFY(!rowsOf(recent, ChangeSet::Written).empty());
        QCOMPARE(rig->transcript(waiting.id).front().text, "KEPT-prompt");
        QCOMPARE(rig->approve(undo).status, ActionStatus::Executed);

        rig->advanceClock(days(31));
        QVERIFY(losesItsRows(recent));
        QVERIFY(!rowsOf(waiting.pendingActions.at(0), ChangeSet::Previewed).empty());
    }

    void anUnknownOutcomeKeepsItsRowsAndItsSession()
    {
        rig->configure(json(R"({"sources": {"shop": {"receipts": false}}})"));
        rig->model().script({Turn::calls("propose_action", taking("bolts", 1)), Turn::says("I cannot tell.")});
        const Session session = rig->ask();
        const ActionId doubtful = session.pendingActions.at(0);
        const ActionId rejected = must(rig->send(RejectAction{rig->propose("nuts", 1).id})).id;
        must(rig->send(ApproveAction{.id = doubtful, .tokenDigest = "not shown yet"}));
        must(backUpStore(rig->storePath(), rig->folder() + "/copy.db"));
        rig->stopServing();
        QVERIFY(QFile::remove(rig->storePath()));
        must(restoreStore(rig->folder() + "/copy.db", rig->folder() + "/.belay"));
        rig->serve();
        QCOMPARE(rig->get(GetAction{doubtful}).status, ActionStatus::Unknown);
        must(rig->send(StopSession{session.id}));

        rig->advanceClock(days(40));
        rig->configure(json(bothDays));
        QVERIFY(losesItsRows(rejected));
        QVERIFY(!rowsOf(doubtful, ChangeSet::Previewed).empty());
        QCOMPARE(rig->get(GetSession{session.id}).id, session.id);
        VERIFY_ERROR(rig->send(EraseAction{doubtful}), ErrorCode::Conflict, "Resolve it");
    }

    void anOldBackupDoesNotRunItAgain()
    {
        rig->configure(json(R"({"limits": {"proposal_hours": 9000}})"));
        const ActionId id = edit("INSERT INTO people (name) VALUES ('Once')").id;
        must(backUpStore(rig->storePath(), rig->folder() + "/copy.db"));
        rig->approve(id);
        rig->advanceClock(days(40));
        rig->configure(json(rowDays));
        QVERIFY(losesItsRows(id));
        QVERIFY(waitUntil([&] { return receiptOf(id) == "[]"; }));

        rig->stopServing();
        rig->configure(json(R"({"retention": null})"));
        QVERIFY(QFile::remove(rig->storePath()));
        must(restoreStore(rig->folder() + "/copy.db", rig->folder() + "/.belay"));
        rig->serve();
        VERIFY_ERROR(rig->send(ApproveAction{id}), ErrorCode::Conflict, "already executed");
        QVERIFY(!rig->get(GetAction{id}).reversible);
        QCOMPARE(rig->shop().value("SELECT count(*) FROM people WHERE name = 'Once'"), Json(1));
        QCOMPARE(problem(), "");
    }

    void aBadSettingIsRefused()
    {
        rig->stopServing();
        rig->configure(json(R"({"retention": {"row_days": 0}})"));
        VERIFY_CONTAINS(runBelay({"sessions", "list", "-w", rig->folder()}).err, "row_days");
    }
};

BELAY_TEST(RetentionTest)
#include "retention_test.moc"
