#include "app/agents/providers/endpoint.h"
#include "app/agents/providers/model_client.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

/// Only builds addresses: nothing is sent to them.
class EndpointTest : public QObject
{
    Q_OBJECT

private slots:
    void baseUrlsWorkAsTyped()
    {
        using enum ModelApi;
        const std::vector<std::tuple<ModelApi, QString, QString>> cases{
            {Anthropic, "https://a.test", "https://a.test/v1/messages"},
            {Anthropic, " https://a.test/v1/ ", "https://a.test/v1/messages"},
            {Anthropic, "https://a.test/gateway//", "https://a.test/gateway/v1/messages"},
            {Anthropic, "a.test/v1/messages", "https://a.test/v1/messages"},
            {OpenAiChat, "localhost:8080", "http://localhost:8080/v1/chat/completions"},
            {OpenAiChat, "127.0.0.1:8080/v1/", "http://127.0.0.1:8080/v1/chat/completions"},
            {OpenAiChat, "https://a.test/v1beta/openai/", "https://a.test/v1beta/openai/chat/completions"},
            {OpenAiChat, "http://a.test/v1/chat/completions", "http://a.test/v1/chat/completions"},
            {OpenAiResponses, "https://a.test/a%2Fb?api-version=1", "https://a.test/a%2Fb/responses?api-version=1"}};
        for (const auto& [api, typed, expected] : cases)
            QCOMPARE(must(endpointOf({.api = api, .baseUrl = typed}, {})).request.url().toString(), expected);
        for (const char* typed : {"", "file:///models", "http://", "http://a b/", "http://a.test:port"})
            VERIFY_ERROR(endpointOf({.name = "local", .baseUrl = typed}, {}), ErrorCode::Configuration, "\"local\"");
    }

    void ollamaHostWorksAsOllamaTakesIt()
    {
        const std::vector<std::pair<QString, QString>> cases{
            {"", "http://127.0.0.1:11434"},      {"0.0.0.0", "http://127.0.0.1:11434"},
            {":9000", "http://127.0.0.1:9000"},  {"gpu", "http://gpu:11434"},
            {"gpu:9000/", "http://gpu:9000"},    {"::1", "http://[::1]:11434"},
            {"[::1]:9000", "http://[::1]:9000"}, {"https://gpu/ollama", "https://gpu/ollama"},
            {"http://gpu:1/v1/", "http://gpu:1"}};
        for (const auto& [typed, expected] : cases) {
            QProcessEnvironment environment;
            environment.insert("OLLAMA_HOST", typed);
            QCOMPARE(requestUrl(builtInProviders(environment).at(2)).toString(), expected + "/v1/chat/completions");
        }
    }

    void aFaultyOllamaHostIsRefused()
    {
        QProcessEnvironment environment;
        environment.insert("OLLAMA_HOST", "gpu:99999");
        VERIFY_ERROR(endpointOf(builtInProviders(environment).at(2), {}), ErrorCode::Configuration, "ollama");
    }

    void theHostedProvidersNeedTheirKeys()
    {
        QProcessEnvironment environment;
        environment.insert("OPENAI_BASE_URL", "https://a.test/v1");
        const std::vector<ProviderConfig> providers = builtInProviders(environment);
        QCOMPARE(requestUrl(providers[0]).toString(), "https://api.anthropic.com/v1/messages");
        QCOMPARE(requestUrl(providers[1]).toString(), "https://a.test/v1/responses");
        VERIFY_ERROR(endpointOf(providers[0], environment), ErrorCode::Configuration, "ANTHROPIC_API_KEY");
        VERIFY_ERROR(endpointOf(providers[1], environment), ErrorCode::Configuration, "OPENAI_API_KEY");
    }

    void credentialsInTheUrlAreSecrets()
    {
        const Endpoint endpoint = must(endpointOf({.baseUrl = "https://ada:p%40ss@a.test/v1?key=k%2F123456"}, {}));
        QCOMPARE(endpoint.request.rawHeader("Authorization"), "Basic YWRhOnBAc3M=");
        QCOMPARE(endpoint.address, "https://a.test/v1/chat/completions");
        QCOMPARE(endpoint.redacted("p@ss p%40ss YWRhOnBAc3M= k/123456"), "*** *** *** ***");
    }
};

BELAY_TEST(EndpointTest)
#include "endpoint_test.moc"
