#include "app/tools/workspace/workspace.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>
#include <QStringEncoder>

using namespace belay;
using namespace belay::test;

namespace {

QByteArray everyKey()
{
    return readFile(sourcePath("tests/config/every_key.jsonc"));
}

QByteArray withAction(const QByteArray& body)
{
    return R"({"sources": {"s": {"url": "sqlite:s.db"}}, "actions": {"a": {)" + body + "}}}";
}

QByteArray withParameter(const QByteArray& body)
{
    return withAction(R"("effects": ["DELETE FROM t"], "params": {"p": {)" + body + "}}");
}

} // namespace

class ConfigTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    Result<Config> load(const QByteArray& text, const QMap<QString, QString>& variables = {})
    {
        QProcessEnvironment environment;
        environment.insert("HOME", "/home/ada");
        environment.insert("HOST", "127.0.0.1:9");
        environment.insert("SECRET", "hunter2");
        for (const QString& name : variables.keys())
            environment.insert(name, variables[name]);
        writeFile(configPath(m_folder.path()), text);
        return loadConfig(m_folder.path(), environment);
    }

    static ProviderConfig providerNamed(const Config& config, const QString& name)
    {
        for (const ProviderConfig& provider : config.providers) {
            if (provider.name == name)
                return provider;
        }
        return {};
    }

private slots:
    void everyKeyIsRead_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("clean") << everyKey();
        QTest::newRow("from Windows") << "\xEF\xBB\xBF" + everyKey().replace("\n", "\r\n");
        QTest::newRow("ending in a comment") << everyKey() + "// the end";
    }

    void everyKeyIsRead()
    {
        QFETCH(QByteArray, text);
        const Config config = must(load(text));
        QCOMPARE(config.name, "Alpha");
        const SourceConfig& source = config.sources.at(0);
        QCOMPARE(source.url, "sqlite:" + m_folder.filePath("data/shop.db"));
        QVERIFY(source.edits && !source.receipts);
        QCOMPARE(source.hide, QStringList{"Customers.Phone"});
        QCOMPARE(source.show, QStringList{"Invites.Token"});
        QCOMPARE(source.ignore, QStringList{"Users.Logins"});

        const ProviderConfig local = providerNamed(config, "local");
        QCOMPARE(local.api, ModelApi::OpenAiResponses);
        QCOMPARE(local.baseUrl, "http://127.0.0.1:9/v1");
        QCOMPARE(local.apiKeyEnv, "LOCAL_KEY");
        QCOMPARE(local.contextTokens, 8192);
        QCOMPARE(local.maxOutputTokens, 1000);
        QCOMPARE(local.retries, 0);
        QCOMPARE(local.silenceLimit, Milliseconds(1500));
        QCOMPARE(config.fastModel, "local/org/qwen3");
        QCOMPARE(config.complexModel, "mock");

        const ActionDefinition& action = config.actions.at(0);
        QCOMPARE(action.source, "shop");
        QCOMPARE(action.checks.at(0).sql, "SELECT 1 -- not // a comment");
        QCOMPARE(action.effects, QStringList{"UPDATE t SET n = :units"});
        QCOMPARE(action.params.at(0).name, "units");
        QCOMPARE(action.params.at(0).defaultValue.value(), Json(10));
        QCOMPARE(action.params.at(0).maximum, Json(99));
        QCOMPARE(action.params.at(1).defaultValue.value(), Json());
        QVERIFY(!action.params.at(2).defaultValue);
        QCOMPARE(action.params.at(2).choices, json(R"(["a", "b"])"));

        QCOMPARE(config.limits.queryTime, Milliseconds(30'000));
        QCOMPARE(config.limits.lockTime, Milliseconds(500));
        QCOMPARE(config.limits.proposalRows, 5);
        QCOMPARE(config.limits.proposalLifetime, Milliseconds(1'800'000));
        QCOMPARE(config.limits.modelCalls, 3);
        QCOMPARE(config.limits.subagentDepth, 0);
        const Price price = config.prices.at("local/org/qwen3");
        QVERIFY(price.input == 3 && price.output == 15 && price.cacheRead == 0.3 && !price.cacheWrite);
        QVERIFY(config.budget.tokens == 2'000'000 && config.budget.cost == 0.5 && !config.budget.modelCalls);
        QCOMPARE(config.examplePrompts, QStringList{"What is low?"});
        QCOMPARE(config.webhooks.at(0).url, "https://chat.example/hunter2");
    }

    void aBuiltInProviderKeepsWhatTheFileLeavesOut()
    {
        const ProviderConfig builtIn = providerNamed(must(load("{}")), "anthropic");
        const ProviderConfig merged = providerNamed(must(load(everyKey())), "anthropic");
        QCOMPARE(merged.retries, 7);
        QCOMPARE(merged.api, ModelApi::Anthropic);
        QCOMPARE(merged.baseUrl, builtIn.baseUrl);
        QCOMPARE(merged.apiKeyEnv, "ANTHROPIC_API_KEY");
    }

    void theNameDefaultsToTheFolders() { QCOMPARE(must(load("{}")).name, QDir(m_folder.path()).dirName()); }

    void aPathIsMadeAbsolute()
    {
        const auto urlOf = [this](const QByteArray& url) {
            return must(load("{\"sources\": {\"s\": {\"url\": \"" + url + "\"}}}")).sources.at(0).url;
        };
        QCOMPARE(urlOf("sqlite:/data/a b#1.db"), "sqlite:/data/a b#1.db");
        QCOMPARE(urlOf("sqlite:///data/a.db"), "sqlite:/data/a.db");
        QCOMPARE(urlOf("sqlite://a.db"), "sqlite:" + m_folder.filePath("a.db"));
        QCOMPARE(urlOf("sqlite:~/a.db"), "sqlite:/home/ada/a.db");
        QCOMPARE(urlOf("sqlite:${HOME}/$${HOME}$.db"), "sqlite:/home/ada/${HOME}$.db");
    }

    void aSlipIsNamedWithItsPlace_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const QByteArray& text, const QString& expected) {
            QTest::addRow("%s", text.toPercentEncoding().left(200).constData()) << text << "belay.json:" + expected;
        };
        row("", "1:1: The file is empty");
        row("[]", "1:1: Expected an object, with keys such as name");
        row("null", "1:1: Expected an object, but found null");
        row(R"({"prices": {"qwen3": {}}})", "1:13: prices.qwen3: Expected PROVIDER/MODEL");
        row(R"({"prices": {"olama/q": {}}})", "1:13: prices.olama/q: Its provider is neither");
        row(R"({"prices": {"ollama/q": {"input": 1}}})", "1:25: prices.ollama/q.output: This key is missing");
        row(R"({"budget": {"cost": -1}})", "1:21: budget.cost: Expected a number");
        row("name = 1", "1:1: Expected a JSON object");
        row("{} {}", "1:4: Expected the end of the file");
        row("{\n  \"name\": \"a\", // c\n}", "2:14: A trailing comma");
        row(R"({"examples": ["a",]})", "1:18: A trailing comma");
        row("{\"name\": \"a\"\n \"examples\": []}", "2:2: Expected a comma before this");
        row("{\"limits\": {\"model_calls\": 5// c\n \"x\": 1}}", "2:2: Expected a comma before this");
        row(R"({"name" "a"})", "1:9: Expected a colon");
        row(R"({name: "a"})", "1:2: Expected a key in double quotes");
        row(R"({"name": True})", "1:10: Expected a value");
        row(R"({"name": 1.})", "1:10: Expected a number");
        row(R"({"name": 1e999})", "1:10: Expected a number");
        row(R"({"name": "a" 5})", "1:14: Expected a comma before this");
        row("{“name”: 1}", "1:2: “ is a typographic (smart) quote");
        row("{'name': 1}", "1:2: Strings need double quotes");
        row("{\"name\":\u00a0\"a\"}", "1:9: An invisible character, U+00A0");
        row("# note\n{}", "1:1: A comment starts with //");
        row("{} /* open", "1:4: This comment is never closed");
        row(R"({"limits": {)", "1:12: The file ends before this bracket is closed");
        row("{\"name\": \"a\n}", "1:12: The string has no closing");
        row("{\"name\": \"C:\\data\"}", "1:14: A backslash in a string must be doubled");
        row("{\"name\": \"caf\xE9\"}", "1:15: This text is not UTF-8");
        row(QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(u"{}"),
            "1:1: The file holds NUL bytes, as one saved as UTF-16");
        row("{\"name\": \"a\",\n \"name\": \"b\"}", "2:2: The key \"name\" appears twice");
        row("\xEF\xBB\xBF{\"name\": \"日本😀\", \"sorces\": {}}",
            R"(1:17: sorces: Unknown key. Did you mean "sources"?)");
        row("{\r\n\"zebra\": 1}", "2:1: zebra: Unknown key. Expected one of: name, sources");
        row(R"({"name": 12, "examples": []})", "1:10: name: Expected a name, but found 12.");
        row(R"({"sources": {"s": {}}})", "1:19: sources.s.url: This key is missing");
    }

    void aSlipIsNamedWithItsPlace()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, expected);
        VERIFY_ERROR(load(text), ErrorCode::Configuration, m_folder.filePath(expected));
    }

    void aWrongValueIsNamedWithItsKey_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const QByteArray& text, const QString& expected) {
            QTest::addRow("%s", qPrintable(expected)) << text << expected;
        };
        row(R"({"sources": {"s": {"url": "shop.db"}}})", R"(sources.s.url: Expected "sqlite:" before)");
        row("{\"sources\": {\"s\": {\"url\": \"mysql://u:hunter2@h/d\"}}}", "postgresql://USER@HOST");
        row("{\"sources\": {\"s\": {\"url\": \"postgresql://u:hunter2/x@h/d\"}}}", "/ as %2F");
        row("{\"sources\": {\"s\": {\"url\": \"sqlite:a\", \"read_url\": \"hunter2\"}}}", "Only a PostgreSQL");
        row(R"({"sources": {"s": {"url": "sqlite::memory:"}}})", "Expected the path of a database file");
        row(R"({"sources": {"s": {"url": "sqlite:${NOPE}"}}})", "The environment variable NOPE is not set");
        row(R"({"sources": {"s": {"url": "sqlite:${a b}"}}})", "Expected a variable as in ${NAME}");
        row(R"({"sources": {"s": {"url": "sqlite:a", "edits": "true"}}})", "edits: Expected true or false");
        row(R"({"sources": {"s": {"url": "sqlite:a", "hide": ["Phone"]}}})", R"(hide[0]: Expected "Table.Column")");
        row(R"({"sources": {"s": {"url": "sqlite:a", "hide": "a.b"}}})", "hide: Expected a list");
        row(R"({"providers": {"p": {"base_url": "${SECRET}"}}})", "providers.p.base_url: Expected a URL");
        row(R"({"providers": {"p": {}}})", "providers.p.base_url: This key is missing");
        row(R"({"providers": {"p": {"baseURL": ""}}})", R"(Did you mean "base_url"?)");
        row(R"({"providers": {"openai": {"api_key": "hunter2"}}})", R"(Did you mean "api_key_env"?)");
        row(R"({"providers": {"openai": {"api_key_env": "sk-hunter2"}}})", "the variable that holds the key");
        row(R"({"providers": {"openai": {"api": "openai_chat"}}})", R"(Did you mean "openai-chat"?)");
        row(R"({"providers": {"mock": {}}})", R"(other than "mock")");
        row(R"({"models": {"fast": "qwen3"}})", "models.fast: Expected PROVIDER/MODEL");
        row(R"({"models": {"fast": "olama/qwen3"}})", R"(Did you mean "ollama"?)");
        row(R"({"limits": {"proposal_rows": 1.5}})", "Expected a whole number from 1 to 10,000,000, but found 1.5");
        row(R"({"limits": {"proposal_hours": 0}})", "limits.proposal_hours: Expected a number from");
        row("{\"webhooks\": {\"w\": {\"url\": \"ftp://hunter2\"}}}", "webhooks.w.url: Expected a URL");
        row("{\"sign_in\": {\"issuer\": \"https://id.test\", \"client_id\": \"b\", \"roles\": {\"g\": \"hook\"}}}",
            "sign_in.roles.g: Expected a person's role");
        row(R"({"rules": [{"tool": "*"}]})", "rules[0].decision");
        row(R"({"rules": [{"tool": "*", "decision": "permit"}]})", "rules[0].decision");
        row(R"({"rules": [{"tool": "*", "decision": "deny", "args": {}}]})", "rules[0].args");
        row(R"({"rules": [{"tool": "spawn_agent", "decision": "ask"}]})", "makes no card");
        row(R"({"rules": [{"tool": "*", "decision": "allow", "effect": {"max_rows": 5}}]})", "effect.columns");
        row(R"({"actions": {"a": {}}})", "An action needs a database");
        row(R"({"actions": {"edit_rows": {}}})", "This name is reserved");
        row(R"({"sources": {"s": {"url": "sqlite:a"}, "t": {"url": "sqlite:b"}}, "actions": {"a": {}}})",
            "actions.a.source: This key is missing. Expected one of s, t");
        row(withAction(R"("source": "other")"), "actions.a.source: Unknown value");
        row(withAction(""), "actions.a.effects: Expected a list with at least one");
        row(withAction(R"("checks": [{"name": "n"}])"), "actions.a.checks[0].sql: This key is missing");
        row(withAction(R"("params": {"a b": {}})"), "so that SQL can refer to it");
        row(withParameter(R"("type": "int")"), R"(Did you mean "integer"?)");
        row(withParameter(R"("minimum": 1)"), "This applies to numbers only");
        row(withParameter(R"("type": "number", "minimum": 2, "maximum": 1)"), "no less than the minimum");
        row(withParameter(R"("type": "integer", "minimum": 1, "default": 0)"), "params.p.default: Parameter");
        row(withParameter(R"("enum": ["a", 1])"), "params.p.enum[1]: Parameter");
        row(withParameter(R"("enum": [])"), "Expected at least one value");
    }

    void aWrongValueIsNamedWithItsKey()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, expected);
        const Result<Config> config = load(text);
        VERIFY_ERROR(config, ErrorCode::Configuration, expected);
        QVERIFY(!config.error().message.contains("hunter2"));
    }

    void theLimitsAreExact()
    {
        VERIFY_OK(load("{}" + QByteArray(maxInputBytes - 2, ' ')));
        VERIFY_ERROR(load("{}" + QByteArray(maxInputBytes - 1, ' ')), ErrorCode::Configuration, "limit of 4 MiB");
        const auto nested = [](int depth) {
            return "{\"name\": " + QByteArray(depth - 1, '[') + QByteArray(depth - 1, ']') + '}';
        };
        VERIFY_ERROR(load(nested(64)), ErrorCode::Configuration, "Expected a name");
        VERIFY_ERROR(load(nested(65)), ErrorCode::Configuration, "limit of 64");
        VERIFY_ERROR(load(nested(1'000'000)), ErrorCode::Configuration, "limit of 64");
    }

    void theHttpBackendReplacesTheSources()
    {
        const Config config =
            must(load(R"({"sources": {"shop": {"url": "sqlite:shop.db"}}, "actions": {"a": {"effects": ["b"]}}})",
                      {{"ONTOLOGY_BACKEND", "http"}, {"ONTOLOGY_API_URL", "http://127.0.0.1:9/api"}}));
        QCOMPARE(config.sources.size(), 1U);
        QCOMPARE(config.sources[0].url, "http://127.0.0.1:9/api");
        QVERIFY(config.actions.empty());
        VERIFY_ERROR(load("{}", {{"ONTOLOGY_BACKEND", "http"}}), ErrorCode::Configuration, "ONTOLOGY_API_URL must");
    }

    void aServiceTakesNoSqlAndNoPassword()
    {
        const auto withSource = [this](const char* url, Json source) {
            source["url"] = url;
            return load(toBytes({{"sources", {{"a", source}}}}));
        };
        VERIFY_ERROR(withSource("http://a:b@127.0.0.1", Json()), ErrorCode::Configuration, "no user name");
        VERIFY_ERROR(withSource("http://127.0.0.1", {{"edits", true}}), ErrorCode::Configuration, "no SQL");
        VERIFY_ERROR(withSource("http://127.0.0.1", {{"token", "a\nb"}}), ErrorCode::Configuration, "ASCII");
        VERIFY_ERROR(withSource("sqlite:a.db", {{"token", "a"}}), ErrorCode::Configuration, "Only a service");
    }

    void eachKindOfSourceTakesItsOwnKeys()
    {
        const auto withSource = [this](const char* url, const char* keys) {
            Json source = json(keys);
            source["url"] = url;
            return load(toBytes({{"sources", {{"a", source}}}}));
        };
        const char* server = "postgresql://belay@127.0.0.1/shop";
        const SourceConfig source =
            must(withSource(server, R"({"settings": {"app.tenant": "${SECRET}"}, "preview_may_call": ["notify"]})"))
                .sources.at(0);
        QCOMPARE(source.settings.at("app.tenant"), "hunter2");
        QCOMPARE(source.previewMayCall, QStringList{"notify"});

        const std::vector<std::array<const char*, 3>> faults{
            {"sqlite:a.db", R"({"settings": {"a.b": "1"}})", "settings: Only a PostgreSQL source takes it."},
            {"sqlite:a.db", R"({"preview_may_call": ["f"]})", "Only a PostgreSQL source"},
            {"http://127.0.0.1", R"({"ignore": ["a.b"]})", "Only a SQLite source or a PostgreSQL source"},
            {server, R"({"read_url": "sqlite:a.db"})", "read_url: Expected postgresql://"},
            {server, R"({"settings": {"a.b; RESET ALL": "1"}})", "Expected the name of a setting"},
            {server, R"({"settings": {"a.b": 7}})", "Expected a string"},
            {server, R"({"settings": ["a.b"]})", "Expected an object"},
            {server, R"({"preview_may_call": ["*"]})", "Expected the name of one function"},
            {server, R"({"ignore": ["logins"]})", "Table.Column"},
            {server, R"({"show": ["token"]})", "Table.Column"},
            {server, R"({"hide": ["a.b"], "show": ["A.B"]})", "show[0]: This column is under"}};
        for (const auto& [url, keys, message] : faults)
            VERIFY_ERROR(withSource(url, keys), ErrorCode::Configuration, message);
    }

    void aDamagedFileAlwaysGetsAPlace()
    {
        const QRegularExpression place(R"(belay\.json:\d+:\d+: \S)");
        QRandomGenerator random(7);
        for (int round = 0; round < 500; ++round) {
            QByteArray text = everyKey();
            const int at = random.bounded(static_cast<int>(text.size()));
            if (round % 3 == 0)
                text.truncate(at);
            else if (round % 3 == 1)
                text.remove(at, random.bounded(1, 9));
            else
                text[at] = static_cast<char>(random.bounded(256));
            if (const Result<Config> config = load(text); !config)
                VERIFY_CONTAINS(config.error().message, place);
        }
    }
};

BELAY_TEST(ConfigTest)
#include "config_test.moc"
