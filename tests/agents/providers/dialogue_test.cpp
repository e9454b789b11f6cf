#include "tests/support/models/conversation.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

/// What holds for every API, over real sockets.
class DialogueTest : public QObject
{
    Q_OBJECT

private slots:
    void textCallsAndUsageArrive_data() { addApiRows(); }
    void textCallsAndUsageArrive()
    {
        const QString text = "Größe 水 🚰\r\n\"data: [DONE]\"";
        const Json arguments = json(R"({"sql": "SELECT '水\n'", "id": 9223372036854775807})");
        FakeModelServer server(currentApi());
        server.script({Turn::says(text).andCalls("run_sql", arguments).andCalls("run_sql"), Turn::says("Done.")});
        Conversation chat(server.provider());
        chat.request.model = "fake/vendor/model:8b";

        const ModelReply reply = must(chat.next("3 rows"));
        QCOMPARE(reply.text, text);
        QCOMPARE(chat.streamed, text);
        QCOMPARE(reply.notice, "");
        QCOMPARE(reply.toolCalls.size(), 2U);
        QCOMPARE(reply.toolCalls[0].arguments, arguments);
        QCOMPARE(reply.toolCalls[1].arguments, Json::object());
        QCOMPARE(reply.toolCalls[0].problem + reply.toolCalls[1].problem, "");
        QCOMPARE(reply.usage.inputTokens, fakeInputTokens);
        QCOMPARE(reply.usage.cacheReadTokens, fakeCacheReadTokens);
        QCOMPARE(reply.usage.outputTokens, fakeOutputTokens);
        QCOMPARE(reply.usage.modelCalls, 1);
        QCOMPARE(reply.usage.uncountedCalls, 0);

        QCOMPARE(must(chat.next()).text, "Done.");
        const SeenRequest seen = server.lastRequest();
        QCOMPARE(seen.model, "vendor/model:8b");
        QCOMPARE(seen.system, chat.request.system);
        QCOMPARE(seen.tools, QStringList{"run_sql"});
        QCOMPARE(seen.results.at(0).arguments, arguments);
        QCOMPARE(seen.results.at(1).text, "3 rows");
    }

    void missingUsageIsUnknown_data() { addApiRows(); }
    void missingUsageIsUnknown()
    {
        FakeModelServer server(currentApi());
        server.script({Turn::says("Hello.").withoutUsage()});
        const Usage usage = must(Conversation(server.provider()).next()).usage;
        QCOMPARE(usage.uncountedCalls, 1);
        QCOMPARE(usage.modelCalls, 1);
    }

    void brokenCallsAreAnsweredButNeverRun_data() { addApiRows(); }
    void brokenCallsAreAnsweredButNeverRun()
    {
        FakeModelServer server(currentApi());
        const std::string deep = "{\"a\":" + std::string(100'000, '[') + std::string(100'000, ']') + '}';
        server.script({Turn::calls("run_sql", QByteArray(R"({"sql": "DELETE FROM orders"})").chopped(5).toStdString())
                           .andCalls("run_sql", "[1]")
                           .andCalls("run_sql", deep)
                           .andCalls("")
                           .andCalls("run_sql")
                           .withReasoning(),
                       Turn::says("Sorry.")});
        Conversation chat(server.provider());
        const std::vector<ToolCall> calls = must(chat.next()).toolCalls;
        QCOMPARE(calls.size(), 5U);
        for (int i = 0; i < 4; ++i) {
            VERIFY_CONTAINS(calls[i].problem, "not run");
            QCOMPARE(calls[i].arguments, Json::object());
        }
        QCOMPARE(calls[4].problem, "");
        VERIFY_OK(chat.next());
        QVERIFY(server.lastRequest().results.at(0).isError);
        QCOMPARE(server.lastRequest().signaturesReturned, 1);
        QCOMPARE(server.rejections(), QStringList());
    }

    void aReplyThatWasCutOffRunsNothing_data() { addApiRows(); }
    void aReplyThatWasCutOffRunsNothing()
    {
        FakeModelServer server(currentApi());
        server.script({Turn::calls("run_sql", {{"sql", "SELECT 1"}}).cutOff(), Turn().withReasoning().cutOff(),
                       Turn::says(" \n"), Turn::says("Here.")});
        Conversation chat(server.provider());
        const ModelReply reply = must(chat.next());
        VERIFY_CONTAINS(reply.toolCalls.at(0).problem, "cut off");
        VERIFY_CONTAINS(reply.notice, "max_output_tokens");
        VERIFY_CONTAINS(must(chat.next()).notice, "cut off");
        chat.say("Well?");
        VERIFY_CONTAINS(must(chat.next()).notice, "empty");
        chat.say("Hello?");
        QCOMPARE(must(chat.next()).text, "Here.");
    }

    void reasoningReturnsToItsProviderOnly_data() { addApiRows(); }
    void reasoningReturnsToItsProviderOnly()
    {
        FakeModelServer server(currentApi());
        server.respondWith(
            [](const SeenRequest&) { return Turn::says("Looking.").andCalls("run_sql").withReasoning(); });
        Conversation first(server.provider());
        VERIFY_OK(first.next());
        first.say("Only in the north.");
        VERIFY_OK(first.next());

        Conversation restarted(server.provider());
        restarted.request = first.request;
        VERIFY_OK(restarted.next());
        QCOMPARE(server.lastRequest().signaturesReturned, 2);

        restarted.request.model = "other/model";
        VERIFY_OK(restarted.next());
        QCOMPARE(server.lastRequest().signaturesReturned, 0);
        QCOMPARE(server.rejections(), QStringList());
    }

    void thinkingIsNotSentAfterAnotherPrefix()
    {
        FakeModelServer server(ModelApi::Anthropic);
        server.respondWith([](const SeenRequest&) { return Turn::calls("run_sql").withReasoning(); });
        Conversation chat(server.provider());
        const std::vector<std::function<void()>> changes{[&] { chat.request.system += " Be brief."; },
                                                         [&] { chat.request.tools.push_back({"count"}); },
                                                         [&] { chat.request.messages.front().text = "What is high?"; }};
        VERIFY_OK(chat.next());
        for (const auto& change : changes) {
            change();
            VERIFY_OK(chat.next());
            QCOMPARE(server.lastRequest().signaturesReturned, 0);
            VERIFY_OK(chat.next());
            QCOMPARE(server.lastRequest().signaturesReturned, 1);
        }
        QCOMPARE(server.rejections(), QStringList());
    }

    void refusedReasoningIsGivenUp_data() { addApiRows(); }
    void refusedReasoningIsGivenUp()
    {
        FakeModelServer server(currentApi());
        server.respondWith([](const SeenRequest&) { return Turn::calls("run_sql").withReasoning(); });
        Conversation chat(server.provider());
        VERIFY_OK(chat.next());
        Json& stored = chat.request.messages[1].providerData;
        stored = must(parseJson(toBytes(stored).replace("sig+/", "old+/")));

        VERIFY_OK(chat.next());
        VERIFY_CONTAINS(chat.notices.value(0), "without the model's earlier reasoning");
        VERIFY_OK(chat.next());
        QCOMPARE(server.rejections().size(), 1);
    }

    void anyHistoryMakesAValidRequest_data() { addApiRows(); }
    void anyHistoryMakesAValidRequest()
    {
        const QString oddName = "files.read/größe " + QString(80, 'x');
        FakeModelServer server(currentApi());
        server.respondWith([](const SeenRequest& seen) { return Turn::calls(seen.tools.last()); });
        Conversation chat(server.provider());
        chat.request.system = " ";
        chat.request.tools.push_back({oddName});
        auto& messages = chat.request.messages;
        chat.say("");
        for (const QString& id : QStringList{"functions.read:0", "1", "1", "", QString(200, 'i')}) {
            messages.push_back({.role = MessageRole::Assistant,
                                .text = " ",
                                .toolCalls = {{id, oddName}},
                                .model = "mock",
                                .providerData = json(R"({"anthropic": 1, "openai-responses": [2]})")});
            messages.push_back({.role = MessageRole::Tool, .callId = id});
        }
        chat.say("Stop.");
        messages.push_back({.role = MessageRole::Assistant});
        chat.say("Go on.");
        messages.push_back({.role = MessageRole::Assistant, .text = "Going."});

        const Result<ModelReply> reply = chat.next();
        VERIFY_OK(reply);
        QCOMPARE(reply->toolCalls.at(0).name, oddName);
        QCOMPARE(server.lastRequest().results.size(), 5U);
        VERIFY_CONTAINS(server.lastRequest().userTexts.join("\n\n"), "Stop.\n\nGo on.");
    }

    void aHugeResultMeetsASmallWindow_data() { addApiRows(); }
    void aHugeResultMeetsASmallWindow()
    {
        FakeModelServer server(currentApi());
        server.limitContext(3 * qsizetype(8'000));
        server.script({Turn::calls("run_sql").andCalls("run_sql").withReasoning(), Turn::says("Too many.")});
        Conversation chat(server.provider());
        chat.provider.contextTokens = 8'000;
        VERIFY_OK(chat.next(QString(5'000'000, 'x')));
        VERIFY_OK(chat.next());
        QCOMPARE(server.requestCount(), 2);
        VERIFY_CONTAINS(server.lastRequest().results.at(1).text.right(300), "of 5,000,000 characters");
        QCOMPARE(server.lastRequest().signaturesReturned, 1);
    }

    void aSmallerWindowThanExpectedIsLearned_data() { addApiRows(); }
    void aSmallerWindowThanExpectedIsLearned()
    {
        FakeModelServer server(currentApi());
        server.limitContext(30'000);
        server.respondWith([](const SeenRequest&) { return Turn::calls("run_sql").withReasoning(); });
        Conversation chat(server.provider());
        QStringList notices;
        for (int turn = 0; turn < 30; ++turn) {
            const ModelReply reply = must(chat.next(QString(4'000, 'x')));
            notices << chat.notices << reply.notice;
        }
        notices.removeAll(QString());
        QCOMPARE(notices.size(), 2);
        VERIFY_CONTAINS(notices[1], "context_tokens");
        VERIFY_CONTAINS(notices[0], "less of the conversation");
        VERIFY_CONTAINS(server.lastRequest().userTexts.join(' '), "left out");
        VERIFY_CONTAINS(server.lastRequest().userTexts.join(' '), "What is low?");
        QCOMPARE(server.rejections(), QStringList());
    }

    void aMessageThatCannotFitFailsAtOnce()
    {
        FakeModelServer server;
        server.limitContext(10'000);
        Conversation chat(server.provider());
        chat.request.messages.front().text = QString(20'000, 'x');
        VERIFY_ERROR(chat.next(), ErrorCode::Model, "shorter message");
        QCOMPARE(server.requestCount(), 1);
    }
};

BELAY_TEST(DialogueTest)
#include "dialogue_test.moc"
