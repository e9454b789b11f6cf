#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

/// What `propose_action` and `publish_dashboard` tell a model before, and instead of, a person.
class ProposingTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    static Turn edit(const char* sql, Json more)
    {
        more.update({{"action", "edit_rows"}, {"params", {{"sql", sql}}}});
        return Turn::calls("propose_action", more);
    }

    static Turn undo(const ActionId& id)
    {
        return Turn::calls("propose_action", {{"action", "undo"}, {"params", {{"id", id.text}}}});
    }

    SeenResult resultOf(const Turn& call)
    {
        rig->model().script({call, Turn::says("Done.")});
        rig->ask();
        return rig->model().lastRequest().results.back();
    }

    QStringList droppedPreviews()
    {
        QStringList outcomes;
        for (const Event& event : rig->get(ListEvents{.text = "preview_dropped"}).items)
            outcomes << event.actor + ' ' + stringIn(member(event.details, "outcome"));
        return outcomes;
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void aDryRunGivesTheRowsAndMakesNoCard()
    {
        rig->configure(json(R"({"rules": [{"tool": "take", "decision": "allow"}]})"));
        Json call = taking("nuts", 5);
        call["dry_run"] = true;
        const SeenResult result = resultOf(Turn::calls("propose_action", call));
        QVERIFY(!result.isError);
        QCOMPARE(result.json()["status"], Json("dry_run"));
        const Json row = result.json()["changes"][0];
        QCOMPARE(Json::array({row["key"], row["before"], row["after"]}),
                 json(R"([{"item": "nuts"}, {"quantity": 100}, {"quantity": 95}])"));
        QVERIFY(!resultOf(edit("DELETE FROM stock", {{"dry_run", "true"}})).text.contains("7700"));
        QVERIFY(rig->get(ListActions{}).items.empty());
        QCOMPARE(rig->quantityOf("nuts"), 100);
        QCOMPARE(droppedPreviews(), QStringList({"ops dry_run", "ops dry_run"}));

        rig->configure(json(R"({"rules": [{"name": "no", "tool": "take", "decision": "deny"}]})"));
        VERIFY_CONTAINS(resultOf(Turn::calls("propose_action", call)).text, "Denied by the rule");
        QCOMPARE(droppedPreviews().size(), 2);
        VERIFY_CONTAINS(resultOf(edit("DELETE FROM stock", {{"dry_run", "yes"}})).text, "true or false");
    }

    void aSurprisingNumberOfRowsGoesBackToTheModel()
    {
        const char* sql = "UPDATE stock SET quantity = 0 WHERE quantity = 10";
        const SeenResult result = resultOf(edit(sql, {{"expect_rows", 1}}));
        QVERIFY(result.isError);
        VERIFY_CONTAINS(result.text, "You expected 1 row, but it would change 2 rows");
        VERIFY_CONTAINS(result.text, "screws");
        QCOMPARE(droppedPreviews(), QStringList{"ops unexpected_rows"});
        VERIFY_CONTAINS(resultOf(edit(sql, {{"expect_rows", -1}})).text, "a whole number");
        rig->shop().run(
            "CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, age); INSERT INTO staff VALUES (1, 'Kim', 30)");
        QCOMPARE(resultOf(edit("UPDATE staff SET age = 31", {{"expect_rows", 2}})).json()["changes"][0]["label"],
                 Json("Kim"));

        rig->shop().run("CREATE TABLE log (item); "
                        "CREATE TRIGGER noted AFTER UPDATE ON stock BEGIN INSERT INTO log VALUES (new.item); END");
        rig->model().script({edit(sql, {{"expect_rows", 2}})});
        QCOMPARE(rig->get(GetAction{rig->ask().pendingActions.at(0)}).changeCount, 4);
    }

    void anAgentTouchesNoCardButItsOwn()
    {
        rig->model().script({Turn::calls("propose_action", taking("nuts", 1))});
        const ActionId others = rig->ask().pendingActions.at(0);
        VERIFY_CONTAINS(resultOf(edit("DELETE FROM stock", {{"replaces", others.text}})).text, "not a card of yours");
        VERIFY_CONTAINS(resultOf(Turn::calls("withdraw_action", {{"id", others.text}})).text, "not a card of yours");
        QCOMPARE(rig->get(ListActions{.statuses = {ActionStatus::Proposed}}).items.size(), 1U);
        const ActionId taken = rig->approve(rig->propose("bolts", 1).id).id;
        VERIFY_CONTAINS(resultOf(undo(taken)).text, "no action");
        rig->configure(json(R"({"rules": [{"tool": "undo", "decision": "deny"}]})"));
        VERIFY_CONTAINS(resultOf(undo(taken)).text, "Denied by the rule");
    }

    void anAgentProposesAnUndoWhichNoRuleAllows()
    {
        rig->configure(json(R"({"rules": [{"tool": "*", "decision": "allow"}]})"));
        rig->model().script({Turn::calls("propose_action", taking("nuts", 5)), Turn::says("Done.")});
        const SessionId session = rig->ask().id;
        const ActionId taken = rig->get(ListActions{}).items.at(0).id;
        QCOMPARE(rig->quantityOf("nuts"), 95);

        rig->model().script({undo(taken), undo(taken), Turn::says("Put back.")});
        must(rig->send(SendMessage{session, "Take that back."}));
        const Action card = rig->get(GetAction{rig->rest(session).pendingActions.at(0)});
        QCOMPARE(QStringList({card.title, card.proposedBy, card.undoes.text}),
                 QStringList({"Undo: Take: stock nuts", "ops", taken.text}));
        rig->approve(card.id);
        rig->rest(session);
        QCOMPARE(rig->quantityOf("nuts"), 100);
        VERIFY_CONTAINS(rig->model().lastRequest().results.back().text, "already been undone");
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void aDashboardReportsEveryMistakeAndThenWhatItShows()
    {
        Json spec = json(R"({"title": "Stock", "widgets": [
            {"type": "stat", "title": "All", "query": {"sql": "SELECT sum(quantity) FROM stok"}},
            {"type": "chart", "kind": "donut", "title": "Each", "query": {"type": "stock"}, "x": "itm", "y": ["qty"]},
            {"type": "table", "title": "None", "query": {"sql": "SELECT item FROM stock WHERE quantity < 0"}}]})");
        QStringList paths;
        for (const QString& line : resultOf(Turn::calls("publish_dashboard", {{"spec", spec}})).text.split('\n'))
            paths << line.section(": ", 0, 0);
        QCOMPARE(paths, QStringList({"widgets[0].query", "widgets[1].kind", "widgets[1].x", "widgets[1].y[0]"}));

        spec["widgets"][0]["query"]["sql"] = "SELECT sum(quantity) FROM stock";
        spec["widgets"][1].update({{"kind", "bar"}, {"x", "item"}, {"y", "quantity"}});
        const Json shown = resultOf(Turn::calls("publish_dashboard", {{"spec", spec}})).json()["widgets"];
        QCOMPARE(shown[0]["value"], Json(120));
        QCOMPARE(shown[1]["first_rows"][0], json(R"(["bolts", 10, null])"));
        VERIFY_CONTAINS(stringIn(shown[2]["note"]), "empty");

        for (const char* decision : {"ask", "deny"}) {
            rig->configure({{"rules", Json::array({{{"tool", "run_sql"}, {"decision", decision}}})}});
            const Json guarded = resultOf(Turn::calls("publish_dashboard", {{"spec", spec}})).json()["widgets"];
            QVERIFY(!guarded[0].contains("value"));
            QCOMPARE(guarded[1]["row_count"], Json(3));
        }
    }
};

BELAY_TEST(ProposingTest)
#include "proposing_test.moc"
