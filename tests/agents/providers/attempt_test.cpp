#include "app/agents/providers/attempt.h"
#include "models/base/limits.h"
#include "tests/support/models/conversation.h"
#include "tests/support/models/streams.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class AttemptTest : public QObject
{
    Q_OBJECT

    static ModelRequest question() { return {.model = fakeModel, .messages = {{.text = "Hello"}}}; }

    static Attempt::Outcome outcomeOf(ModelApi api, const QByteArray& bytes, qsizetype pieceSize = 1)
    {
        Attempt attempt({.api = api}, question());
        for (qsizetype at = 0; at < bytes.size(); at += pieceSize)
            attempt.read(bytes.mid(at, pieceSize));
        return attempt.finish();
    }

    static ModelReply replyIn(const Attempt::Outcome& outcome)
    {
        const auto* reply = std::get_if<ModelReply>(&outcome);
        return reply ? *reply : ModelReply{.text = "FAILED"};
    }

    static bool failsAs(const Attempt::Outcome& outcome, Failure::Kind kind)
    {
        return std::holds_alternative<Failure>(outcome) && std::get<Failure>(outcome).kind == kind;
    }

    /// A backtick stands for a quotation mark inside a JSON string, which moc cannot read in a raw literal.
    static QByteArray withQuotes(QByteArray text) { return text.replace('`', "\\\""); }

    /// A Chat Completions stream with one delta for each line.
    static QByteArray chatStream(const QByteArray& deltas, const char* reason = "stop")
    {
        QByteArray stream;
        for (const QByteArray& delta : withQuotes(deltas).split('\n'))
            stream += R"(data: {"error": null, "choices": [{"delta": )" + delta + "}]}\n\n";
        return stream + R"(data: {"choices": [{"finish_reason": )" + toBytes(reason) + "}]}\n\ndata: [DONE]\n\n";
    }

    static Json bodyOf(const ProviderConfig& provider, const ModelRequest& request)
    {
        return must(parseJson(Attempt(provider, request).body()));
    }

private slots:
    void onlyAWholeStreamIsAReply_data() { addApiRows(); }
    void onlyAWholeStreamIsAReply()
    {
        const Turn turn = Turn::says("水 🚰").andCalls("run_sql", {{"sql", "é"}});
        const FakeStream stream = streamOf(turn, {.api = currentApi()}, 1);
        const QByteArray whole = QByteArray(stream.content + stream.ending).replace("\n", "\r\n");
        for (qsizetype size = 1; size < 20; ++size) {
            const ModelReply reply = replyIn(outcomeOf(currentApi(), whole, size));
            QCOMPARE(reply.text, turn.text);
            QCOMPARE(reply.toolCalls.at(0).arguments, turn.toolCalls[0].arguments);
        }
        for (qsizetype end = 0; end < stream.content.size() + 20; end += end < 30 ? 1 : 13) {
            const QByteArray start = (stream.content + stream.ending).left(end);
            QVERIFY2(failsAs(outcomeOf(currentApi(), start, 4096), Failure::Kind::BrokenOff), start.constData());
        }
    }

    void chatServersFrameCallsInManyWays_data()
    {
        QTest::addColumn<QString>("calls");
        QTest::newRow("both index 0") << R"({"index": 0, "id": "x", "function": {"name": "f", "arguments": "{`a`:1}"}}
            {"index": 0, "id": "y", "function": {"name": "f", "arguments": "{`a`:2}"}})";
        QTest::newRow("index 0, no ids") << R"({"index": 0, "function": {"name": "f", "arguments": "{`a`:1}"}}
            {"index": 0, "function": {"name": "f", "arguments": "{`a`:2}"}})";
        QTest::newRow("no index, no ids") << R"({"id": "", "function": {"name": "f", "arguments": "{`a`:1}\n"}}
            {"id": "", "function": {"name": "f", "arguments": ""}}
            {"function": {"arguments": "{`a`:2}"}})";
        QTest::newRow("the same id") << R"({"index": 0, "id": "x", "function": {"name": "f", "arguments": "{`a`:1}"}}
            {"index": 1, "id": "x", "function": {"name": "f", "arguments": "{`a`"}}
            {"index": 1, "id": "x", "function": {"arguments": ":2}"}})";
        QTest::newRow("name after the end") << R"({"function": {"name": "f", "arguments": "{`a`:1}"}}
            {"function": {"name": "f", "arguments": "{`a`:2}"}}
            {"function": {"name": "f", "arguments": ""}})";
        QTest::newRow("objects") << R"({"function": {"name": "f", "arguments": {"a": 1}}}
            {"function": {"name": "f", "arguments": {"a": 2}}})";
        QTest::newRow("interleaved") << R"({"index": 0, "id": "x", "function": {"name": "f", "arguments": "{`a`"}}
            {"index": 1, "id": "y", "function": {"name": "f", "arguments": "{`a`"}}
            {"index": 0, "id": null, "function": {"name": null, "arguments": ":1}"}}
            {"index": 1, "function": {"arguments": ":2}"}})";
        QTest::newRow("names repeated") << R"({"index": 0, "id": "x", "function": {"name": "f", "arguments": ""}}
            {"index": 0, "id": "x", "function": {"name": "f", "arguments": "{`a`:"}}
            {"index": 0, "id": "x", "function": {"name": "f", "arguments": "1}"}}
            {"index": 1, "function": {"name": "f", "arguments": "{`a`:"}}
            {"index": 1, "function": {"name": "f", "arguments": "2}"}})";
        QTest::newRow("name comes late") << R"({"index": 0, "id": "x"}
            {"index": 0, "function": {"name": "f", "arguments": "{`a`:1}"}}
            {"index": 1, "function": {"arguments": "{`a`:2}"}}
            {"index": 1, "function": {"name": "f"}})";
    }

    void chatServersFrameCallsInManyWays()
    {
        QFETCH(QString, calls);
        const QString deltas = R"({"tool_calls": [)" + calls.replace('\n', "]}\n{\"tool_calls\": [") + "]}";
        const ModelReply reply = replyIn(outcomeOf(ModelApi::OpenAiChat, chatStream(deltas.toUtf8())));
        QCOMPARE(reply.toolCalls.size(), 2U);
        QVERIFY(reply.toolCalls[0].id != reply.toolCalls[1].id);
        int number = 0;
        for (const ToolCall& call : reply.toolCalls) {
            QVERIFY(!call.id.isEmpty());
            QCOMPARE(call.name, "f");
            QCOMPARE(call.problem, "");
            QCOMPARE(call.arguments, Json({{"a", ++number}}));
        }
    }

    void chatReasoningReturnsWhole()
    {
        const ModelReply reply = replyIn(outcomeOf(ModelApi::OpenAiChat, chatStream(R"({"reasoning_content": ""}
            {"reasoning": "Th", "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "Th"}]}
            {"reasoning": "ink", "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "ink"}]}
            {"reasoning_details": [{"type": "reasoning.text", "index": 0, "signature": "s"}]}
            {"reasoning_details": [{"type": "reasoning.encrypted", "data": "d"}]}
            {"tool_calls": [{"id": "x", "function": {"name": "f", "arguments": ""}}]}
            {"tool_calls": [{"extra_content": {"google": {"thought_signature": "g"}}}]})")));
        ModelRequest request = question();
        request.model = "router/google/a";
        request.messages.push_back({.role = MessageRole::Assistant,
                                    .toolCalls = reply.toolCalls,
                                    .model = request.model,
                                    .providerData = reply.providerData});
        request.messages.push_back({.role = MessageRole::Tool, .text = "ok", .callId = "x"});
        QCOMPARE(bodyOf({}, request)["messages"][1], json(R"({"role": "assistant", "content": "",
            "reasoning": "Think", "reasoning_content": "",
            "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "Think", "signature": "s"},
                                  {"type": "reasoning.encrypted", "data": "d"}],
            "tool_calls": [{"id": "x", "type": "function", "function": {"name": "f", "arguments": "{}"},
                            "extra_content": {"google": {"thought_signature": "g"}}}]})"));
        request.model = "router/anthropic/b";
        QVERIFY(!bodyOf({}, request)["messages"][1].contains("reasoning_details"));
    }

    void aCallRunsOnlyAfterAGoodEnding()
    {
        const QByteArray call = R"({"tool_calls": [{"id": "x", "function": {"name": "f", "arguments": "{}"}}]})";
        for (const char* reason : {"length", "content_filter", "something_new"}) {
            const ModelReply reply = replyIn(outcomeOf(ModelApi::OpenAiChat, chatStream(call, reason)));
            VERIFY_CONTAINS(reply.toolCalls.at(0).problem, "not run");
            QVERIFY(!reply.notice.isEmpty());
        }
        QVERIFY(failsAs(outcomeOf(ModelApi::OpenAiChat, chatStream(call, "")), Failure::Kind::BrokenOff));
        QVERIFY(failsAs(outcomeOf(ModelApi::OpenAiChat, chatStream(call, "error")), Failure::Kind::Busy));
        QVERIFY(
            failsAs(outcomeOf(ModelApi::OpenAiChat, "data: {lost\n\n" + chatStream(call)), Failure::Kind::BrokenOff));
        QCOMPARE(replyIn(outcomeOf(ModelApi::OpenAiChat, chatStream(R"({"content": "Hi"})", ""))).text, "Hi");
    }

    void aDocumentIsAsGoodAsAStream()
    {
        const std::map<ModelApi, QByteArray> documents{
            {ModelApi::Anthropic, R"({"stop_reason": "tool_use", "content": [{"type": "text", "text": "Hi"},
                {"type": "tool_use", "id": "x", "name": "f", "input": {"a": 1}}],
                "usage": {"input_tokens": 3, "cache_creation_input_tokens": 4}})"},
            {ModelApi::OpenAiChat, R"({"usage": {"prompt_tokens": 7}, "choices": [{"finish_reason": "stop", "message":
                {"content": "Hi", "tool_calls": [{"id": "x", "function": {"name": "f", "arguments": "{`a`:1}"}}]}}]})"},
            {ModelApi::OpenAiResponses, R"({"status": "completed", "usage": {"input_tokens": 7}, "output": [
                {"type": "message", "content": [{"type": "output_text", "text": "Hi"}]},
                {"type": "function_call", "call_id": "x", "name": "f", "arguments": "{`a`:1}"}]})"}};
        for (const auto& [api, document] : documents) {
            const ModelReply reply = replyIn(outcomeOf(api, QByteArray(100, '\n') + withQuotes(document)));
            QCOMPARE(reply.text, "Hi");
            QCOMPARE(reply.toolCalls.at(0).arguments, json(R"({"a": 1})"));
            QCOMPARE(reply.usage.inputTokens, 7);
            QVERIFY(
                failsAs(outcomeOf(api, R"({"error": {"code": 402, "message": "Pay"}})"), Failure::Kind::OutOfCredit));
            QVERIFY(failsAs(outcomeOf(api, R"({"status": "ok"})"), Failure::Kind::Nonsense));
            QVERIFY(failsAs(outcomeOf(api, "Ollama is running"), Failure::Kind::Nonsense));
        }
    }

    void anotherApisStreamIsNoReply_data() { addApiRows(); }
    void anotherApisStreamIsNoReply()
    {
        const auto other = static_cast<ModelApi>((static_cast<int>(currentApi()) + 1) % 3);
        const FakeStream stream = streamOf(Turn::says("Hi").andCalls("f"), {.api = other}, 1);
        QVERIFY(std::holds_alternative<Failure>(outcomeOf(currentApi(), stream.content + stream.ending)));
    }

    void valuesOfTheWrongTypeDoNoHarm_data() { addApiRows(); }
    void valuesOfTheWrongTypeDoNoHarm()
    {
        const FakeStream stream = streamOf(Turn::says("Hi").andCalls("f").withReasoning(), {.api = currentApi()}, 1);
        const QByteArray whole = stream.content + stream.ending;
        const std::vector<Json> oddities{nullptr, -1e300, "x", Json::array({1}), {{"a", 1}}};
        std::size_t tried = 0;
        for (const QByteArray& line : whole.split('\n')) {
            const Json event = line.startsWith("data: {") ? must(parseJson(line.mid(6))) : Json();
            const Json leaves = event.is_null() ? Json::object() : event.flatten();
            for (const auto& leaf : leaves.items()) {
                for (Json::json_pointer place(leaf.key()); !place.empty(); place.pop_back()) {
                    Json changed = event;
                    changed[place] = oddities[tried++ % oddities.size()];
                    const QByteArray bytes = QByteArray(whole).replace(line, "data: " + toBytes(changed));
                    for (const ToolCall& call : replyIn(outcomeOf(currentApi(), bytes, whole.size())).toolCalls)
                        QVERIFY(call.arguments.is_object() && !call.id.isEmpty());
                }
            }
        }
        QVERIFY(tried > 50);
    }

    void theLimitIsOnTheReplyNotItsWrapping_data() { addApiRows(); }
    void theLimitIsOnTheReplyNotItsWrapping()
    {
        const QByteArray megabyte(mebibyte, 'x');
        const FakeStream stream = streamOf(Turn::says("@"), {.api = currentApi()}, 1);
        const QByteArray comments = (": " + megabyte + "\n").repeated(17);
        QCOMPARE(replyIn(outcomeOf(currentApi(), stream.content + comments + stream.ending, 65'536)).text, "@");
        const QByteArray large = QByteArray(stream.content).replace("@", megabyte.repeated(16) + 'x');
        QVERIFY(failsAs(outcomeOf(currentApi(), large, 65'536), Failure::Kind::TooLarge));
    }

    void requestsAskForCachingAndKeepNothingOnTheServer()
    {
        ModelRequest request = question();
        request.system = "Rules";
        request.conversation = "agent_1";
        const Json marker = json(R"({"type": "ephemeral"})");
        Json anthropic = bodyOf({.api = ModelApi::Anthropic}, request);
        QCOMPARE(anthropic["system"][0]["cache_control"], marker);
        QCOMPARE(anthropic["messages"][0]["content"][0]["cache_control"], marker);

        Json responses = bodyOf({.api = ModelApi::OpenAiResponses}, request);
        QCOMPARE(responses["store"], Json(false));
        QCOMPARE(responses["include"], json(R"(["reasoning.encrypted_content"])"));
        Json openAi = bodyOf({.baseUrl = "https://api.openai.com/v1", .maxOutputTokens = 99}, request);
        QVERIFY(openAi["prompt_cache_key"].is_string());
        QCOMPARE(openAi["prompt_cache_key"], responses["prompt_cache_key"]);
        QCOMPARE(openAi["max_completion_tokens"], Json(99));
        QCOMPARE(bodyOf({.baseUrl = "localhost:8080", .maxOutputTokens = 99}, request)["max_tokens"], Json(99));
    }

    void privateKeywordsGoButNamesStay()
    {
        ModelRequest request = question();
        request.tools = {{"f", "", json(R"({"x-a": 1, "properties": {"x-b": {"x-c": 1, "default": {"x-d": 1}}}})")}};
        QCOMPARE(bodyOf({.api = ModelApi::Anthropic}, request)["tools"][0]["input_schema"],
                 json(R"({"type": "object", "properties": {"x-b": {"default": {"x-d": 1}}}})"));
    }
};

BELAY_TEST(AttemptTest)
#include "attempt_test.moc"
