#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

/// Answers with each of `statuses` in turn, and then with 200.
struct ChatService
{
    ChatService()
    {
        if (!listener.listen(QHostAddress::LocalHost))
            abortTest(listener.errorString());
    }

    [[nodiscard]] Json config() const
    {
        return {
            {"name", "Shop <!channel> @all"},
            {"webhooks", {{"chat", {{"url", QString("http://127.0.0.1:%1/hook-secret").arg(listener.serverPort())}}}}}};
    }

    bool hears(qsizetype count)
    {
        return waitUntil([&] { return texts.size() >= count; });
    }

    void take(http::Exchange& exchange)
    {
        exchange.readBody([this, &exchange](const QByteArray& body) {
            const bool isAsSlackWants = exchange.request().header("content-type") == "application/json"
                && exchange.request().target == "/hook-secret";
            texts << (isAsSlackWants ? stringIn(must(parseJson(body)).at("text")) : "wrong request");
            exchange.respond(
                {statuses.isEmpty() ? 200 : statuses.takeFirst(), "text/plain", "ok", {{"Location", "/elsewhere"}}});
        });
    }

    QStringList texts;
    QList<int> statuses;
    http::Listener listener{[this](http::Exchange& exchange) { take(exchange); }, {}};
};

} // namespace

class WebhooksTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ChatService> m_chat;
    std::unique_ptr<ServedRig> m_rig;

private slots:
    void init()
    {
        m_chat = std::make_unique<ChatService>();
        m_rig = std::make_unique<ServedRig>();
        m_rig->configure(m_chat->config());
        m_rig->serve({.webhookTiming = {1ms, 1ms}});
    }

    void cleanup() { m_rig.reset(); }

    void aProposalIsToldWithoutItsData()
    {
        const Action action = m_rig->propose("bolts", 3);
        QVERIFY(m_chat->hears(1));
        QCOMPARE(m_chat->texts.first(),
                 QString::fromUtf8("Belay needs you in Shop &lt;!channel&gt; @\u200Ball.\n"
                                   "Approval needed: take (%1), proposed by ada, changes 1 row.")
                     .arg(action.id.text));
    }

    void itLinksToTheCardWithoutAToken()
    {
        m_rig->host().advertise(QUrl("http://127.0.0.1:8008/"));
        const Action first = m_rig->propose("bolts", 3);
        QVERIFY(m_chat->hears(1));
        QVERIFY(m_chat->texts.last().endsWith(" http://127.0.0.1:8008/inbox/" + first.id.text));

        m_rig->configure({{"public_url", "https://shop.test/belay"}});
        const Action second = m_rig->propose("nuts", 3);
        QVERIFY(m_chat->hears(2));
        QVERIFY(m_chat->texts.last().endsWith(" https://shop.test/belay/inbox/" + second.id.text));

        m_rig->configure({{"public_url", "https://shop.test/belay_0123/"}});
        QVERIFY(waitUntil([&] { return m_rig->get(GetWorkspace{}).overview.problem.contains("Leave the token out"); }));
    }

    void itNamesWhoAskedAndWhoEditedAndTellsOfADuplicate()
    {
        m_rig->model().script({Turn::calls("propose_action", taking("bolts", 3))});
        const ActionId card = m_rig->ask().pendingActions.at(0);
        QVERIFY(m_chat->hears(1));
        must(sendTo(*m_rig->host().connect({"sam", Role::Operator}), EditAction{card, {{"amount", 4}}}));
        QVERIFY(m_chat->hears(2));
        VERIFY_CONTAINS(m_chat->texts.last(), "requested by ada, proposed by ops, edited by sam, changes 1 row.");
        m_rig->propose("bolts", 4);
        QVERIFY(m_chat->hears(3));
        VERIFY_CONTAINS(m_chat->texts.last(), "It may be a duplicate.");
    }

    void onlyWhatNeedsAPersonIsTold()
    {
        m_rig->model().script({Turn::says("Fine.").held(), Turn::fails(400, "The prompt said bolts.")});
        const Session paused = must(m_rig->send(StartSession{"Wait."}));
        QVERIFY(waitUntil([&] { return m_rig->model().requestCount() == 1; }));
        must(m_rig->send(PauseSession{paused.id}));
        const Session failed = m_rig->ask();
        QVERIFY(m_chat->hears(1));
        QCOMPARE(m_chat->texts.last().section('\n', 1), QString("Session %1 failed.").arg(failed.id.text));

        m_rig->configure({{"limits", {{"model_calls", 1}}}});
        m_rig->model().script({Turn::calls("describe_ontology")});
        const Session looping = m_rig->ask();
        QVERIFY(m_chat->hears(2));
        QCOMPARE(m_chat->texts.last().section('\n', 1), QString("Session %1 paused itself.").arg(looping.id.text));

        const Action action = m_rig->propose("bolts", 3);
        QVERIFY(m_chat->hears(3));
        writeFile(m_rig->shopPath(), QByteArray(8192, 'x'));
        QCOMPARE(m_rig->approve(action.id).phase, Phase::Held);
        QVERIFY(m_chat->hears(4));
        VERIFY_CONTAINS(m_chat->texts.last(), QString("Held: take (%1)").arg(action.id.text));

        m_rig->model().script({Turn::calls("call_tower", {{"message", "How many bolts?"}, {"why", "blocked"}})});
        const Session asking = m_rig->ask();
        QVERIFY(m_chat->hears(5));
        QCOMPARE(m_chat->texts.last().section('\n', 1),
                 QString("Answer needed: ops asks a question in session %1.").arg(asking.id.text));
    }

    void aBurstIsOneMessageWithoutWhatIsAlreadyDecided()
    {
        m_rig->serve({.webhookTiming = {.gather = 10min}});
        const Action decided = m_rig->approve(m_rig->propose("bolts", 1).id);
        for (int amount = 1; amount <= 25; ++amount)
            m_rig->propose("nuts", amount);
        m_rig->server().shutDown();
        QVERIFY(m_chat->hears(1));
        QCOMPARE(m_chat->texts.first().count("Approval needed"), 10);
        QVERIFY(m_chat->texts.first().endsWith("And 15 more."));
        QVERIFY(!m_chat->texts.first().contains(decided.id.text));
    }

    void failuresAreRetriedAFewTimesAndRedirectsAreNotFollowed()
    {
        m_chat->statuses = {500, 429, 200, 503, 503, 503, 503, 307};
        QTest::ignoreMessage(QtWarningMsg, R"(A message to the webhook "chat" was not delivered: HTTP status 503.)");
        QTest::ignoreMessage(QtWarningMsg, R"(A message to the webhook "chat" was not delivered: HTTP status 307.)");
        qsizetype heard = 0;
        for (const int attempts : {3, 4, 1, 1}) {
            const Action action = m_rig->propose("nuts", static_cast<int>(heard) + 1);
            QVERIFY(m_chat->hears(heard += attempts));
            QCOMPARE(m_chat->texts.filter(action.id.text).size(), attempts);
        }
        QCOMPARE(m_chat->texts.size(), 9);
    }

    void whatHappenedAsTheEngineStartedIsTold()
    {
        m_rig->stopServing();
        m_rig->start();
        m_rig->propose("nuts", 1);
        m_rig->advanceClock(1h);
        const Action action = m_rig->propose("nuts", 2);
        const Server server(m_rig->host(), {.engineStart = currentTime() + 30min, .webhookTiming = {1ms}});
        QVERIFY(m_chat->hears(1));
        QCOMPARE(m_chat->texts.first().section('\n', 1),
                 QString("Approval needed: take (%1), proposed by ada, changes 1 row.").arg(action.id.text));
    }

    void aCommandTellsBeforeItExits()
    {
        m_rig->stopServing();
        const Exit exit = runBelay({"actions", "propose", "take", "--params", toText(taking("nuts", 1)["params"]), "-w",
                                    m_rig->folder(), "--json"});
        VERIFY_EXIT(exit, 0);
        QCOMPARE(m_chat->texts.size(), 1);
        VERIFY_CONTAINS(m_chat->texts.first(), stringIn(exit.json()["id"]));
    }
};

BELAY_TEST(WebhooksTest)
#include "webhooks_test.moc"
