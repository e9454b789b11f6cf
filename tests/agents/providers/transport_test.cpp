#include "tests/support/models/conversation.h"
#include "tests/support/testing.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QTcpSocket>

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class TransportTest : public QObject
{
    Q_OBJECT

    static Conversation withKey(ProviderConfig provider, const QString& key)
    {
        QProcessEnvironment environment;
        environment.insert("FAKE_KEY", key);
        provider.apiKeyEnv = "FAKE_KEY";
        return Conversation(provider, environment);
    }

private slots:
    void init() { QTest::failOnWarning(QRegularExpression(".")); }

    void passingFailuresAreRetriedVisibly_data() { addApiRows(); }
    void passingFailuresAreRetriedVisibly()
    {
        FakeModelServer server(currentApi());
        server.script({Turn::says("Void").withStreamError(), Turn::calls("run_sql").brokenOff(), Turn::fails(429),
                       Turn::fails(529), Turn::says("Whole.")});
        Conversation chat(server.provider());
        chat.provider.retries = 4;
        const ModelReply reply = must(chat.next());
        QCOMPARE(chat.streamed, "Whole.");
        QVERIFY(reply.toolCalls.empty());
        QCOMPARE(reply.usage.modelCalls, 1);
        QCOMPARE(chat.notices.size(), 4);
        VERIFY_CONTAINS(chat.notices[0], "Overloaded");
        VERIFY_CONTAINS(chat.notices[1], "broke off");
        VERIFY_CONTAINS(chat.notices[2], "HTTP 429: Scripted failure.). Retry 3 of 4");
    }

    void ollamaIsSentNothingThatItWouldCut()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.script({Turn::says("Read.")});
        Conversation chat(server.provider());
        chat.provider.name = "ollama";
        chat.request.system = QString("A rule. ").repeated(4'000);
        VERIFY_ERROR(chat.next(), ErrorCode::Configuration, "OLLAMA_CONTEXT_LENGTH");
        QCOMPARE(server.requestCount(), 0);
        chat.provider.contextTokens = 32'768;
        VERIFY_OK(chat.next());
    }

    void retriesAreBounded()
    {
        FakeModelServer server;
        server.respondWith([](const SeenRequest&) { return Turn::fails(503); });
        VERIFY_ERROR(Conversation(server.provider()).next(), ErrorCode::Unavailable, "4 attempts");
        QCOMPARE(server.requestCount(), 4);
    }

    void theServersWaitIsKept()
    {
        FakeModelServer server;
        server.script({Turn::fails(429).withHeader("retry-after", "1"), Turn::says("Now.")});
        Conversation chat(server.provider());
        QElapsedTimer clock;
        clock.start();
        VERIFY_OK(chat.next());
        QVERIFY(clock.elapsed() >= 1000);
        VERIFY_CONTAINS(chat.notices.value(0), "in 1 s");
    }

    void lastingFailuresSayWhatToDo()
    {
        const std::vector<std::pair<Turn, QString>> cases{
            {Turn::fails(404), "no model \"model\""},
            {Turn::fails(401), "api_key_env"},
            {Turn::fails(401, "Who?").withHeader("www-authenticate", "Basic realm=\"x\""), "api_key_env"},
            {Turn::fails(403), "may use"},
            {Turn::fails(402), "Add credit"},
            {Turn::fails(400, "No tools."), "No tools."},
            {Turn::fails(500).withHeader("x-should-retry", "false"), "HTTP 500"},
            {Turn::fails(429).withHeader("retry-after", "86400"), "a wait of 24 h"},
            {Turn::sends(R"({"error": {"code": "insufficient_quota", "message": "Over."}})", 429), "Add credit"},
            {Turn::sends("<!doctype html><title>Sign in</title>", 200, "text/html"), "a web page"}};
        for (const auto& [turn, expected] : cases) {
            FakeModelServer server;
            server.script({turn});
            const Result<ModelReply> reply = Conversation(server.provider()).next();
            QVERIFY(!reply);
            VERIFY_CONTAINS(reply.error().message, expected);
            QCOMPARE(server.requestCount(), 1);
        }
    }

    void aSilentStreamIsGivenUp()
    {
        FakeModelServer server;
        server.respondWith([](const SeenRequest&) { return Turn::says("Then nothing").held(); });
        Conversation chat(server.provider());
        chat.provider.silenceLimit = 200ms;
        chat.provider.retries = 1;
        VERIFY_ERROR(chat.next(), ErrorCode::Unavailable, "sent nothing for 0.2 s");
        QCOMPARE(chat.notices.size(), 1);
        QVERIFY(waitUntil([&] { return server.openStreams() == 0; }));
    }

    void aRequestIsNeverSentTwiceUnseen()
    {
        FakeModelServer server;
        server.respondWith([](const SeenRequest&) { return Turn::hangsUp(); });
        Conversation chat(server.provider());
        chat.provider.retries = 0;
        VERIFY_ERROR(chat.next(), ErrorCode::Unavailable, "broke off");
        QCOMPARE(server.requestCount(), 1);
    }

    void noRedirectIsFollowed()
    {
        FakeModelServer server;
        const FakeModelServer elsewhere;
        for (const int status : {301, 302, 307, 308}) {
            server.script({Turn::fails(status).withHeader("location", elsewhere.baseUrl().toUtf8() + "/messages")});
            VERIFY_ERROR(withKey(server.provider(), "sk-secret").next(), ErrorCode::Model, "redirect");
        }
        QCOMPARE(elsewhere.requestCount(), 0);
    }

    void anUnreachableHostIsNamedWithoutItsCredentials()
    {
        QTcpSocket reserved; // Bound but not listening, so that nothing else can have the port.
        QVERIFY(reserved.bind(QHostAddress::LocalHost));
        const QString host = "127.0.0.1:" + QString::number(reserved.localPort());
        Conversation chat({.name = "local", .baseUrl = "http://ada:hunter2@" + host + "?key=hunter3", .retries = 0});
        const Result<ModelReply> reply = chat.next();
        VERIFY_ERROR(reply, ErrorCode::Unavailable, "cannot be reached at http://" + host + "/v1/chat/completions");
        QVERIFY(!reply.error().message.contains("hunter"));
    }

    void keysAreSentButNeverShown_data() { addApiRows(); }
    void keysAreSentButNeverShown()
    {
        FakeModelServer server(currentApi());
        server.requireKey("sk-right");
        VERIFY_ERROR(withKey(server.provider(), " ").next(), ErrorCode::Configuration, "FAKE_KEY");
        VERIFY_ERROR(withKey(server.provider(), "sk\r\nX-A: b").next(), ErrorCode::Configuration, "line break");
        QCOMPARE(server.requestCount(), 0);

        const Result<ModelReply> refused = withKey(server.provider(), "sk-wrong").next();
        VERIFY_ERROR(refused, ErrorCode::Model, "provided: ***). Put a valid key in the environment variable FAKE_KEY");

        server.script({Turn::fails(500, QString(394, 'x') + "sk-right"), Turn::says("Welcome.")});
        Conversation chat = withKey(server.provider(), "sk-right\r\n");
        VERIFY_OK(chat.next());
        VERIFY_CONTAINS(chat.notices.value(0), "x***");
    }

    void fortyStreamsAreOpenAtOnce()
    {
        FakeModelServer server;
        server.respondWith([](const SeenRequest&) { return Turn::says("Held.").held(); });
        Conversation chat(server.provider());
        QObject owner;
        int answered = 0;
        for (int round = 1; round <= 2; ++round) {
            for (int i = 0; i < 40; ++i) {
                connect(chat.client.start(chat.provider, chat.request, &owner), &ModelCall::finished, &owner,
                        [&](const Result<ModelReply>& reply) { answered += reply && reply->text == "Held." ? 1 : 0; });
            }
            QVERIFY(waitUntil([&] { return server.requestCount() == 40 * round && server.openStreams() == 40; }));
            server.release();
            QVERIFY(waitUntil([&] { return answered == 40 * round; }));
        }
    }

    void deletingACallAbortsIt()
    {
        FakeModelServer server;
        server.script({Turn::says("A long answer that is under way").held(), Turn::fails(500), Turn::says("Next.")});
        Conversation chat(server.provider());
        delete chat.client.start(chat.provider, chat.request, nullptr);

        for (const auto signal : {&ModelCall::textArrived, &ModelCall::retrying}) {
            const QPointer<ModelCall> call = chat.client.start(chat.provider, chat.request, nullptr);
            connect(call, signal, this, [call] { delete call; });
            QVERIFY(waitUntil([&] { return !call && server.openStreams() == 0; }));
        }
        QCOMPARE(must(chat.next()).text, "Next.");
        QCOMPARE(server.requestCount(), 3);
    }

    void aLargeRequestArrivesWhole()
    {
        FakeModelServer server;
        server.script({Turn::says("Read.")});
        Conversation chat(server.provider());
        chat.say(QString(3'000'000, 'x'));
        VERIFY_OK(chat.next());
        QCOMPARE(server.lastRequest().userTexts.last().size(), 3'000'000);
    }

    void anOversizedReplyIsRefused()
    {
        FakeModelServer server;
        server.script({Turn::sends("data: " + QByteArray(33 * qsizetype(1024 * 1024), 'x')).held()});
        VERIFY_ERROR(Conversation(server.provider()).next(), ErrorCode::LimitExceeded, "16 MiB");
        QCOMPARE(server.requestCount(), 1);
    }
};

BELAY_TEST(TransportTest)
#include "transport_test.moc"
