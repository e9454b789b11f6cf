#include "app/agents/registry/agent_file.h"
#include "app/tools/workstation/tool_specs.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class WorkstationKeysTest : public QObject
{
    Q_OBJECT

    static Result<AgentProfile> profileOf(const QByteArray& text)
    {
        const Result<AgentFile> file = readAgentFile({}, "coder", "agents/coder.json", text);
        return file ? file->builder.build({}, {}) : file.error();
    }

private slots:
    void theToolsAreOffUnlessAskedFor()
    {
        const QStringList usual = must(profileOf(R"({"enable_docker": true, "enable_lsp": true})")).info.tools;
        for (const ToolSpec& tool : workstationTools())
            QVERIFY(!usual.contains(tool.name));
        QCOMPARE(must(profileOf(R"({"tools": ["filesystem"]})")).info.tools, usual + fileToolNames());
        QCOMPARE(must(profileOf(R"({"tools": ["read_file"], "with_dangerous_shell": true})")).info.tools,
                 usual + QStringList({"read_file", "run_shell"}));
    }

    void eachKeyIsRead()
    {
        const WorkstationSettings settings = must(profileOf(R"({
            "folder": "../site", "vfs_max_window_lines": 40, "shell_seconds": 9, "enable_docker": true,
            "docker_image": "alpine", "enable_lsp": true,
            "language_server": {"command": "pylsp", "args": ["-v"], "extensions": [".PY", "pyi"]}})"))
                                                 .workstation;
        QCOMPARE(settings.folder, "../site");
        QCOMPARE(settings.windowLines, 40);
        QCOMPARE(settings.shellTime.count(), 9'000);
        QCOMPARE(settings.containerImage, "alpine");
        QCOMPARE(settings.languageServer->arguments, QStringList{"-v"});
        QCOMPARE(settings.languageServer->extensions, QStringList({"py", "pyi"}));
        QCOMPARE(must(profileOf(R"({"enable_lsp": true})")).workstation.languageServer->command, "clangd");
    }

    void mistakesAreNamed()
    {
        for (const auto& [text, part] : {std::pair(R"({"tools": ["run_shell"]})", "with_dangerous_shell"),
                                         {R"({"tools": ["file_system"]})", "\"filesystem\""},
                                         {R"({"docker_image": "alpine"})", "enable_docker"},
                                         {R"({"enable_docker": true, "docker_image": "--privileged"})", "docker_image"},
                                         {R"({"vfs_max_window_lines": 0})", "vfs_max_window_lines"},
                                         {R"({"language_server": {"command": "pylsp"}})", "extensions"}})
            VERIFY_ERROR(profileOf(text), ErrorCode::Configuration, part);
    }
};

BELAY_TEST(WorkstationKeysTest)
#include "workstation_keys_test.moc"
