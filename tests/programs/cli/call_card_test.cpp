#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

class CallCardTest : public QObject
{
    Q_OBJECT

private slots:
    void checkNamesWhatAnAgentsToolsLack()
    {
        const Project project = Project::withDemoData();
        writeFile(project.path("agents/writer.json"), R"({"tools": ["filesystem"], "folder": "absent"})");
        writeFile(project.path("agents/builder.json"), R"({"with_dangerous_shell": true, "enable_docker": true})");
        ProgramOptions options = project.options();
        options.environment["PATH"] = project.path();
        const Exit exit = runBelay({"check"}, options);
        VERIFY_EXIT(exit, 2);
        VERIFY_CONTAINS(exit.out, "absent does not exist");
        VERIFY_CONTAINS(exit.out, "neither docker nor podman");
    }

    void aLongCommandIsMarkedAsCutAndCanBeAllowed()
    {
        const Project project = Project::withDemoData();
        FakeModelServer model(ModelApi::Anthropic);
        project.useModel(model);
        writeFile(project.path("agents/ops.json"), R"({"with_dangerous_shell": true})");
        const QString command = "echo " + QString(150, 'x') + " \x1b[2K" + QString(100, '\n') + "echo ran >> first";
        model.script({Turn::calls("run_shell", {{"command", command}}),
                      Turn::calls("run_shell", {{"command", command}}), Turn::says("Both ran.")});

        Program ask({"ask", "Go on."}, project.options(true));
        for (const char* part : {"command, 101 lines", "⟨U+001B⟩[2K", "… and 22 more lines", "No container",
                                 "at most once", "or \"always\"", "for later? "})
            QVERIFY2(ask.waitFor(part), qPrintable(part + ask.output()));
        VERIFY_CONTAINS(ask.output(), QRegularExpression(R"(echo x+\n[^x\n]+x+ ⟨U\+001B⟩)"));
        ask.type("v\n");
        QVERIFY(ask.waitFor("echo ran >> first") && ask.waitFor("for later? "));
        ask.type("session\n");
        QVERIFY2(ask.waitFor("Both ran."), qPrintable(ask.output()));
        VERIFY_EXIT(ask.waitForExit(), 0);
        QCOMPARE(readFile(project.path("first")), QByteArray("ran\nran\n"));
    }
};

BELAY_TEST(CallCardTest)
#include "call_card_test.moc"
