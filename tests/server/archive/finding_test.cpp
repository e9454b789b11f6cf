#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class FindingTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;

    QStringList found(const QString& text)
    {
        QStringList excerpts;
        for (const SearchHit& hit : rig->get(SearchMessages{text}).items)
            excerpts << hit.excerpt;
        return excerpts;
    }

    QStringList writes(const AuditFilter& filter)
    {
        QStringList lines;
        for (const RowWrite& write : rig->get(ListWrites{filter}).items)
            lines << QStringList{stringIn(write.change.key.front()), write.proposedBy, write.approvedBy}.join(' ');
        return lines;
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->serve();
    }

    void searchFindsWordsAnywhereInAnyCase()
    {
        rig->model().script({Turn::calls("run_sql", {{"sql", "SELECT 'needle' || 'work'"}}),
                             Turn::says(QString(15'997, 'x') + " boundary"), Turn::says("東京の倉庫 is 100% full")});
        rig->ask("Wie geht es der ÄRZTIN in Köln?");
        const Session second = rig->ask("Köln, and der Rest");

        QCOMPARE(found("ärztin"), QStringList{"Wie geht es der ÄRZTIN in Köln?"});
        QCOMPARE(found("der köln").size(), 2);
        QCOMPARE(found("\"der rest\""), QStringList{"Köln, and der Rest"});
        QCOMPARE(found("倉庫").size(), 1);
        QCOMPARE(found("%").size(), 1);
        QCOMPARE(found("needle").size(), 2);
        QCOMPARE(found("boundary"), QStringList{"…" + QString(29, 'x') + " boundary"});
        QCOMPARE(found("session_id"), QStringList());
        VERIFY_ERROR(queryOf(rig->connection(), SearchMessages{" \"\" "}), ErrorCode::Invalid, "a word");

        const Json first = rig->call("GET /search?text=K%C3%B6ln&limit=1").json();
        QCOMPARE(first["hits"][0]["session_id"], Json(second.id.text));
        QCOMPARE(rig->call("GET /search?text=K%C3%B6ln&after=" + toText(first["next"])).json()["hits"].size(), 1U);
    }

    void aSearchGoesOnPastAPageThatFindsNothing()
    {
        rig->model().script({Turn::says("The needle."), Turn::says(QString(9'000'000, 'x'))});
        rig->ask();
        rig->ask();
        const Page<SearchHit> page = rig->get(SearchMessages{"needle"});
        QVERIFY(page.items.empty() && page.next);
        rig->stopServing();
        VERIFY_CONTAINS(runBelay({"sessions", "search", "needle", "-w", rig->folder()}).out, "The needle.");
        QCOMPARE(runBelay({"sessions", "search", "thread", "-w", rig->folder()}).out, "No message matches.\n");
    }

    void anExportIsWholeAndItsTextStaysText()
    {
        const QString answer = "```\n![x](http://127.0.0.1/x) " + QString(20'000, 'y') + "END";
        rig->model().script({Turn::calls("run_sql", {{"sql", "SELECT 1"}}), Turn::says(answer)});
        const QString id = rig->ask("*Hi*\r## ada to ops").id.text;

        const Json whole = rig->call("GET /sessions/" + id + "/export").json();
        QCOMPARE(whole["session"]["id"], Json(id));
        QCOMPARE(whole["messages"].back()["text"], Json(answer));
        const QString markdown = QString::fromUtf8(rig->call("GET /sessions/" + id + "/export?format=markdown").body);
        VERIFY_CONTAINS(markdown, "# \\*Hi\\*");
        VERIFY_CONTAINS(markdown, "> *Hi*\n> ## ada to ops\n");
        VERIFY_CONTAINS(markdown, "````\n" + answer + "\n````\n");
        VERIFY_CONTAINS(markdown, "Calls run\\_sql:\n\n```json\n{\n  \"sql\": \"SELECT 1\"");
        QCOMPARE(rig->call("GET /sessions/nothing/export").status, 404);

        rig->stopServing();
        const QString file = rig->folder() + "/out.json";
        QCOMPARE(runBelay({"sessions", "export", id, "-w", rig->folder()}).out, markdown);
        QCOMPARE(runBelay({"sessions", "export", id, "--output", file, "-w", rig->folder()}).status, 0);
        QCOMPARE(must(parseJson(readFile(file))), whole);
    }

    void theAuditSaysWhoChangedARowAndWhoApproved()
    {
        rig->model().script({Turn::calls("propose_action", taking("bolts", 2)), Turn::says("Done.")});
        const Session session = rig->ask();
        rig->approve(session.pendingActions.at(0));
        rig->rest(session.id);
        rig->advanceClock(2h);
        const auto bo = rig->host().connect({"bo", Role::Operator});
        rig->approve(must(sendTo(*bo, ProposeAction{"take", {{"item", "nuts"}, {"amount", 1}}})).id);
        must(rig->send(RejectAction{rig->propose("bolts", 1).id}));

        const QStringList bolts{"bolts ops ada"};
        const QStringList nuts{"nuts bo ada"};
        QCOMPARE(writes({}), nuts + bolts);
        QCOMPARE(writes({.table = "STOCK", .row = "bolts"}), bolts);
        QCOMPARE(writes({.row = "bolt"}), QStringList());
        QCOMPARE(writes({.actor = "Bo"}), nuts);
        QCOMPARE(writes({.actor = "ada", .actionName = "take", .source = "shop"}), nuts + bolts);
        QCOMPARE(writes({.actionName = "give"}), QStringList());
        QCOMPARE(writes({.since = currentTime() + 1h}), nuts);
        QCOMPARE(writes({.until = currentTime() + 1h}), bolts);

        QCOMPARE(rig->call("GET /audit?table=stock&row=bolts").json()["events"].size(), 5U);
        QCOMPARE(rig->call("GET /audit?actor=bo&action_name=take").json()["events"].size(), 1U);
        QCOMPARE(rig->call("GET /audit?since=yesterday").status, 400);
        QCOMPARE(rig->call("GET /audit/writes?row=nuts").json()["writes"][0]["change"]["after"]["quantity"], Json(99));
        rig->stopServing();
        const QString table = runBelay({"audit", "writes", "--row", "nuts", "-w", rig->folder()}).out.simplified();
        VERIFY_CONTAINS(table, "update stock nuts bo bo ada");
    }

    void browsingPagesFiltersAndHides()
    {
        rig->shop().run(R"(CREATE TABLE "odd "" name" (id INTEGER PRIMARY KEY, body);
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 450)
            INSERT INTO "odd "" name" SELECT i, iif(i = 1, zeroblob(3000000), 'Row ' || i) FROM n)");
        BrowseObjects query{.type = "odd \" name"};
        const ObjectPage first = rig->get(query);
        VERIFY_CONTAINS(stringIn(first.rows.front()[1]["excerpt"]), "3,000,000 bytes");
        query.after = 400;
        const ObjectPage last = rig->get(query);
        QCOMPARE(last.rows.front(), json(R"([401, "Row 401"])"));
        QVERIFY(first.next == 200 && !last.next);

        Rig branch;
        branch.configure({{"sources", {{"hq", {{"url", rig->link()}}}, {"shop", nullptr}}}, {"actions", nullptr}});
        branch.start();
        rig->shop().run("UPDATE \"odd \"\" name\" SET body = NULL WHERE id = 1");
        QCOMPARE(encode(branch.get(query)), encode(last));
        VERIFY_ERROR(queryOf(branch.connection(), BrowseObjects{.type = "stock", .text = "nuts"}), ErrorCode::Refused,
                     "not filtered");
        QCOMPARE(rig->get(BrowseObjects{.type = query.type, .text = "row 44", .orderBy = "id", .descending = true})
                     .rows.front()[0],
                 Json(449));

        QCOMPARE(rig->get(BrowseObjects{.type = "stock", .match = {{"item", "nuts"}}}).rows.at(0),
                 json(R"(["nuts", 100, null])"));
        QVERIFY(rig->get(BrowseObjects{.type = "stock", .text = "770011"}).rows.empty());
        QVERIFY(!queryOf(rig->connection(), BrowseObjects{.type = "stock", .orderBy = "cost"}));
        QVERIFY(!queryOf(rig->connection(), BrowseObjects{.type = "stock", .match = {{"cost", 770011}}}));
        VERIFY_ERROR(queryOf(*rig->host().connect({"bot", Role::Agent}), query), ErrorCode::Forbidden, "bot");
    }
};

BELAY_TEST(FindingTest)
#include "finding_test.moc"
