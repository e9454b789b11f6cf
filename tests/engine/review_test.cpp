#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

class ReviewTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    ActionId edit(const Json& sql) { return must(rig->send(ProposeAction{"edit_rows", {{"sql", sql}}})).id; }

    static constexpr auto manyNotes =
        "CREATE TABLE notes (id INTEGER PRIMARY KEY, v, body); WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
        "LIMIT 700) INSERT INTO notes SELECT i, i, hex(zeroblob(400)) FROM n";

    Json inStore(const QString& sql) { return Database(rig->storePath()).rows(sql)[0][0]; }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void cardsThatTouchTheSameRowsAreFlaggedWhileBothAreOpen()
    {
        rig->shop().run("CREATE TABLE moves (id INTEGER PRIMARY KEY, units)");
        const ActionId bolts = rig->propose("bolts", 1).id;
        const ActionId nuts = rig->propose("nuts", 1).id;
        edit("INSERT INTO moves (units) VALUES (1)");
        edit("INSERT INTO moves (units) VALUES (2)");
        QVERIFY(rig->get(ListOverlaps{}).items.empty());

        const ActionId all = edit("UPDATE stock SET note = 'counted'");
        rig->start();
        QCOMPARE(encode(rig->get(ListOverlaps{.action = nuts}).items), encode(std::vector<Overlap>{{nuts, 1, {all}}}));
        const std::vector<Overlap> overlaps = rig->get(ListOverlaps{}).items;
        QCOMPARE(overlaps.size(), 3U);
        QCOMPARE(overlaps[2].rows, 2);
        QVERIFY(std::ranges::is_permutation(overlaps[2].with, std::vector{bolts, nuts}));
        VERIFY_ERROR(queryOf(*rig->host().connect({"bot", Role::Agent}), ListOverlaps{}), ErrorCode::Forbidden,
                     "agent");

        rig->approve(bolts);
        QCOMPARE(rig->get(ListOverlaps{}).items.size(), 2U);
        VERIFY_OK(rig->send(RejectAction{all}));
        QVERIFY(rig->get(ListOverlaps{}).items.empty());
    }

    void aLargeCardIsStoredInSlicesAndIsLikeAnyOther()
    {
        rig->shop().run(manyNotes);
        const ActionId one = edit("UPDATE notes SET v = 0 WHERE id = 700");
        const ActionId all = edit("UPDATE notes SET v = v + 1");
        QCOMPARE(encode(rig->get(ListOverlaps{.action = one}).items), encode(std::vector<Overlap>{{one, 1, {all}}}));
        QCOMPARE(rig->get(changeAt(all, ChangeSet::Previewed, 699)).items.at(0).after["v"], Json(701));

        rig->shop().run("UPDATE notes SET v = 5 WHERE id = 650");
        const ActionId fresh = rig->approve(all).replacedBy;
        QCOMPARE(rig->approve(fresh).status, ActionStatus::Executed);
        QVERIFY(rig->get(ListOverlaps{}).items.empty());
        QCOMPARE(rig->get(changeAt(fresh, ChangeSet::Written, 649)).items.at(0).after["v"], Json(6));
        QCOMPARE(rig->get(VerifyAudit{}).problem, QString());
        QCOMPARE(inStore("SELECT count(*) FROM rows_ahead"), Json(0));
        QVERIFY(waitUntil([this] { return inStore("SELECT count(*) FROM open_keys") == 1; }));
    }

    void rowsThatWereStoredForNoCardAreDropped()
    {
        rig->shop().run(manyNotes);
        const ActionId id = edit("UPDATE notes SET v = v + 1");
        QCOMPARE(edit("UPDATE notes SET v = v + 1"), id);
        const auto count = "SELECT (SELECT count(*) FROM changes) + (SELECT count(*) FROM row_contexts) + "
                           "(SELECT count(*) FROM open_keys) + (SELECT count(*) FROM rows_ahead)";
        QVERIFY(waitUntil([&] { return inStore(count) == 3 * 700; }));

        // As a crash leaves them, in the middle of an execution's rows.
        rig->stop();
        Database(rig->storePath())
            .run(QString(
                     "INSERT INTO rows_ahead VALUES ('%1', 'written'); INSERT INTO changes SELECT action, 'written', "
                     "position, record, table_name, row_key FROM changes")
                     .arg(id.text));
        rig->start();
        QCOMPARE(inStore(count), Json(3 * 700));
        QCOMPARE(rig->approve(id).status, ActionStatus::Executed);
        QCOMPARE(rig->get(VerifyAudit{}).problem, QString());
    }

    void theTallyCountsByTableAndColumn()
    {
        rig->shop().run("CREATE TABLE log (item); CREATE TRIGGER logged AFTER DELETE ON stock BEGIN "
                        "INSERT INTO log VALUES (OLD.item); END");
        const ActionId id = edit(
            Json::array({"DELETE FROM stock WHERE item = 'screws'", "UPDATE stock SET quantity = 10, note = 'low'"}));
        const std::vector<TableTally> tables = rig->get(TallyChanges{id}).items;
        QCOMPARE(tables.size(), 2U);
        QCOMPARE(tallyText(tables[0]), "stock: 2 updated (note 2, quantity 1), 1 deleted");
        QCOMPARE(tallyText(tables[1]), "log: 1 inserted; 1 by a trigger or cascade");
    }

    void aPartIsANewProposalAndItsAgentIsTold()
    {
        rig->model().script(
            {Turn::calls("propose_action",
                         {{"action", "edit_rows"}, {"params", {{"sql", "UPDATE stock SET quantity = 0"}}}}),
             Turn::says("Done.")});
        const Session session = rig->ask();
        const Action whole = rig->get(GetAction{session.pendingActions.at(0)});
        QVERIFY(isOpenTo(whole, CardChoice::Exclude));
        QCOMPARE(whole.concerns.at(0).kind, Concern::Kind::EveryRow);
        const std::vector<RowName> nuts{{"stock", {{"item", "nuts"}}}};
        VERIFY_ERROR(rig->send(EditAction{whole.id, {{"sql", "DELETE FROM stock"}}, nuts}), ErrorCode::Invalid,
                     "not both");

        const Action part = must(rig->send(EditAction{.id = whole.id, .exclude = nuts}));
        QCOMPARE(rig->get(GetAction{whole.id}).replacedBy, part.id);
        QCOMPARE(part.changeCount, 2);
        QVERIFY(part.concerns.empty());
        VERIFY_ERROR(rig->send(EditAction{part.id, {{"sql", "DELETE FROM stock"}}}), ErrorCode::Invalid,
                     "would bring them back");

        // Neither a restart nor going stale turns it back into the whole.
        rig->start();
        rig->shop().run("UPDATE stock SET note = 'counted' WHERE item = 'bolts'");
        const Action fresh = rig->get(GetAction{rig->approve(part.id).replacedBy});
        QCOMPARE(fresh.leftOut, 1);
        QCOMPARE(rig->approve(fresh.id).status, ActionStatus::Executed);
        QCOMPARE(rig->shop().rows("SELECT quantity FROM stock ORDER BY item"), json("[[0], [100], [0]]"));
        rig->rest(session.id);
        const QString told = rig->model().requests().back().results.at(0).text;
        VERIFY_CONTAINS(told, "left out 1 row: stock nuts");
        QVERIFY(!told.contains("cost"));

        const Action undo = must(rig->send(UndoAction{fresh.id}));
        const Action some = must(rig->send(EditAction{.id = undo.id, .exclude = {{"stock", {{"item", "bolts"}}}}}));
        QVERIFY(!isOpenTo(some, CardChoice::Exclude));
        QCOMPARE(rig->approve(some.id).status, ActionStatus::Executed);
        QCOMPARE(rig->shop().rows("SELECT quantity FROM stock ORDER BY item"), json("[[0], [100], [10]]"));
        QVERIFY(rig->get(VerifyAudit{}).ok);
    }

    void aDeclaredActionCannotBeCut()
    {
        const Action card = rig->propose("nuts", 1);
        QVERIFY(!isOpenTo(card, CardChoice::Exclude));
        VERIFY_ERROR(rig->send(EditAction{.id = card.id, .exclude = {{"stock", {{"item", "nuts"}}}}}),
                     ErrorCode::Invalid, "its checks cover the whole");
        QCOMPARE(rig->get(GetAction{card.id}).status, ActionStatus::Proposed);
    }

    void aSessionChangesNoMoreRowsThanItsBudget()
    {
        rig->configure({{"budget", {{"rows", 2}}}});
        rig->model().script({Turn::calls("propose_action", taking("bolts", 1))
                                 .andCalls("propose_action", taking("nuts", 1))
                                 .andCalls("propose_action", taking("screws", 1)),
                             Turn::says("Done.")});
        const Session session = rig->ask();
        const std::vector<ActionId> cards = session.pendingActions;
        QCOMPARE(rig->approve(cards.at(0)).status, ActionStatus::Executed);

        // One that is approved counts even before it has run.
        VERIFY_OK(rig->send(PauseSession{session.id}));
        QCOMPARE(rig->approve(cards.at(1)).phase, Phase::Held);
        VERIFY_ERROR(rig->send(ApproveAction{cards.at(2)}), ErrorCode::LimitExceeded, "budget of 2 changed rows");
        VERIFY_OK(rig->send(RejectAction{cards.at(1)}));
        VERIFY_OK(rig->send(ResumeSession{session.id}));
        VERIFY_OK(rig->send(SetBudget{session.id, {.rows = 1}}));
        VERIFY_ERROR(rig->send(ApproveAction{cards.at(2)}), ErrorCode::LimitExceeded, "budget of 1 changed row");

        VERIFY_OK(rig->send(SetBudget{session.id, {.rows = 2}}));
        QCOMPARE(rig->approve(cards.at(2)).status, ActionStatus::Executed);
        QCOMPARE(rig->rest(session.id).changedRows, 2);
        QCOMPARE(rig->shop().value("SELECT sum(quantity) FROM stock"), Json(118));
        VERIFY_ERROR(rig->send(SetBudget{session.id, {.rows = -1}}), ErrorCode::Invalid, "rows");
    }
};

BELAY_TEST(ReviewTest)
#include "review_test.moc"
