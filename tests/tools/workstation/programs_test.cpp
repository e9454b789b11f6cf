#include "app/tools/workstation/diagnostics.h"
#include "app/tools/workstation/shell.h"
#include "tests/tools/workstation/desk.h"

#include <QStandardPaths>

#include <future>

#include <unistd.h>

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

QProcessEnvironment environmentWithKey(const QString& path = qEnvironmentVariable("PATH"))
{
    QProcessEnvironment environment;
    environment.insert("PATH", path);
    environment.insert("ANTHROPIC_API_KEY", "treasure");
    return environment;
}

/// A zombie has ended, though nothing has collected it yet.
bool hasEnded(const QByteArray& pid)
{
    QFile status("/proc/" + pid.trimmed() + "/stat");
    return !status.open(QIODevice::ReadOnly) || status.readAll().contains(") Z ");
}

/// Records its arguments, and with `run` does `body`. It is the only program in the returned `PATH`.
QProcessEnvironment standInEngine(const Desk& desk, const QString& name, const QByteArray& body)
{
    desk.writeScript("bin/" + name, "printf '%s\\n' \"$@\" > \"$1.txt\"\n[ \"$1\" = run ] || exit 0\n" + body);
    return environmentWithKey(desk.path("bin"));
}

} // namespace

class ProgramsTest : public QObject
{
    Q_OBJECT

private slots:
    void aCommandRunsInTheFolderWithoutKeysOrInput()
    {
        const Desk desk;
        desk.write("a.txt", "here\n");
        const ShellResult result = must(runShell("cat a.txt -; echo \"key=$ANTHROPIC_API_KEY\" >&2; exit 3",
                                                 desk.folder(), {}, environmentWithKey(), {}));
        QCOMPARE(result.output, "here\nkey=\n");
        QCOMPARE(result.exit.status, 3);
        QVERIFY(result.ending == ShellResult::Ending::Exited);
    }

    void onlyTheEndsOfLongOutputAreKept()
    {
        const Desk desk;
        const QString output = must(runShell("echo first; head -c 20000000 /dev/zero | tr '\\0' x; echo last",
                                             desk.folder(), {}, environmentWithKey(), {}))
                                   .output;
        QVERIFY(output.startsWith("first\nxx") && output.endsWith("xxlast\n"));
        VERIFY_CONTAINS(output, "\n[19,934,475 bytes left out]\n");
        QVERIFY(output.size() < 66'000);
    }

    void nothingOutlivesTheCommand()
    {
        const Desk desk;
        const ShellResult result = must(runShell("sleep 300 & echo $!", desk.folder(), {}, environmentWithKey(), {}));
        QVERIFY(result.output.toInt() > 0);
        QVERIFY(waitUntil([&] { return hasEnded(result.output.toUtf8()); }));
    }

    void theDeadlineEndsIt()
    {
        const Desk desk;
        const ShellResult result =
            must(runShell("sleep 300", desk.folder(), {.shellTime = 50ms}, environmentWithKey(), {}));
        QVERIFY(result.ending == ShellResult::Ending::TimedOut);
    }

    void cancellingEndsEvenAStubbornCommand()
    {
        const Desk desk;
        std::stop_source stop;
        auto running = std::async(std::launch::async, [&] {
            return runShell("trap '' TERM; sleep 300 & echo $! > new; mv new pid; wait", desk.folder(), {},
                            environmentWithKey(), stop.get_token());
        });
        QVERIFY(waitUntil([&] { return QFile::exists(desk.path("pid")); }));
        stop.request_stop();
        QVERIFY(must(running.get()).ending == ShellResult::Ending::Cancelled);
        QVERIFY(waitUntil([&] { return hasEnded(desk.read("pid")); }));
        VERIFY_ERROR(runShell("touch late", desk.folder(), {}, environmentWithKey(), stop.get_token()),
                     ErrorCode::Conflict, "before it began");
    }

    void withoutAnEngineNothingRuns()
    {
        const Desk desk;
        VERIFY_ERROR(
            runShell(": > ran", desk.folder(), {.containerImage = "alpine"}, environmentWithKey(desk.path()), {}),
            ErrorCode::Refused, "neither docker nor podman");
        QVERIFY(!QFile::exists(desk.path("ran")));
    }

    void aContainerGetsTheFolderButNotBelaysFiles_data()
    {
        QTest::addColumn<QString>("engine");
        QTest::addColumn<QString>("user");
        QTest::addColumn<bool>("isPodman");
        const QString podmansUser = geteuid() == 0 ? "\n--user=0:0\n" : "\n--userns=keep-id\n";
        QTest::newRow("docker") << QString("docker") << QString("\n--user=") << false;
        QTest::newRow("podman") << QString("podman") << podmansUser << true;
        QTest::newRow("podman as docker") << QString("docker") << podmansUser << true;
    }

    void aContainerGetsTheFolderButNotBelaysFiles()
    {
        QFETCH(QString, engine);
        QFETCH(QString, user);
        QFETCH(bool, isPodman);
        const Desk desk;
        const QProcessEnvironment environment = standInEngine(
            desk, engine,
            "echo \"inside$ANTHROPIC_API_KEY\"" + QByteArray(isPodman ? " # exec /usr/bin/podman \"$@\"" : ""));
        const Result<ShellResult> result =
            runShell(": > ran", desk.folder(), {.containerImage = "alpine"}, environment, {});
        QCOMPARE(must(result).output, "inside\n");
        QVERIFY(!QFile::exists(desk.path("ran")));
        const QString arguments = desk.read("run.txt");
        for (const QString& part :
             QStringList{user, "--network=none", "\"source=" + desk.folder().root() + "\",target=/work\n",
                         "tmpfs,\"target=/work/.belay\"", "tmpfs,\"target=/work/agents\"",
                         "/dev/null,\"target=/work/belay.json\""})
            VERIFY_CONTAINS(arguments, part);
        QCOMPARE(arguments.count(",notmpcopyup\n"), isPodman ? 2 : 0);
        QVERIFY(arguments.endsWith("\nalpine\n-s\nKILL\n125\nsh\n-c\n--\n: > ran\n"));
    }

    void aCancelledContainerIsRemoved()
    {
        const Desk desk;
        const QProcessEnvironment environment = standInEngine(desk, "docker", ": > started; /bin/sleep 300");
        std::stop_source stop;
        auto running = std::async(std::launch::async, [&] {
            return runShell("true", desk.folder(), {.containerImage = "alpine"}, environment, stop.get_token());
        });
        QVERIFY(waitUntil([&] { return QFile::exists(desk.path("started")); }));
        stop.request_stop();
        QCOMPARE(must(running.get()).strayContainer, QString());
        const QByteArray name = desk.read("run.txt").split('\n').at(2).split('=').at(1);
        QCOMPARE(desk.read("rm.txt"), "rm\n--force\n" + name + '\n');
    }

    void aContainerThatCannotBeRemovedIsNamed()
    {
        const Desk desk;
        desk.writeScript("bin/docker", "[ \"$1\" = run ] && exec /bin/sleep 300\nprintf %s \"$3\" > name.txt\nexit 1");
        WorkstationSettings settings{.containerImage = "alpine"};
        settings.shellTime = 50ms;
        const ShellResult result =
            must(runShell("true", desk.folder(), settings, environmentWithKey(desk.path("bin")), {}));
        QVERIFY(result.strayContainer.startsWith("belay-"));
        QCOMPARE(result.strayContainer.toUtf8(), desk.read("name.txt"));
    }

    void clangdJudgesTheNewText()
    {
        if (QStandardPaths::findExecutable("clangd").isEmpty())
            QSKIP("clangd is not installed.");
        const Desk desk;
        desk.write("my cöde/a+b.c", "int old = broken;\n");
        desk.write("my cöde/b.h", "int known;\n");
        const auto check = [&desk](const QByteArray& text) {
            return must(diagnose({"clangd"}, desk.folder(), "my cöde/a+b.c", text, environmentWithKey(), 60s, {}));
        };
        QCOMPARE(check("\uFEFF#include \"b.h\"\r\nint f(void) { return known; }\r\n"), QStringList());
        QCOMPARE(check("int f(void)\n{ return é; }\n"), QStringList{"Line 2: error: Use of undeclared identifier 'é'"});
        QCOMPARE(desk.read("my cöde/a+b.c"), "int old = broken;\n");
    }

    void anEmptyFirstReportIsNotTheLastWord()
    {
        const Desk desk;
        const auto says = [](const Json& message) {
            const QByteArray body = toBytes(message);
            return QByteArray("printf 'Content-Length: " + QByteArray::number(body.size()) + "\\r\\n\\r\\n%s' '" + body
                              + "'\n");
        };
        const Json problems = Json::array({Json{{"severity", 1}, {"message", "Wrong type"}}});
        const auto reports = [&](const Json& diagnostics) {
            return says(
                {{"method", "textDocument/publishDiagnostics"},
                 {"params", {{"uri", "file://" + desk.folder().root() + "/a.ts"}, {"diagnostics", diagnostics}}}});
        };
        const auto check = [&desk](const QByteArray& script, Milliseconds limit = 60s) {
            desk.writeScript("server", script + "exec sleep 300");
            return diagnose({"./server"}, desk.folder(), "a.ts", "", environmentWithKey(), limit, {});
        };
        const QStringList found{"Line 1: error: Wrong type"};
        const QByteArray nothing = reports(Json::array());
        QCOMPARE(must(check(nothing + reports(problems))), found);
        QCOMPARE(must(check(reports(problems) + nothing)), found);
        QCOMPARE(must(check(nothing)), QStringList());
        QCOMPARE(must(check(nothing + says({{"id", 2}, {"result", {{"items", problems}}}}))), found);
        const QByteArray busy =
            says({{"method", "$/progress"}, {"params", {{"token", 1}, {"value", {{"kind", "begin"}}}}}});
        VERIFY_ERROR(check(busy + nothing, 5s), ErrorCode::Timeout, "in time");
    }

    void aBrokenLanguageServerIsNamed()
    {
        const Desk desk;
        const auto check = [&desk](const QByteArray& script, Milliseconds limit = 60s) {
            desk.writeScript("server", script);
            return diagnose({"./server"}, desk.folder(), "a.c", "", environmentWithKey(), limit, {});
        };
        VERIFY_ERROR(check("exit 4"), ErrorCode::Unavailable, "./server exited with status 4");
        VERIFY_ERROR(check("yes"), ErrorCode::Invalid, "does not speak");
        VERIFY_ERROR(check("sleep 300", 50ms), ErrorCode::Timeout, "in time");
        VERIFY_ERROR(diagnose({"absent-server"}, desk.folder(), "a.c", "", environmentWithKey(), 60s, {}),
                     ErrorCode::Unavailable, "absent-server");
    }
};

BELAY_TEST(ProgramsTest)
#include "programs_test.moc"
