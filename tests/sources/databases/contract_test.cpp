#include "app/tools/catalog/tools.h"
#include "tests/sources/databases/backend.h"

#include <atomic>
#include <thread>

using namespace belay;
using namespace belay::test;

/// What a Source promises on either database.
class ContractTest : public QObject
{
    Q_OBJECT

    static constexpr auto depots = R"(
        CREATE TABLE stock (site TEXT PRIMARY KEY, units INTEGER, note TEXT UNIQUE);
        INSERT INTO stock VALUES ('DEP-1', 10, NULL), ('UNIT-1', 0, NULL), ('UNIT-2', 0, NULL);)";
    static constexpr auto counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

    PostgresServer m_server;

    static Plan transfer(int units)
    {
        return {{{"The depot has enough", "SELECT units >= :units FROM stock WHERE site = 'DEP-1'"}},
                {"UPDATE stock SET units = units - :units WHERE site = 'DEP-1'",
                 "UPDATE stock SET units = units + :units WHERE site = 'UNIT-1'"},
                {{"units", units}}};
    }

    static QString units(Backend& shop) { return toText(shop.rows("SELECT units FROM stock ORDER BY site")); }

private slots:
    void initTestCase_data() { addBackendRows(); }

    void aReadIsOneQueryWithinTheOntology()
    {
        Backend shop(m_server, depots);
        shop.carryOut(transfer(1));
        const Rows rows =
            must(shop.source->read({"\uFEFF-- why\r\nSELECT site, :n AS n FROM stock ORDER BY 1; ;", {{"n", 7}}, 2}));
        QCOMPARE(rows.columns.join(' ') + toText(rows.rows), R"(site n[["DEP-1",7],["UNIT-1",7]])");
        QVERIFY(rows.cut && must(shop.source->read({counting + QString("SELECT i FROM n")})).cut);
        for (const char* sql : {"DELETE FROM stock", "SELECT 1; DELETE FROM stock", "COMMIT", "DROP TABLE stock",
                                "EXPLAIN SELECT 1", "SELECT * FROM belay_receipts"})
            VERIFY_ERROR(shop.source->read({sql}), ErrorCode::Refused, "");
        for (const char* sql : {" -- nothing", "SELEC 1", "SELECT :missing", "SELECT $1", "SELECT \"nmae\" FROM stock"})
            VERIFY_ERROR(shop.source->read({sql}), ErrorCode::Invalid, "");
        QCOMPARE(must(shop.source->describe()).types.size(), 1U);
    }

    void theToolsWorkAroundHiddenColumns()
    {
        Backend shop(
            m_server,
            depots
                + QString("CREATE TABLE moves (id AUTO PRIMARY KEY, site TEXT REFERENCES stock, units INT);"
                          "INSERT INTO moves (site, units) VALUES ('DEP-1', 4), ('DEP-1', NULL), ('UNIT-1', 5)"),
            {"stock.note"});
        const Catalog catalog = must(Catalog::open({shop.config}, {}, {}));
        const auto run = [&](const char* tool, const char* arguments) {
            return json(qUtf8Printable(must(runReadTool(catalog, tool, json(arguments))).text));
        };
        QCOMPARE(run("query_objects", R"({"type": "moves", "fields": "units", "order_by": "-units"})")["rows"],
                 json("[[5], [4], [null]]"));
        QCOMPARE(
            run("query_objects", R"json({"type": "moves", "group_by": "site", "aggregates": ["sum(units)", "count"],
                                        "where": [{"field": "site", "op": "like", "value": "dep%"}]})json")["rows"],
            json(R"([["DEP-1", 4, 2]])"));
        const Json depot = run("get_object", R"({"type": "stock", "key": "DEP-1"})");
        QCOMPARE(depot["object"], json(R"({"site": "DEP-1", "units": 10})"));
        QCOMPARE(depot["referred_by"][0]["count"], Json(2));
        QCOMPARE(run("run_sql", R"({"sql": "SELECT * FROM stock"})")["columns"], json(R"(["site", "units"])"));
        VERIFY_ERROR(shop.source->read({"SELECT note FROM stock"}), ErrorCode::Refused, "hidden");
        VERIFY_OK(catalog.propose("edit_rows", {{"sql", "UPDATE stock SET units = 1"}}));
        VERIFY_ERROR(catalog.propose("edit_rows", {{"sql", "UPDATE stock SET units = length(note)"}}),
                     ErrorCode::Refused, "hidden");
        VERIFY_ERROR(Backend(m_server, depots, {"stock.nite"}).source->describe(), ErrorCode::Configuration,
                     "stock.nite");
    }

    void aDeclaredActionsEffectsBindNamesForEachOther()
    {
        Backend shop(m_server,
                     "CREATE TABLE teams (id AUTO PRIMARY KEY, name TEXT);"
                     "CREATE TABLE players (team INT REFERENCES teams, name TEXT)");
        const ActionDefinition found{.name = "found",
                                     .params = {{.name = "name"}},
                                     .effects = {"INSERT INTO teams (name) VALUES (:name) RETURNING id AS team",
                                                 "INSERT INTO players VALUES (:team, 'Ann')"}};
        const Catalog catalog = must(Catalog::open({shop.config}, {found}, patientLimits));
        VERIFY_OK(catalog.validate(found));
        const RowChanges changes = must(catalog.propose("found", {{"name", "red"}})).preview.changes;
        const auto player = std::ranges::find(changes, QString("players"), &RowChange::table);
        QVERIFY(player != changes.end());
        QCOMPARE(player->refersToNew, json(R"({"team": "teams"})"));
        shop.run("INSERT INTO teams (name) VALUES ('blue')");
        QCOMPARE(outline(shop.source->execute({"a"}, {{}, found.effects, {{"name", "red"}}}, changes)), "written");
        QCOMPARE(shop.rows("SELECT teams.name FROM teams JOIN players ON team = id"), json(R"([["red"]])"));
    }

    void aPreviewShowsEveryChangedRow_data()
    {
        QTest::addColumn<QString>("effects");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* effects, const char* expected) {
            QTest::newRow(name) << effects << expected;
        };
        row("cascades and a trigger", "DELETE FROM t WHERE k = 'a'",
            "delete t a: k a, v 1; ~delete c 1: id 1, k a; ~insert log: id *, what a; ~update n 1: k a>NULL");
        row("a new key", "UPDATE t SET k = 'z' WHERE k = 'b'", "update t b: k b>z; ~update c 2: k b>z");
        row("an upsert", "INSERT INTO t VALUES ('a', 7), ('c', 8) ON CONFLICT (k) DO UPDATE SET v = excluded.v",
            "update t a: v 1>7; insert t: k c, v 8");
        row("the net change",
            "UPDATE t SET v = v + 10|UPDATE t SET v = 2 WHERE k = 'b'|INSERT INTO t VALUES ('c', 3)|DELETE FROM t "
            "WHERE k = 'c'",
            "update t a: v 1>11");
        row("a row that is replaced", "DELETE FROM n|INSERT INTO n VALUES (1, 'b')", "update n 1: k a>b");
        row("a deferred key that is mended", "INSERT INTO n VALUES (2, 'c')|INSERT INTO t VALUES ('c', 3)",
            "insert n: id 2, k c; insert t: k c, v 3");
        row("the clock", "INSERT INTO log (what) VALUES (CURRENT_TIMESTAMP)", "insert log: id *, what *");
    }

    void aPreviewShowsEveryChangedRow()
    {
        QFETCH(QString, effects);
        Backend shop(m_server,
                     R"(
            CREATE TABLE t (k TEXT PRIMARY KEY, v INT); CREATE TABLE log (id AUTO PRIMARY KEY, what TEXT);
            CREATE TABLE c (id INT PRIMARY KEY, k TEXT REFERENCES t ON DELETE CASCADE ON UPDATE CASCADE);
            CREATE TABLE n (id INT PRIMARY KEY, k TEXT REFERENCES t ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED);
            INSERT INTO t VALUES ('a', 1), ('b', 2); INSERT INTO c VALUES (1, 'a'), (2, 'b'); INSERT INTO n VALUES (1, 'a');)"
                         + Backend::trigger("AFTER DELETE ON c", "INSERT INTO log (what) VALUES (OLD.k)"));
        const Plan plan = Fixture::edit(effects.split('|'));
        const Result<Preview> preview = shop.source->preview(plan);
        VERIFY_OK(preview);
        QTEST(outline(preview->changes), "expected");
        shop.run("INSERT INTO log (what) VALUES ('meanwhile')");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, preview->changes)), "written");
    }

    void whatIsWrongWithAPlanIsNamed()
    {
        const Backend shop(
            m_server,
            depots + QString("CREATE TABLE later (site TEXT REFERENCES stock DEFERRABLE INITIALLY DEFERRED)"));
        for (const char* sql : {"SELECT 1", "DROP TABLE stock", "DELETE FROM stock; ROLLBACK"})
            VERIFY_ERROR(shop.preview(sql), ErrorCode::Refused, "");
        VERIFY_ERROR(shop.preview("COMMIT"), ErrorCode::Invalid, "empty");
        for (const char* sql : {"INSERT INTO later VALUES ('z')", "UPDATE stock SET note = 'x'"})
            VERIFY_ERROR(shop.preview(sql), ErrorCode::Invalid, "The database rejects the change");
        VERIFY_ERROR(shop.preview("UPDATE stock SET units = units"), ErrorCode::Invalid, "change nothing");
        for (const char* sql : {"SELECT 0, 1", "SELECT NULL", "SELECT 1 WHERE 1 = 0", "SELECT 'no'", "SELECT 1 = 0"})
            VERIFY_ERROR(shop.source->preview({{{"Open", sql}}, {"DELETE FROM stock"}}), ErrorCode::CheckFailed,
                         "\"Open\"");
        VERIFY_OK(shop.source->preview({{{"Open", "SELECT 0.5"}}, {"DELETE FROM stock"}}));
        VERIFY_OK(shop.source->validate(transfer(99)));
        VERIFY_ERROR(shop.source->validate({{{"Open", "SELECT x FROM stock"}}, {}}), ErrorCode::Invalid,
                     "Check \"Open\"");
        VERIFY_ERROR(shop.source->validate({.effects = {"DELETE FROM stock", "UPDATE stock SET units = :typo"}}),
                     ErrorCode::Invalid, "Effect 2: The statement uses :typo");
    }

    void theLimitsHold()
    {
        const Backend shop(m_server, depots, {}, {.proposalRows = 100});
        const QString insert = counting + QString("INSERT INTO stock (site) SELECT i FROM n");
        QCOMPARE(must(shop.preview(insert + " LIMIT 100")).changes.size(), 100U);
        VERIFY_ERROR(shop.preview(insert + " LIMIT 101"), ErrorCode::LimitExceeded, "100 rows");
        VERIFY_ERROR(shop.preview(insert), ErrorCode::LimitExceeded, "100 rows");
        const auto hurried = must(openSource(shop.config, {.queryTime = Milliseconds(500)}));
        VERIFY_ERROR(hurried->read({counting + QString("SELECT count(*) FROM n")}), ErrorCode::Timeout, "0.5 s");
    }

    void anApprovedChangeRunsOnce()
    {
        Backend shop(m_server, depots);
        const Preview preview = must(shop.source->preview(transfer(5)));
        QCOMPARE(encode(preview.checks), json(R"([{"name": "The depot has enough", "passed": true}])"));
        QVERIFY(!must(shop.source->receipt({"a"})));

        QCOMPARE(outline(shop.source->execute({"a"}, transfer(5), preview.changes)), "written");
        // As after a kill between the database's commit and Belay's own.
        const auto restarted = must(openSource(shop.config, {}));
        const Execution again = restarted->execute({"a"}, transfer(5), preview.changes);
        QCOMPARE(contentDigest(std::get<execution::Written>(again).changes), contentDigest(preview.changes));
        QCOMPARE(contentDigest(must(restarted->receipt({"a"})).value()), contentDigest(preview.changes));
        QCOMPARE(units(shop), "[[5],[5],[0]]");
        QVERIFY(!must(shop.source->receipt({"b"})));
    }

    void anEmptiedReceiptStillKeepsItFromRunningAgain()
    {
        Backend shop(m_server, depots);
        VERIFY_OK(shop.source->emptyReceipt({"a"}));
        const RowChanges approved = must(shop.source->preview(transfer(5))).changes;
        QCOMPARE(outline(shop.source->execute({"a"}, transfer(5), approved)), "written");
        VERIFY_OK(shop.source->emptyReceipt({"a"}));
        QVERIFY(must(shop.source->receipt({"a"})).value().empty());
        QCOMPARE(outline(shop.source->execute({"a"}, transfer(5), approved)), "written");
        QCOMPARE(units(shop), "[[5],[5],[0]]");
    }

    void aChangedValueIsStaleWithAFreshPreview()
    {
        Backend shop(m_server, depots);
        const RowChanges approved = must(shop.source->preview(transfer(2))).changes;
        shop.run("UPDATE stock SET units = 3 WHERE site = 'DEP-1'");
        const Execution outcome = shop.source->execute({"a"}, transfer(2), approved);
        QCOMPARE(outline(outcome), "stale: Row DEP-1 of stock differs from the preview: units is now 3, not 10.");
        QCOMPARE(units(shop), "[[3],[0],[0]]");
        const RowChanges fresh = std::get<execution::Stale>(outcome).fresh.value().changes;
        QCOMPARE(outline(fresh), "update stock DEP-1: units 3>1; update stock UNIT-1: units 0>2");
        QCOMPARE(outline(shop.source->execute({"b"}, transfer(2), fresh)), "written");

        const Execution third = shop.source->execute({"c"}, transfer(2), fresh);
        QCOMPARE(outline(third), "stale: The check \"The depot has enough\" does not hold.");
        QVERIFY(!std::get<execution::Stale>(third).fresh);
    }

    void whatHappensMeanwhile_data()
    {
        QTest::addColumn<QString>("meanwhile");
        QTest::addColumn<QString>("outcome");
        const auto row = [](const char* name, const QString& meanwhile, const char* outcome) {
            QTest::newRow(name) << meanwhile << outcome;
        };
        row("another row", "UPDATE stock SET units = 1 WHERE site = 'UNIT-2'", "written");
        row("another column", "UPDATE stock SET units = 11 WHERE site = 'DEP-1'",
            "stale: Row DEP-1 of stock differs from the preview: units is now 11, not 10");
        row("a new column", "ALTER TABLE stock ADD COLUMN more INT DEFAULT 1", "written");
        row("one more match", "UPDATE stock SET units = 9 WHERE site = 'UNIT-2'",
            "stale: Row UNIT-2 of stock would now be updated too");
        row("no match", "DELETE FROM stock", "stale: Row DEP-1 of stock would no longer be updated");
        row("a conflict", "UPDATE stock SET note = 'DEP-1' WHERE site = 'UNIT-2'",
            "stale: The database rejects the change");
        row("no table", "DROP TABLE stock", "no such table: stock");
    }

    void whatHappensMeanwhile()
    {
        QFETCH(QString, meanwhile);
        QFETCH(QString, outcome);
        Backend shop(m_server, depots);
        const Plan plan = Fixture::edit({"UPDATE stock SET note = site WHERE units > 5"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        shop.run(meanwhile);
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, plan, approved)), outcome);
        QCOMPARE(must(shop.source->receipt({"a"})).has_value(), outcome == "written");
    }

    void aNewTriggerMakesItStale()
    {
        Backend shop(m_server, depots);
        const RowChanges approved = must(shop.source->preview(transfer(1))).changes;
        shop.run("CREATE TABLE log (a INT);" + Backend::trigger("AFTER UPDATE ON stock", "INSERT INTO log VALUES (1)"));
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, transfer(1), approved)),
                        "stale: A new row of log would now be inserted too");
    }

    void withoutReceiptsNoneIsKept()
    {
        Backend shop(m_server, depots);
        shop.config.receipts = false;
        shop.source = must(openSource(shop.config, {}));
        shop.carryOut(transfer(1));
        QVERIFY(!must(shop.source->receipt({"1"})));
        // This would fail if there were one.
        shop.run("CREATE TABLE belay_receipts (a INT)");
    }

    void aLockMakesItUnavailableUntilItIsFree()
    {
        Backend shop(m_server, depots);
        const RowChanges approved = must(shop.source->preview(transfer(1))).changes;
        shop.run("BEGIN; UPDATE stock SET units = 0");
        const Execution outcome =
            must(openSource(shop.config, {.queryTime = Milliseconds(600)}))->execute({"a"}, transfer(1), approved);
        VERIFY_CONTAINS(outline(outcome), "unavailable: ");
        QVERIFY(!std::get<execution::Unavailable>(outcome).mayHaveWritten);
        shop.run("ROLLBACK");
        QCOMPARE(units(shop), "[[10],[0],[0]]");
        QCOMPARE(outline(shop.source->execute({"a"}, transfer(1), approved)), "written");
    }

    void manyThreadsAndAnotherWriterLeaveExactlyOneChange()
    {
        Backend shop(m_server, depots);
        const RowChanges approved = must(shop.source->preview(transfer(1))).changes;
        std::atomic<int> sound = 0;
        std::vector<std::jthread> threads;
        threads.emplace_back([&] {
            for (int round = 0; round < 50; ++round)
                shop.run("UPDATE stock SET units = units + 1 WHERE site = 'UNIT-2'");
        });
        for (int thread = 0; thread < 8; ++thread) {
            threads.emplace_back([&] {
                sound += outline(shop.source->execute({"a"}, transfer(1), approved)) == "written" ? 1 : 0;
                sound += must(shop.source->preview(transfer(2))).changes.size() == 2 ? 1 : 0;
            });
        }
        threads.clear();
        QCOMPARE(sound.load(), 16);
        QCOMPARE(units(shop), "[[9],[1],[50]]");
    }
};

BELAY_TEST(ContractTest)
#include "contract_test.moc"
