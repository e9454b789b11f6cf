#include "tests/support/rig/rig.h"

#include <QFile>

#include <set>

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class ApprovalTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    /// An agent that waits on one card, and answers once that is decided.
    Session agentTaking(const char* item, int amount)
    {
        rig->model().script({Turn::calls("propose_action", taking(item, amount)), Turn::says("Noted.")});
        return rig->ask();
    }

    Json toldToModel(const SessionId& id)
    {
        rig->rest(id);
        return rig->model().lastRequest().results.back().json();
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { QCOMPARE(std::exchange(rig, nullptr)->model().rejections(), QStringList()); }

    void anApprovedChangeRunsAndTheAgentLearnsOfIt()
    {
        const QByteArray untouched = readFile(rig->shopPath());
        const Session session = agentTaking("bolts", 5);
        QCOMPARE(session.status, SessionStatus::Running);
        QCOMPARE(readFile(rig->shopPath()), untouched);
        QCOMPARE(rig->get(GetWorkspace{}).overview.pendingActions, 1);

        const Action action = rig->approve(session.pendingActions.at(0));
        QCOMPARE(action.status, ActionStatus::Executed);
        QCOMPARE(action.decidedBy(), "ada");
        QCOMPARE(rig->quantityOf("bolts"), 5);
        QCOMPARE(rig->trail(action.id), QStringList({"proposed", "approved", "executed"}));
        QCOMPARE(toldToModel(session.id)["changes"][0]["after"], json(R"({"quantity": 5})"));
        QCOMPARE(rig->rest(session.id).answer, "Noted.");
        QCOMPARE(rig->get(GetWorkspace{}).overview.pendingActions, 0);
        QVERIFY(rig->get(VerifyAudit{}).ok);
    }

    void threeCardsOfOneTurnAreDecidedInAnyOrder()
    {
        rig->model().script({Turn::calls("run_sql", {{"sql", "SELECT count(*) FROM stock"}})
                                 .andCalls("propose_action", taking("bolts", 1))
                                 .andCalls("propose_action", taking("nuts", 2))
                                 .andCalls("propose_action", taking("screws", 3)),
                             Turn::says("Two of three.")});
        const Session session = rig->ask();
        const std::vector<ActionId> cards = session.pendingActions;
        QCOMPARE(std::set(cards.begin(), cards.end()).size(), 3U);

        rig->approve(cards[2]);
        VERIFY_OK(rig->send(RejectAction{cards[1], "Keep the nuts."}));
        QCOMPARE(rig->model().requestCount(), 1);
        rig->approve(cards[0]);
        QCOMPARE(rig->rest(session.id).status, SessionStatus::Completed);

        QCOMPARE(rig->shop().rows("SELECT quantity FROM stock ORDER BY item"), json("[[9], [100], [7]]"));
        const std::vector<SeenResult> results = rig->model().lastRequest().results;
        QCOMPARE(results.size(), 4U);
        for (std::size_t i = 1; i < results.size(); ++i) {
            QCOMPARE(results[i].json()["params"], results[i].arguments["params"]);
            QCOMPARE(results[i].json()["status"], Json(i == 2 ? "rejected" : "executed"));
        }
        QCOMPARE(results[2].json()["note"], Json("Keep the nuts."));
        QCOMPARE(rig->get(ListEvents{.text = "run_sql"}).items.size(), 1U);
    }

    void ofTwoApprovalsAtOnceOneWins()
    {
        const ActionId id = rig->propose("bolts", 5).id;
        const auto other = rig->host().connect({"bo", Role::Operator});
        std::vector<Result<Action>> replies;
        for (Connection* connection : {&rig->connection(), other.get()})
            connection->send(ApproveAction{id}, this,
                             [&replies](const Result<Action>& reply) { replies.push_back(reply); });
        QVERIFY(
            waitUntil([&] { return replies.size() == 2 && rig->get(GetAction{id}).status == ActionStatus::Executed; }));

        std::ranges::sort(replies, {}, &Result<Action>::ok);
        VERIFY_ERROR(replies[0], ErrorCode::Conflict, "decided by ada");
        VERIFY_OK(replies[1]);
        QCOMPARE(rig->quantityOf("bolts"), 5);
    }

    void aChangedValueMakesItStaleAndBringsAFreshCard()
    {
        const Session session = agentTaking("bolts", 2);
        rig->shop().run("UPDATE stock SET quantity = 3 WHERE item = 'bolts'");
        const Action stale = rig->approve(session.pendingActions.at(0));
        QCOMPARE(stale.status, ActionStatus::Stale);
        QCOMPARE(rig->quantityOf("bolts"), 3);
        QCOMPARE(rig->rest(session.id).pendingActions, std::vector{stale.replacedBy});
        QCOMPARE(rig->get(ListChanges{stale.replacedBy}).items.at(0).before["quantity"], Json(3));

        rig->shop().run("UPDATE stock SET note = 'counted', quantity = 1 WHERE item = 'nuts'");
        QCOMPARE(rig->approve(stale.replacedBy).status, ActionStatus::Executed);
        QCOMPARE(rig->quantityOf("bolts"), 1);
        QCOMPARE(toldToModel(session.id)["status"], Json("executed"));
    }

    void twoCardsCannotOverdrawTogether()
    {
        const Action first = rig->propose("bolts", 7);
        const Session session = agentTaking("bolts", 6);
        rig->approve(first.id);
        const Action second = rig->approve(session.pendingActions.at(0));
        QCOMPARE(second.status, ActionStatus::Stale);
        VERIFY_CONTAINS(second.note, "Enough in stock");
        QVERIFY(second.replacedBy.isEmpty());
        QCOMPARE(rig->quantityOf("bolts"), 3);
        QCOMPARE(toldToModel(session.id)["status"], Json("stale"));
    }

    void anEditIsANewProposalAndTheModelIsTold()
    {
        const Session session = agentTaking("nuts", 100);
        const ActionId original = session.pendingActions.at(0);
        VERIFY_ERROR(rig->send(EditAction{original, {{"amount", 101}}}), ErrorCode::Invalid, "100");
        QCOMPARE(rig->get(GetAction{original}).status, ActionStatus::Proposed);

        const Action edited = must(rig->send(EditAction{original, {{"amount", 40}}}));
        QCOMPARE(rig->get(GetAction{original}).replacedBy, edited.id);
        VERIFY_ERROR(rig->send(ApproveAction{original}), ErrorCode::Conflict, edited.id.text);
        rig->approve(edited.id);
        QCOMPARE(rig->quantityOf("nuts"), 60);
        const Json told = toldToModel(session.id);
        QCOMPARE(told["edited"], Json(true));
        QCOMPARE(told["params"]["amount"], Json(40));
        QCOMPARE(rig->trail(original), QStringList({"proposed", "edited"}));
        QCOMPARE(rig->get(GetAction{original}).params["amount"], Json(100));
        QCOMPARE(rig->get(GetAction{edited.id}).params["amount"], Json(40));
    }

    void aRejectedProposalMakesNoSecondCard()
    {
        const Turn again = Turn::calls("propose_action", taking("bolts", 5));
        rig->model().script({again, again, again});
        const Session session = rig->ask();
        VERIFY_OK(rig->send(RejectAction{session.pendingActions.at(0), "Too many."}));

        const Session paused = rig->rest(session.id);
        QCOMPARE(paused.status, SessionStatus::Paused);
        VERIFY_CONTAINS(paused.statusReason, "rejected");
        VERIFY_CONTAINS(rig->model().lastRequest().results.back().text, "Too many.");
        QCOMPARE(rig->model().requestCount(), 3);
        QCOMPARE(rig->get(ListActions{}).items.size(), 1U);
    }

    void aPersonMayAskForWhatTheyRejected()
    {
        const Session session = agentTaking("bolts", 5);
        VERIFY_OK(rig->send(RejectAction{session.pendingActions.at(0)}));
        rig->rest(session.id);
        rig->model().script({Turn::calls("propose_action", taking("bolts", 5))});
        VERIFY_OK(rig->send(SendMessage{session.id, "Do it after all."}));
        QCOMPARE(rig->rest(session.id).pendingActions.size(), 1U);
    }

    void aCardWhoseActionChangesIsWithdrawn_data()
    {
        QTest::addColumn<QByteArray>("patch");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<bool>("restart");
        for (const bool restart : {false, true}) {
            QTest::addRow("removed %d", restart)
                << QByteArray(R"({"actions": {"take": null}})") << "removed" << restart;
            QTest::addRow("redefined %d", restart)
                << QByteArray(R"({"actions": {"take": {"checks": []}}})") << "redefined" << restart;
        }
    }

    void aCardWhoseActionChangesIsWithdrawn()
    {
        QFETCH(QByteArray, patch);
        QFETCH(QString, cause);
        QFETCH(bool, restart);
        const Session session = agentTaking("bolts", 5);
        if (restart)
            rig->stop();
        rig->configure(json(patch.constData()));
        if (restart)
            rig->start();
        VERIFY_ERROR(rig->send(ApproveAction{session.pendingActions.at(0)}), ErrorCode::Conflict, cause);
        QCOMPARE(toldToModel(session.id)["status"], Json("withdrawn"));
        QCOMPARE(rig->quantityOf("bolts"), 10);
    }

    void aBrokenConfigurationBlocksApprovalAndLosesNothing()
    {
        const ActionId id = rig->propose("bolts", 5).id;
        rig->configure({{"sauces", 1}});
        VERIFY_ERROR(rig->send(ApproveAction{id}), ErrorCode::Configuration, "sauces");
        VERIFY_CONTAINS(rig->get(GetWorkspace{}).overview.problem, "sauces");
        rig->configure({{"sauces", nullptr}});
        QCOMPARE(rig->approve(id).status, ActionStatus::Executed);
    }

    void aCardStillWorksAfterEightHours()
    {
        const Session session = agentTaking("bolts", 5);
        rig->advanceClock(8h);
        QCOMPARE(rig->get(GetSession{session.id}).usage.modelCalls, 1);
        QCOMPARE(rig->model().requestCount(), 1);
        QCOMPARE(rig->approve(session.pendingActions.at(0)).status, ActionStatus::Executed);
    }

    void anExpiredCardCannotBeApproved()
    {
        const Session session = agentTaking("bolts", 5);
        rig->advanceClock(24h);
        VERIFY_ERROR(rig->send(ApproveAction{session.pendingActions.at(0)}), ErrorCode::Conflict, "expired");
        QCOMPARE(toldToModel(session.id)["status"], Json("expired"));
        QCOMPARE(rig->quantityOf("bolts"), 10);
    }

    void aCardExpiresWithoutBeingLookedAt()
    {
        rig->configure({{"limits", {{"proposal_hours", 0.0003}}}});
        bool expired = false;
        const QObject context;
        connect(&rig->connection(), &Connection::updated, &context, [&expired](const Update& update) {
            expired = expired || (!update.actions.empty() && update.actions[0].status == ActionStatus::Expired);
        });
        rig->propose("bolts", 5);
        QVERIFY(waitUntil([&expired] { return expired; }));
    }

    void aMissingDatabaseHoldsTheApproval()
    {
        const ActionId kept = rig->propose("bolts", 5).id;
        const ActionId calledOff = rig->propose("nuts", 5).id;
        QVERIFY(QFile::rename(rig->shopPath(), rig->shopPath() + ".away"));
        for (const ActionId& id : {kept, calledOff}) {
            const Action held = rig->approve(id);
            QCOMPARE(held.phase, Phase::Held);
            VERIFY_CONTAINS(held.note, "shop.db");
        }
        QVERIFY(waitUntil([&] { return rig->send(RejectAction{calledOff}).ok(); }));

        QVERIFY(QFile::rename(rig->shopPath() + ".away", rig->shopPath()));
        rig->advanceClock(2min);
        QVERIFY(waitUntil([&] { return rig->get(GetAction{kept}).status == ActionStatus::Executed; }));
        QCOMPARE(rig->trail(kept), QStringList({"proposed", "approved", "held", "executed"}));
        QCOMPARE(rig->quantityOf("bolts"), 5);
        QCOMPARE(rig->quantityOf("nuts"), 100);
    }

    void hiddenColumnsReachOnlyOperators()
    {
        const Json deletion{{"sql", "DELETE FROM stock WHERE item = 'nuts'"}};
        const auto robot = rig->host().connect({"robot", Role::Agent});
        const Action first = must(sendTo(*robot, ProposeAction{"edit_rows", deletion}));
        must(rig->send(RejectAction{first.id}));
        const Action second = must(sendTo(*robot, ProposeAction{"edit_rows", deletion}));
        QVERIFY2(first.digest != second.digest, "A digest that can be recomputed confirms guesses.");
        QCOMPARE(rig->get(ListChanges{first.id}).items.at(0).before["cost"], Json(770022));
        QVERIFY(!toText(must(fetchAndWait(*robot, ListChanges{first.id}))).contains("cost"));

        rig->model().script({Turn::calls("propose_action", {{"action", "edit_rows"}, {"params", deletion}})});
        const Session session = rig->ask();
        const ActionId id = session.pendingActions.at(0);
        rig->model().script(
            {Turn::calls("get_action", {{"id", id.text}}).andCalls("get_action", {{"id", first.id.text}}),
             Turn::says("Gone.")});
        rig->approve(id);
        rig->rest(session.id);
        const SeenRequest seen = rig->model().lastRequest();
        QCOMPARE(seen.results.at(1).json()["changes"][0]["before"]["quantity"], Json(100));
        VERIFY_CONTAINS(seen.results.at(2).text, "There is no action");
        QVERIFY(!toText(seen.body).contains("770022"));
    }
};

BELAY_TEST(ApprovalTest)
#include "approval_test.moc"
