#include "app/server/rest/routes.h"
#include "tests/support/serving/fake_slack.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;

class HooksTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;
    QByteArray m_token;

    [[nodiscard]] HttpReply post(const QByteArray& body, const QByteArray& key = {},
                                 const QByteArray& name = "ticket") const
    {
        QByteArrayList headers{"Authorization: Bearer " + m_token};
        if (!key.isEmpty())
            headers << "Idempotency-Key: " + key;
        return RawClient(m_rig->port()).ask(httpRequest("POST /automations/" + name + "/run", headers, body));
    }

    [[nodiscard]] std::size_t runs() const
    {
        return m_rig->call("GET /automations/ticket/runs").json()["sessions"].size();
    }

private slots:
    void init()
    {
        m_rig = std::make_unique<ServedRig>();
        m_rig->model().respondWith([](const SeenRequest& /*request*/) { return Turn::says("Tell <!channel> now."); });
        const Json hook = {{"hook", true}, {"prompt", "Handle it."}, {"max_per_hour", 3}};
        m_rig->configure({{"automations", {{"ticket", hook}, {"other", hook}}}});
        m_rig->serve({.webhookTiming = {Milliseconds(1), Milliseconds(1)}});
        m_token = stringIn(m_rig->call("POST /tokens", {{"name", "desk"}, {"automation", "ticket"}}).json()["token"])
                      .toUtf8();
    }

    void cleanup() { m_rig.reset(); }

    void anyBodyStartsARunAndARepeatedKeyStartsOne()
    {
        const HttpReply first = post("Not JSON: größe <b>", "7");
        QCOMPARE(first.status, 201);
        QCOMPARE(first.json()["firing"]["trigger"], Json("hook"));
        m_rig->rest({stringIn(first.json()["id"])});
        VERIFY_CONTAINS(m_rig->model().lastRequest().userTexts.join(' '), "Not JSON: größe <b>");
        VERIFY_CONTAINS(QString::fromUtf8(m_rig->call("GET /inbox").body), "Tell &lt;!channel&gt; now.");

        m_rig->serve();
        QCOMPARE(post("Not JSON: größe <b>", "7").json()["id"], first.json()["id"]);
        QCOMPARE(post("Another body", "7").status, 409);
        QCOMPARE(runs(), 1U);
        QCOMPARE(post("[1, 2]", "8").status, 201);
        QCOMPARE(runs(), 2U);
    }

    void itsTokenCanDoNothingElse()
    {
        QCOMPARE(post("{}", {}, "other").status, 403);
        QCOMPARE(post("{}", {}, "absent").status, 403);
        for (const Route& route : routes()) {
            if (route.permission && route.path != "/automations/{name}/run") {
                const QString line = route.method + ' ' + QString(route.path).remove('{').remove('}');
                QVERIFY2(m_rig->call(line, {}, m_token).status == 403, qPrintable(line));
            }
        }
        QCOMPARE(m_rig->call("POST /tokens", {{"name", "a"}, {"automation", "absent"}}).status, 404);
        QCOMPARE(m_rig->call("POST /tokens", {{"name", "a"}, {"automation", "ticket"}, {"role", "admin"}}).status, 400);
    }

    void aSenderIsToldWhyItIsRefused()
    {
        QCOMPARE(post(QByteArray(300'000, 'x')).status, 422);
        QCOMPARE(m_rig->call("POST /automations/ticket/pause").status, 200);
        VERIFY_CONTAINS(post("{}").message(), "is paused");
        QCOMPARE(m_rig->call("POST /automations/ticket/resume").status, 200);
        for (const int status : {201, 201, 201, 429})
            QCOMPARE(post("{}").status, status);
    }

    void aReportGoesToItsSlackChannel()
    {
        FakeSlack slack;
        m_rig->configure({{"slack", slack.config()}, {"automations", {{"ticket", {{"notify", "C0777"}}}}}});
        m_rig->serve();
        QCOMPARE(post("{}").status, 201);
        QVERIFY(waitUntil([&slack] { return !slack.messages.empty(); }));
        QCOMPARE(slack.messages[0]["channel"], Json("C0777"));
        QCOMPARE(slack.messages[0]["blocks"][1]["text"],
                 Json({{"type", "plain_text"}, {"text", "Tell <!channel> now."}, {"emoji", false}}));
    }

    void aReportGoesToItsWebhookAlone()
    {
        QStringList heard;
        http::Listener chat(
            [&heard](http::Exchange& exchange) {
                exchange.readBody([&heard, &exchange](const QByteArray& body) {
                    heard << exchange.request().target + ' ' + stringIn(must(parseJson(body))["text"]);
                    exchange.respond({});
                });
            },
            {});
        QVERIFY(chat.listen(QHostAddress::LocalHost));
        const auto webhook = [&chat](const char* path) -> Json {
            return {{"url", QString("http://127.0.0.1:%1/%2").arg(chat.serverPort()).arg(path)}};
        };
        m_rig->configure({{"name", "Shop"},
                          {"webhooks", {{"all", webhook("all")}, {"team", webhook("team")}}},
                          {"automations", {{"ticket", {{"notify", "team"}}}}}});
        QCOMPARE(post("{}").status, 201);
        QVERIFY(waitUntil([&heard] { return !heard.isEmpty(); }));
        QCOMPARE(heard, QStringList{"/team The automation ticket in Shop reports:\nTell &lt;!channel&gt; now."});
    }
};

BELAY_TEST(HooksTest)
#include "hooks_test.moc"
