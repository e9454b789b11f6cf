#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

class UsageTest : public QObject
{
    Q_OBJECT

private slots:
    void theVersionIsPrinted()
    {
        VERIFY_CONTAINS(runBelay({"--version"}).out, QRegularExpression(R"(\Abelay \d+\.\d+\.\d+\n\z)"));
    }

    void everyCommandHasHelpAndIsInTheManual()
    {
        const Exit overview = runBelay({"--help"});
        VERIFY_EXIT(overview, 0);
        const QString manual = QString::fromUtf8(readFile(sourcePath("docs/reference/commands.md")));
        const QRegularExpression command(R"(^  ([a-z]+(?: [a-z][a-z-]*)?) )", QRegularExpression::MultilineOption);
        QStringList names;
        for (const QRegularExpressionMatch& match : command.globalMatch(overview.out)) {
            names << match.captured(1);
            const Exit help = runBelay(names.back().split(' ') << "-h");
            VERIFY_EXIT(help, 0);
            VERIFY_CONTAINS(help.out, "Usage: belay " + names.back());
            VERIFY_CONTAINS(help.out, "--json");
            QVERIFY2(manual.contains(names.back()), qPrintable(names.back()));
        }
        QVERIFY(names.contains("init") && names.contains("audit verify"));
        VERIFY_CONTAINS(runBelay({"help", "actions"}).out, "actions approve ID");
        VERIFY_EXIT(runBelay({}), 2);
    }

    void theManualPageHasEveryOptionAsText()
    {
        const QString page = runBelay({"manual"}).out;
        VERIFY_CONTAINS(page, ".SS\n\\&belay actions approve ID\n");
        VERIFY_CONTAINS(page, "\\&\\-\\-tls\\-cert FILE\n");
        const QRegularExpression requestOrText(R"(^(\.(TH|SH|SS|TP|B|BR|I|IR|RI|nh|ad)\b|\\&|\w))");
        for (const QString& line : page.split('\n', Qt::SkipEmptyParts))
            VERIFY_CONTAINS(line, requestOrText);
    }

    void bashCompletesCommandsAndOptions()
    {
        const QString script = runBelay({"completion"}).out
            + R"sh(COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _belay; echo -n "${COMPREPLY[@]}" )sh";
        const auto offered = [&script](const QString& typed) {
            QProcess bash;
            bash.start("bash", QStringList{"-c", script, "bash", "belay"} + typed.split(' '));
            bash.waitForFinished(-1);
            return QString::fromUtf8(bash.readAllStandardOutput() + bash.readAllStandardError());
        };
        QCOMPARE(offered("aud"), "audit");
        QCOMPARE(offered("-w shop actions re"), "reject resolve");
        QCOMPARE(offered("audit verify --he"), "--head --help");
        QCOMPARE(offered("actions reject a-1 --rea"), "--reason");
        QCOMPARE(offered("-w a"), "");
    }

    void wrongUsageIsNamedAndTouchesNothing_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<QString>("message");
        const auto row = [](const QString& words, const QString& message) {
            QTest::addRow("%s", qPrintable(words)) << words.split(' ') << message;
        };
        row("actoins list", R"(Did you mean "actions"?)");
        row("actions", "needs one of: list, show");
        row("actions aprove x", R"(Did you mean "approve"?)");
        row("actions approve", "ID is missing");
        row("actions show a b", R"(Unexpected argument "b")");
        row("actions list --stauts proposed", R"(Did you mean "--status"?)");
        row("actions list --status pending", "Expected one of: proposed");
        row("actions list --limit 1001", "from 1 to 1000");
        row("actions list --after x", "whole number");
        row("actions list --limit 1 --limit 2", "more than once");
        row("actions list --workspace=", "--workspace is empty");
        row("actions list -w a --attach b", "not both");
        row("actions propose x --params {a:1}", "must be a JSON object");
        row("actions propose x --params [1]", "must be a JSON object");
        row("actions edit x", "--params is missing");
        row("actions resolve x --outcome stale", "--outcome executed");
        row("ask", "PROMPT is missing");
        row("ask hello --llm real", R"(--llm cannot be "real")");
        row("ask hello --session s --model mock", "only to a new session");
        row("audit export --format xml", "jsonl, csv");
        row("audit verify --head abc", "64 hexadecimal digits");
        row("check --attach x", "Unknown option --attach");
        row("check -w nowhere", "belay init");
        row("init x", "either --demo or --data");
        row("init --demo", "DIR is missing");
    }

    void wrongUsageIsNamedAndTouchesNothing()
    {
        QFETCH(QStringList, words);
        QFETCH(QString, message);
        const QTemporaryDir home;
        const ProgramOptions options{.environment = {{"HOME", home.path()}}, .folder = home.path()};
        const Exit plain = runBelay(words, options);
        VERIFY_EXIT(plain, 2);
        VERIFY_CONTAINS(plain.err, message);
        QCOMPARE(plain.out, "");
        VERIFY_CONTAINS(stringIn(runBelay(words << "--json", options).json()["error"]["message"]), message);
        QVERIFY(QDir(home.path()).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot));
    }

    void optionsMayComeFirstAndAPromptNeedsNoQuotes()
    {
        const Project project = Project::withDemoData();
        const Exit exit = runBelay({"--json", "-w", project.path(), "ask", "--", "-list", "the", "depots"});
        VERIFY_EXIT(exit, 0);
        QCOMPARE(exit.json()["title"], Json("-list the depots"));
    }

    void aFirstCommandGetsTheDemoData()
    {
        const QTemporaryDir home;
        const Exit exit = runBelay({"ask", "Which units are critically low on water?"},
                                   {.environment = {{"HOME", home.path()}}, .folder = home.path()});
        VERIFY_EXIT(exit, 0);
        VERIFY_CONTAINS(exit.out, "UNIT-1");
    }
};

BELAY_TEST(UsageTest)
#include "usage_test.moc"
