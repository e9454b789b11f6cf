#include "tests/sources/service/shop.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

class ServiceExecutionTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ShopService> shop;
    std::unique_ptr<Rig> rig;

    Action ship(int amount) { return must(rig->send(ProposeAction{"ship", {{"item", "bolts"}, {"amount", amount}}})); }

private slots:
    void init()
    {
        shop = std::make_unique<ShopService>();
        rig = std::make_unique<Rig>();
        const Json source = {{"url", shop->url()}, {"token", ShopService::token}, {"edits", nullptr}};
        rig->configure({{"sources", {{"shop", source}}}, {"actions", nullptr}});
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void anAgentsProposalRunsOnceItIsApproved()
    {
        const Json call = {{"action", "ship"}, {"params", {{"item", "bolts"}, {"amount", 4}}}};
        rig->model().script({Turn::calls("propose_action", call), Turn::says("Shipped.")});
        const Session session = rig->ask();
        QCOMPARE(shop->bolts(), Json(10));
        const Action action = rig->approve(session.pendingActions.at(0));
        QCOMPARE(action.status, ActionStatus::Executed);
        QCOMPARE(shop->bolts(), Json(6));
        rig->rest(session.id);
        QCOMPARE(rig->model().lastRequest().results.back().json()["changes"][0]["after"], json(R"({"quantity": 6})"));
        VERIFY_ERROR(rig->send(UndoAction{action.id}), ErrorCode::Conflict, "cannot be undone");
    }

    void aChangeSinceThePreviewMakesItStale()
    {
        const Action action = ship(4);
        shop->database.run("UPDATE stock SET quantity = 7");
        const Action stale = rig->approve(action.id);
        QCOMPARE(stale.status, ActionStatus::Stale);
        VERIFY_CONTAINS(stale.note, "quantity is now 7, not 10");
        QCOMPARE(rig->approve(stale.replacedBy).status, ActionStatus::Executed);
        QCOMPARE(shop->bolts(), Json(3));
    }

    void aLostReplyMeansOneChange_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<int>("boltsMeanwhile");
        QTest::newRow("hang up") << "hang up" << 6;
        QTest::newRow("half") << "half" << 6;
        QTest::newRow("silence") << "silence" << 6;
        QTest::newRow("gateway") << "502 Bad gateway" << 10;
        QTest::newRow("nonsense") << "200 {}" << 10;
    }

    void aLostReplyMeansOneChange()
    {
        QFETCH(QString, fault);
        QFETCH(int, boltsMeanwhile);
        if (fault == "silence")
            rig->configure({{"limits", {{"query_seconds", 3}}}});
        const Action action = ship(4);
        shop->spoil("execute", fault);
        QCOMPARE(rig->approve(action.id).phase, Phase::Held);
        QCOMPARE(shop->bolts(), Json(boltsMeanwhile));
        VERIFY_ERROR(rig->send(RejectAction{action.id}), ErrorCode::Conflict, "executing");

        QCOMPARE(rig->approve(action.id).status, ActionStatus::Executed);
        QCOMPARE(shop->bolts(), Json(6));
        QCOMPARE(shop->timesCalled("execute"), Json(2));
        QCOMPARE(rig->trail(action.id), QStringList({"proposed", "approved", "held", "executed"}));
    }

    void theReceiptSettlesAnActionWhoseSourceWasRedefined()
    {
        const Action action = ship(4);
        shop->spoil("execute", "hang up");
        QCOMPARE(rig->approve(action.id).phase, Phase::Held);
        rig->configure({{"sources", {{"shop", {{"hide", Json::array()}}}}}});
        QCOMPARE(rig->approve(action.id).status, ActionStatus::Executed);
        QCOMPARE(shop->timesCalled("execute"), Json(1));
        QCOMPARE(shop->timesCalled("receipt"), Json(1));
    }

    void withoutReceiptsALostReplyIsUnknown()
    {
        rig->configure({{"sources", {{"shop", {{"receipts", false}}}}}});
        const Action action = ship(4);
        shop->spoil("execute", "hang up");
        QCOMPARE(rig->approve(action.id).status, ActionStatus::Unknown);
        QCOMPARE(shop->timesCalled("execute"), Json(1));
    }

    void theServicesWordsAreOnTheCardButNotInTheAudit()
    {
        for (const bool receipts : {false, true}) {
            rig->configure({{"sources", {{"shop", {{"receipts", receipts}}}}}});
            const Action action = ship(receipts ? 1 : 2);
            shop->spoil("execute", R"(500 {"error": {"message": "No room for Ada Lovelace."}})");
            VERIFY_CONTAINS(rig->approve(action.id).note, "Lovelace");
            QCOMPARE(rig->trail(action.id).back(), receipts ? "held" : "unknown");
        }
        const QString audit = toText(encode(rig->get(ListEvents{}).items));
        VERIFY_CONTAINS(audit, "HTTP 500");
        QVERIFY(!audit.contains("Lovelace"));
    }

    void aRefusalFailsItAndAnOutageOnlyHoldsIt()
    {
        shop->spoil("execute", R"(422 {"error": {"code": "refused", "message": "The dock is closed."}})");
        const Action failed = rig->approve(ship(4).id);
        QCOMPARE(failed.status, ActionStatus::Failed);
        QCOMPARE(failed.note, "The dock is closed.");

        const Action action = ship(4);
        shop->stop();
        VERIFY_CONTAINS(rig->approve(action.id).note, "cannot be reached");
        VERIFY_OK(rig->send(RejectAction{action.id}));
        QCOMPARE(shop->bolts(), Json(10));
    }
};

BELAY_TEST(ServiceExecutionTest)
#include "execution_test.moc"
