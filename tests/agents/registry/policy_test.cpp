#include "app/agents/steps/rate_limiter.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class PolicyTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    void setHandler(const QString& handler)
    {
        must(rig->send(SaveAgent{"scout", QString(R"({"handler_path_or_dict": %1})").arg(handler)}));
    }

    SessionId startScout() { return must(rig->send(StartSession{.prompt = "Go.", .agents = {"scout"}})).id; }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { QCOMPARE(std::exchange(rig, nullptr)->model().rejections(), QStringList()); }

    void callsStartInOrderAndACancelledOneCostsNothing()
    {
        using Place = std::optional<RateLimiter::Place>;
        RateLimiter limiter;
        const auto now = RateLimiter::Clock::now();
        QVERIFY(!RateLimiter::Place(limiter, "a", 600).tryToStart(now));
        QVERIFY(!RateLimiter::Place(limiter, "b", 600).tryToStart(now));
        Place second(std::in_place, limiter, "a", 600);
        Place third(std::in_place, limiter, "a", 600);
        QCOMPARE(second->tryToStart(now + 30ms), 70ms);
        QCOMPARE(third->tryToStart(now + 100ms), 100ms);
        second.reset();
        QVERIFY(!third->tryToStart(now + 100ms));
    }

    void theRateLimitSpansSessions()
    {
        setHandler(R"({"requests_per_minute": 600})");
        rig->model().respondWith([](const SeenRequest&) { return Turn::says("Done."); });
        const auto start = RateLimiter::Clock::now();
        const std::array sessions{startScout(), startScout(), startScout(), startScout(), startScout(), startScout()};
        for (const SessionId& id : sessions)
            QCOMPARE(rig->rest(id).answer, "Done.");
        QVERIFY(RateLimiter::Clock::now() - start >= 500ms);
    }

    void aWaitingCallHoldsUpNoOtherAgentAndCanBeStopped()
    {
        setHandler(R"({"requests_per_minute": 0.01})");
        rig->model().respondWith([](const SeenRequest&) { return Turn::says("Done."); });
        QCOMPARE(rig->rest(startScout()).answer, "Done.");
        const SessionId stopped = startScout();
        const SessionId waiting = startScout();
        for (int i = 0; i < 4; ++i)
            QCOMPARE(rig->ask().answer, "Done.");
        QCOMPARE(must(rig->send(StopSession{stopped})).status, SessionStatus::Stopped);
        QCOMPARE(rig->get(GetSession{waiting}).status, SessionStatus::Running);
        rig->stop();
        QCOMPARE(rig->model().requestCount(), 5);
    }

    void aFallbackAnswersVisiblyAndOnlyForThatCall()
    {
        setHandler(R"({"fallback_models": ["fake/model", "fake/second", "fake/third"]})");
        rig->model().script({Turn::fails(404), Turn::fails(401),
                             Turn::calls("run_sql", {{"sql", "SELECT 1"}}).withReasoning(), Turn::says("One.")});
        const Session session = rig->rest(startScout());
        QCOMPARE(session.answer, "One.");
        QStringList asked;
        for (const SeenRequest& request : rig->model().requests())
            asked << request.model;
        QCOMPARE(asked, QStringList({"model", "second", "third", "model"}));

        QStringList authors;
        QString notices;
        for (const Message& message : rig->transcript(session.id)) {
            if (message.role == MessageRole::Assistant)
                authors << message.model;
            else if (message.role == MessageRole::Notice)
                notices += message.text;
        }
        QCOMPARE(authors, QStringList({"fake/third", "fake/model"}));
        VERIFY_CONTAINS(notices, "Falling back from fake/model to fake/second.");
    }

    void theSessionFailsWhenEveryModelHas()
    {
        setHandler(R"({"fallback_models": ["fake/second"]})");
        rig->model().script({Turn::fails(404), Turn::fails(404)});
        const Session session = rig->rest(startScout());
        QCOMPARE(session.status, SessionStatus::Failed);
        VERIFY_CONTAINS(session.statusReason, "Before fake/second, these failed too: fake/model.");
    }
};

BELAY_TEST(PolicyTest)
#include "policy_test.moc"
