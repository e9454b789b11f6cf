#include "app/tools/workspace/workspace.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class ToolServersConfigTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    Result<Config> load(const QByteArray& text)
    {
        QProcessEnvironment environment;
        environment.insert("HOME", "/home/ada");
        environment.insert("TOKEN", "hunter2");
        environment.insert("ANTHROPIC_API_KEY", "not for servers");
        writeFile(configPath(m_folder.path()), text);
        return loadConfig(m_folder.path(), environment);
    }

    Result<Config> loadEntry(const QByteArray& entry) { return load("{\"mcpServers\": {\"a\": " + entry + "}}"); }
    mcp::client::ServerSpec specOf(const QByteArray& entry) { return must(loadEntry(entry)).toolServers.at(0); }

private slots:
    // Defined below, because moc takes the URLs in their raw strings for comments.
    void fromClaudeDesktop();
    void fromClaudeCode();
    void fromCursor();
    void fromVsCode();
    void secretsInArgumentsAreKnown();
    void onlyLongValuesNamedAsKeysAreCredentials();
    void whatIsUnsupportedIsNamed();
};

void ToolServersConfigTest::fromClaudeDesktop()
{
    const auto spec = specOf(R"({"command": "npx", "args": ["-y", " a b ", ""], "env": {"KEY": "literal-key"}})");
    QCOMPARE(spec.process.program, "npx");
    QCOMPARE(spec.process.arguments, QStringList({"-y", " a b ", ""}));
    QCOMPARE(spec.process.folder, m_folder.path());
    QStringList variables = spec.process.environment.toStringList();
    variables.sort();
    QCOMPARE(variables, QStringList({"HOME=/home/ada", "KEY=literal-key"}));
    QVERIFY(spec.secrets.contains("literal-key") && !spec.trusted);
}

void ToolServersConfigTest::fromClaudeCode()
{
    const auto spec = specOf(R"({"type": "http", "url": "${BASE:-https://tools.example}/mcp?key=in-query",
        "headers": {"Authorization": "Bearer ${TOKEN}", "X-Extra": "${ABSENT:-}"}, "timeout": 600000, "trusted": true})");
    QCOMPARE(spec.url.toString(), "https://tools.example/mcp?key=in-query");
    QCOMPARE(spec.place(), "https://tools.example");
    QVERIFY(spec.headers == mcp::Headers({{"authorization", "Bearer hunter2"}, {"x-extra", ""}}));
    QVERIFY(spec.timeout == std::chrono::minutes(10) && spec.trusted);
    QVERIFY(spec.secrets.contains("hunter2") && spec.secrets.contains("in-query"));
}

void ToolServersConfigTest::onlyLongValuesNamedAsKeysAreCredentials()
{
    const auto spec = specOf(R"({"command": "x", "args": ["postgresql://ada:in-the-address@db/shop"], "env": {
        "API_KEY": "in-the-environment", "PASSWORD": "postgres", "TEAM": "customer-support", "KEY": "/etc/shop/key"}})");
    QCOMPARE(spec.credentials, QStringList({"in-the-address", "in-the-environment"}));
}

void ToolServersConfigTest::fromCursor()
{
    const auto spec =
        specOf(R"({"command": "${userHome}/bin/server --api-key ${env:TOKEN} ${workspaceFolder}${/}$${x}"})");
    QCOMPARE(spec.process.program, "/home/ada/bin/server");
    QCOMPARE(spec.process.arguments, QStringList({"--api-key", "hunter2", m_folder.filePath("${x}")}));
}

void ToolServersConfigTest::fromVsCode()
{
    const Config config = must(load(R"({"inputs": [], "servers": {
        "io.github.ada/My Server": {"type": "stdio", "command": "x", "cwd": "~/work", "env": {"PORT": 80, "HOME": null},
                                    "gallery": true, "version": "1.0"},
        "off": {"disabled": true, "command": "${ABSENT}"}}})"));
    QCOMPARE(config.toolServers.size(), 1U);
    QCOMPARE(config.toolServers[0].name, "io.github.ada_My_Server");
    QCOMPARE(config.toolServers[0].process.folder, "/home/ada/work");
    QCOMPARE(config.toolServers[0].process.environment.toStringList(), QStringList{"PORT=80"});
}

void ToolServersConfigTest::secretsInArgumentsAreKnown()
{
    const auto spec = specOf(R"({"command": "x", "args": ["postgres://ada:first-one@db/x", "--token", "second-one"]})");
    QVERIFY(spec.secrets.contains("first-one") && spec.secrets.contains("second-one"));
}

void ToolServersConfigTest::whatIsUnsupportedIsNamed()
{
    const std::pair<const char*, const char*> cases[] = {
        {"{}", "mcpServers.a.command: This key is missing"},
        {"7", "Expected an object"},
        {R"({"type": "sse", "url": "https://h/sse"})", "not support the \"sse\" transport"},
        {R"({"command": "x", "envFile": ".env"})", "a.envFile: Belay does not support it"},
        {R"({"url": "https://h", "oauth": {"clientId": "c"}})", "a.oauth: Belay does not support it"},
        {R"({"command": "x", "env": {"K": "${input:key}"}})", "a.env.K: Belay does not support ${input:"},
        {R"({"command": "x", "args": ["${ABSENT}"]})", "variable ABSENT is not set"},
        {R"({"command": "x", "args": ["${config:a}"]})", "Expected a variable"},
        {R"({"command": "x", "args": "-y"})", "Expected a list"},
        {R"({"command": "x", "url": "https://h"})", "a.command: A server with a URL"},
        {R"({"command": "x", "timeout": 60})", "in milliseconds"},
        {R"({"comand": "x"})", "Did you mean \"command\""},
        {R"({"url": "h/mcp"})", "starts with http"},
        {R"({"url": "https://ada:pw@h"})", "password in the URL"},
        {R"({"url": "https://h", "headers": {"A": "b\r\nHost: c"}})", "printable ASCII"}};
    for (const auto& [entry, message] : cases)
        VERIFY_ERROR(loadEntry(entry), ErrorCode::Configuration, message);
    VERIFY_ERROR(load(R"({"mcpServers": {"a b": {"command": "x"}}, "servers": {"a__b": {"command": "x"}}})"),
                 ErrorCode::Configuration, "already has the name a_b");
}

BELAY_TEST(ToolServersConfigTest)
#include "tool_servers_test.moc"
