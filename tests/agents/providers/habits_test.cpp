#include "app/agents/providers/failure.h"
#include "app/agents/providers/wire_tool.h"
#include "app/platform/net/proxy.h"
#include "tests/support/models/conversation.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto awkwardSchema = R"json({
    "properties": {"$filter": {"type": "string"}, "ids[]": {"type": "array"}},
    "required": ["$filter"],
    "oneOf": [{"$ref": "#/$defs/open"}, {"properties": {"verb": {"const": "close"}}, "required": ["verb"]}],
    "$defs": {"open": {"properties": {"verb": {"const": "open"}, "how": {"type": "object"}}, "required": ["verb", "how"]}}})json";

constexpr auto endlessSchema = R"json({
    "anyOf": [{"$ref": "#"}, {"$ref": "#"}, {"$ref": "#"}, {"$ref": "#/none"}],
    "properties": {"a": {"$ref": "#"}, "b": {"$ref": "#"}, "c": {"$ref": "#"}}})json";

constexpr auto googleLimit =
    R"json([{"error": {"message": "Quota exceeded.", "details": [{"retryDelay": "41s"}]}}])json";

const Json& chatSchema(const SeenRequest& request, std::size_t tool)
{
    return request.body.at("tools").at(tool).at("function").at("parameters");
}

QProcessEnvironment variables(const std::map<QString, QString>& values)
{
    QProcessEnvironment environment;
    for (const auto& [name, value] : values)
        environment.insert(name, value);
    return environment;
}

} // namespace

/// What real services refuse, in their own words, and what Belay then does.
class HabitsTest : public QObject
{
    Q_OBJECT

private slots:
    void anAwkwardSchemaIsRepairedAndItsToolGetsItsOwnArguments()
    {
        const ToolSpec tool{"crm__find", "Finds.", json(awkwardSchema)};
        const Json schema = WireTool(tool, Plainness::None).spec().inputSchema;
        QVERIFY(!schema.contains("oneOf"));
        QCOMPARE(schema.at("properties").at("verb").at("enum"), Json::array({"close", "open"}));
        QCOMPARE(schema.at("required").size(), 2U);
        const auto filter = schema.at("required").at(0).get<std::string>();
        QVERIFY(filter.starts_with("_filter") && schema.at("properties").contains(filter));

        FakeModelServer server;
        server.script({Turn::calls("crm__find", {{filter, "x"}}), Turn::says("Found.")});
        Conversation chat(server.provider());
        chat.request.tools << tool;
        const ModelReply reply = must(chat.next());
        QCOMPARE(reply.toolCalls.at(0).arguments, Json({{"$filter", "x"}}));
        VERIFY_CONTAINS(reply.notice, "repairs them: crm__find");
        QCOMPARE(must(chat.next()).notice, "");
        QCOMPARE(server.lastRequest().results.at(0).arguments, Json({{filter, "x"}}));

        QVERIFY(toBytes(WireTool({"a__b", {}, json(endlessSchema)}, Plainness::All).spec().inputSchema).size()
                < 100'000);
    }

    void aToolThatIsStillRefusedIsLeftOutAndNamed()
    {
        FakeModelServer server;
        server.respondWith([](const SeenRequest& request) {
            return request.tools.contains("crm__bad")
                ? Turn::fails(400, "tools.1.custom.input_schema: JSON schema is invalid")
                : Turn::says("Fine.");
        });
        Conversation chat(server.provider());
        chat.request.tools << ToolSpec{"crm__bad"} << ToolSpec{"crm__good"};
        VERIFY_CONTAINS(must(chat.next()).notice, "left out: crm__bad.");
        chat.say("Again.");
        VERIFY_OK(chat.next());
        QCOMPARE(server.requestCount(), 4);
        QCOMPARE(server.lastRequest().tools, QStringList({"run_sql", "crm__good"}));
    }

    void anObjectWithoutPropertiesBecomesTextOnceItIsRefused()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.script({Turn::fails(400,
                                   "GenerateContentRequest.tools[0].function_declarations[1].parameters.properties"
                                   "[params].properties: should be non-empty for OBJECT type"),
                       Turn::calls("propose", {{"params", toText({{"units", 5}})}})});
        Conversation chat(server.provider());
        chat.request.tools << ToolSpec{"propose", {}, {{"properties", {{"params", {{"type", "object"}}}}}}};
        QCOMPARE(must(chat.next()).toolCalls.at(0).arguments, Json({{"params", {{"units", 5}}}}));
        QCOMPARE(chatSchema(server.lastRequest(), 1).at("properties").at("params").at("type"), Json("string"));
    }

    void aChatTemplateThatKnowsNoListsGetsThemAsText()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.respondWith([](const SeenRequest& request) {
            return chatSchema(request, 1).at("properties").at("ids").at("type") == "array"
                ? Turn::fails(400, "Unable to generate parser for this template.")
                : Turn::calls("pick", {{"ids", "[1, 2]"}});
        });
        Conversation chat(server.provider());
        const Json ids = {{"type", "array"}, {"items", {{"type", "integer"}}}};
        const Json code = {{"type", "string"}, {"pattern", "^\\d+$"}};
        chat.request.tools << ToolSpec{"pick", {}, {{"properties", {{"ids", ids}, {"code", code}}}}};
        QCOMPARE(must(chat.next()).toolCalls.at(0).arguments.at("ids"), Json::array({1, 2}));
        QCOMPARE(chatSchema(server.requests().front(), 1).at("properties").at("code"),
                 Json({{"type", "string"}, {"description", "(pattern: ^\\d+$)"}}));
    }

    void chatCompletionsGetsAtMost128Tools()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.script({Turn::says("Fine.")});
        Conversation chat(server.provider());
        for (int number = 1; number <= 128; ++number)
            chat.request.tools << ToolSpec{QString("crm__t%1").arg(number)};
        chat.request.tools << ToolSpec{"read_file"};
        VERIFY_CONTAINS(must(chat.next()).notice, "left out: crm__t127, crm__t128.");
        QCOMPARE(server.lastRequest().tools.size(), 128);
        QCOMPARE(server.lastRequest().tools.last(), "read_file");
    }

    void mistralGetsAlternatingRolesAndShortIds()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.script({Turn::calls("run_sql"),
                       Turn::fails(500, "Jinja Exception: Tool call IDs should be alphanumeric strings with length 9!"),
                       Turn::says("Stopped."), Turn::fails(500, "Jinja Exception: roles must alternate")});
        Conversation chat(server.provider());
        VERIFY_OK(chat.next());
        chat.say("Stop.");
        VERIFY_OK(chat.next());
        const Json messages = server.lastRequest().body.at("messages");
        QCOMPARE(stringIn(messages.at(3).at("tool_call_id")).size(), 9);
        QCOMPARE(messages.at(4).at("role"), Json("assistant"));
        QCOMPARE(messages.at(5).at("content"), Json("Stop."));
        chat.say("More.");
        VERIFY_ERROR(chat.next(), ErrorCode::Model, "refused the request");
        QCOMPARE(server.requestCount(), 4);
    }

    void geminiTakesOverAnotherModelsCalls()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.script({Turn::calls("run_sql").andCalls("run_sql"), Turn::says("Done.")});
        Conversation chat(server.provider());
        VERIFY_OK(chat.next());
        chat.request.model = "gemini/gemini-3-pro";
        VERIFY_OK(chat.next());
        VERIFY_CONTAINS(toText(server.lastRequest().body.at("messages").at(2).at("tool_calls").at(0)),
                        "skip_thought_signature_validator");
    }

    void aModelThatDoesNotReasonIsNotAskedForItsReasoningAgain()
    {
        FakeModelServer server(ModelApi::OpenAiResponses);
        server.respondWith([](const SeenRequest& request) {
            return request.body.contains("include")
                ? Turn::fails(400, "Encrypted content is not supported with this model.")
                : Turn::calls("run_sql");
        });
        Conversation chat(server.provider());
        VERIFY_OK(chat.next());
        VERIFY_OK(chat.next());
        QCOMPARE(server.requestCount(), 3);
    }

    void aRateLimitIsReadFromItsWords()
    {
        const auto limited = [](const QString& message) {
            return httpFailure(429, {}, toBytes({{"error", {{"message", message}}}}), {});
        };
        const auto waitIn = [](const Failure& failure) {
            return failure.retryAfter.value_or(Milliseconds(-1)).count();
        };
        QCOMPARE(waitIn(limited("Please try again in 1m6.24s. Visit us.")), 66'240);
        QCOMPARE(waitIn(limited("Please try again in 820ms.")), 820);
        QCOMPARE(waitIn(limited("Please retry after 7 seconds.")), 7'000);
        QCOMPARE(waitIn(limited("Try again in 5 simple steps.")), -1);
        QCOMPARE(waitIn(httpFailure(429, {}, googleLimit, {})), 41'000);

        FakeModelServer server;
        server.script({Turn::fails(429, "Request too large for it on tokens per min (TPM): Limit 30, Requested 40.")});
        VERIFY_ERROR(Conversation(server.provider()).next(), ErrorCode::Model, "larger than your rate limit");
        QCOMPARE(server.requestCount(), 1);
    }

    void headersAndEffortAreSent_data() { addApiRows(); }
    void headersAndEffortAreSent()
    {
        FakeModelServer server(currentApi());
        server.script({Turn::fails(401, "The key k3y is wrong.")});
        Conversation chat(server.provider());
        chat.provider.headers["api-key"] = "k3y";
        chat.provider.reasoningEffort = "low";
        VERIFY_ERROR(chat.next(), ErrorCode::Model, "The key *** is wrong");
        QCOMPARE(server.lastRequest().headers.at("api-key"), "k3y");
        VERIFY_CONTAINS(toText(server.lastRequest().body), "effort\":\"low\"");
    }

    void ollamaIsCaughtCuttingARequest()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.respondWith([](const SeenRequest&) { return Turn::calls("run_sql"); });
        Conversation chat(server.provider());
        chat.provider.name = "ollama";
        // The fake server always says that it has read 100 tokens.
        VERIFY_CONTAINS(must(chat.next(QString("row ").repeated(100))).notice, "may be as small as 4,096 tokens");
        VERIFY_CONTAINS(must(chat.next()).notice, "Ollama read only 100 tokens");
        QCOMPARE(must(chat.next()).notice, "");
    }

    void aProxyGetsItsPasswordWithTheRequest()
    {
        // The proxy answers for the model, whose name is never looked up.
        FakeModelServer proxy(ModelApi::OpenAiChat);
        proxy.script({Turn::says("Through."), Turn::fails(407).withHeader("proxy-authenticate", "Basic realm=\"x\"")});
        ProviderConfig provider = proxy.provider();
        provider.baseUrl = "http://model.test/v1";
        Conversation chat(provider,
                          variables({{"http_proxy", "http://me:p%40ss@" + QUrl(proxy.baseUrl()).authority()}}));
        QCOMPARE(must(chat.next()).text, "Through.");
        QCOMPARE(proxy.lastRequest().headers.at("proxy-authorization"), "Basic " + QByteArray("me:p@ss").toBase64());
        VERIFY_ERROR(chat.next(), ErrorCode::Model, "proxy that wants another password");
    }

    void noProxyIsReadAsCurlReadsIt()
    {
        const auto isDirect = [](const char* exempt, const char* url) {
            return proxyIn(variables({{"HTTPS_PROXY", "proxy.test:3128"}, {"no_proxy", exempt}}), QUrl(url)).type()
                == QNetworkProxy::NoProxy;
        };
        QVERIFY(isDirect("*", "https://a.test") && isDirect("x, corp.test", "https://llm.corp.test"));
        QVERIFY(isDirect(".corp.test", "https://corp.test") && isDirect("192.0.2.0/24", "https://192.0.2.7"));
        QVERIFY(isDirect("", "https://localhost") && isDirect("corp.test:8443", "https://corp.test:8443"));
        QVERIFY(!isDirect("corp.test", "https://notcorp.test") && !isDirect("corp.test:8443", "https://corp.test"));
    }
};

BELAY_TEST(HabitsTest)
#include "habits_test.moc"
