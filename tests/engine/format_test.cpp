#include "app/engine/store/sqlite/backup.h"
#include "models/base/digest.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

/// The folder `format1` is a workspace that Belay 0.1.0 left, with its databases as SQL. It never changes: every later
/// version must open it whole.
class FormatTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<Host> m_host;
    std::unique_ptr<Connection> m_connection;

    static QByteArray fixture(const QString& name) { return readFile(sourcePath("tests/engine/format1/" + name)); }

    static void unpackInto(const QTemporaryDir& folder)
    {
        QVERIFY(QDir(folder.path()).mkdir(".belay"));
        writeFile(folder.filePath("belay.json"), fixture("belay.json"));
        Database(folder.filePath("shop.db")).run(fixture("shop.sql"));
        Database(folder.filePath(".belay/store.db")).run(fixture("store.sql"));
    }

    auto get(const auto& query) { return must(queryOf(*m_connection, query)); }

    Session sessionTitled(const QString& title)
    {
        for (const Session& session : get(ListSessions{}).items) {
            if (session.title == title)
                return session;
        }
        abortTest("No session is titled " + title);
    }

private slots:
    void initTestCase()
    {
        unpackInto(m_folder);
        m_host = must(Host::start({.workspace = m_folder.path()}));
        m_connection = m_host->connect({"bob", Role::Admin});
    }

    void itsRecordsAreAllThere()
    {
        const AuditReport audit = get(VerifyAudit{QString(fixture("head.txt").trimmed())});
        QVERIFY2(audit.ok, qPrintable(audit.problem));
        QCOMPARE(Database(m_folder.filePath(".belay/store.db")).value("PRAGMA user_version"), 2);
        for (const Event& event : get(ListEvents{.limit = maxPageSize}).items)
            QVERIFY2(event.type != EventType::StoreRestored, "An upgrade is no restore.");
        QCOMPARE(get(ListSessions{}).items.size(), 4U);
        QCOMPARE(get(ListTokens{}).items.at(0).name, "bot");
        QCOMPARE(describeRule(get(ListRules{}).items.at(0)), "deny run_sql for mcp");
        QCOMPARE(get(ListDashboards{}).items.size(), 1U);
        QCOMPARE(get(ListActions{.statuses = {ActionStatus::Rejected}}).items.at(0).note, "Too many.");
        QVERIFY(sessionTitled("editor (MCP)").guest);
        VERIFY_CONTAINS(get(ListMessages{sessionTitled("List the stock").id}).items.back().text, "bolts");
    }

    void aChangeThatItRanCanBeUndone()
    {
        const Action taken = get(ListActions{.statuses = {ActionStatus::Executed}}).items.at(0);
        const RowChange row = get(ListChanges{taken.id, ChangeSet::Written}).items.at(0);
        QCOMPARE(row.after["quantity"], 7);
        QCOMPARE(row.hidden, QStringList{"cost"});
        const Action undo = must(sendTo(*m_connection, UndoAction{taken.id}));
        must(sendTo(*m_connection, ApproveAction{undo.id}));
        QVERIFY(waitUntil([&] { return get(GetAction{undo.id}).status == ActionStatus::Executed; }));
        QCOMPARE(Database(m_folder.filePath("shop.db")).value("SELECT quantity FROM stock WHERE item = 'bolts'"), 10);
    }

    void itsOpenCardCanStillBeDecidedAndIsKnownAgain()
    {
        // The card has expired by now, so this engine lives on the day that it was made.
        const QTemporaryDir folder;
        unpackInto(folder);
        // A definition holds its database's path, which the folder no longer has. This is how format 1 makes it.
        const Json source =
            Json::array({"shop", "sqlite:" + folder.filePath("shop.db"), true, json(R"(["stock.cost"])")});
        const Json take = json(R"([{"amount": {"type": "integer"}, "item": {"type": "string"}}, [],
            ["UPDATE stock SET quantity = quantity - :amount WHERE item = :item"]])");
        Database(folder.filePath(".belay/store.db"))
            .run(QString("UPDATE actions SET record = json_set(record, '$.action.definition', '%1') WHERE number = 32")
                     .arg(digestOf(toBytes(Json::array({"take", source, take})))));
        const Timestamp then = fromIsoText("2026-12-25T17:00:00Z").value();
        const auto host = must(Host::start({.workspace = folder.path(), .clock = [then] { return then; }}));
        const auto ada = host->connect({"ada", Role::Admin});
        const Action card = must(queryOf(*ada, ListActions{.statuses = {ActionStatus::Proposed}})).items.at(0);
        QCOMPARE(must(sendTo(*ada, ProposeAction{card.action, card.params})).id, card.id);
        must(sendTo(*ada, ApproveAction{card.id}));
        QVERIFY(waitUntil([&] { return !isOpen(must(queryOf(*ada, GetAction{card.id})).status); }));
        QCOMPARE(Database(folder.filePath("shop.db")).value("SELECT quantity FROM stock WHERE item = 'nuts'"), 99);
        QCOMPARE(must(queryOf(*ada, VerifyAudit{QString(fixture("head.txt").trimmed())})).problem, "");

        Database(folder.filePath(".belay/store.db"))
            .run("UPDATE actions SET record = json_set(record, '$.action.decided_by', 'bo') WHERE number = 30");
        VERIFY_CONTAINS(must(queryOf(*ada, VerifyAudit{})).problem, "The decision of action");
    }

    void aBackupOfItCanBeRestored()
    {
        const QTemporaryDir folder;
        unpackInto(folder);
        QVERIFY(QFile::rename(folder.filePath(".belay/store.db"), folder.filePath("backup.db")));
        VERIFY_OK(restoreStore(folder.filePath("backup.db"), folder.filePath(".belay")));
        const auto host = must(Host::start({.workspace = folder.path()}));
        const auto ada = host->connect({"ada", Role::Admin});
        QCOMPARE(must(queryOf(*ada, ListSessions{})).items.size(), 4U);
        QCOMPARE(must(queryOf(*ada, VerifyAudit{QString(fixture("head.txt").trimmed())})).problem, "");
    }

    void itsAuditOutlivesRetentionAndErasure()
    {
        const QTemporaryDir folder;
        unpackInto(folder);
        Json config = must(parseJson(fixture("belay.json")));
        config["retention"] = {{"transcript_days", 1}, {"row_days", 1}};
        writeFile(folder.filePath("belay.json"), toBytes(config));
        const Timestamp later = fromIsoText("2027-02-01T00:00:00Z").value();
        const auto host = must(Host::start({.workspace = folder.path(), .clock = [later] { return later; }}));
        const auto ada = host->connect({"ada", Role::Admin});
        const auto audit = [&ada] { return must(queryOf(*ada, VerifyAudit{QString(fixture("head.txt").trimmed())})); };
        QVERIFY(waitUntil([&] { return audit().agedActions == 2; }));
        QCOMPARE(audit().deletedSessions, 3);

        const Action taken = must(queryOf(*ada, ListActions{.statuses = {ActionStatus::Executed}})).items.at(0);
        QCOMPARE(must(sendTo(*ada, EraseAction{taken.id})).paramsInAudit.size(), 1U);
        QCOMPARE(Database(folder.filePath("shop.db")).value("SELECT changes FROM belay_receipts"), Json("[]"));
        QCOMPARE(audit().problem, "");
    }

    void aSessionThatItPausedGoesOn()
    {
        const SessionId id = sessionTitled("Count the stock").id;
        QCOMPARE(get(GetSession{id}).status, SessionStatus::Paused);
        must(sendTo(*m_connection, SetBudget{id}));
        QVERIFY(waitUntil([&] { return get(GetSession{id}).status == SessionStatus::Completed; }));
        VERIFY_CONTAINS(get(GetSession{id}).answer, "2");
    }
};

BELAY_TEST(FormatTest)
#include "format_test.moc"
