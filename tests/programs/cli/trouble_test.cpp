#include "tests/programs/cli/project.h"

#include <QTcpServer>

using namespace belay;
using namespace belay::test;

class TroubleTest : public QObject
{
    Q_OBJECT

    /// Runs `script` in a shell, where "$0" is the program.
    static Exit runInShell(const Project& project, const QString& script)
    {
        QProcess shell;
        shell.setWorkingDirectory(project.path());
        shell.start("sh", {"-c", script, programPath("belay")});
        if (!waitUntil([&shell] { return shell.state() == QProcess::NotRunning; }))
            abortTest("It did not end: " + script);
        return {shell.exitStatus() == QProcess::NormalExit ? shell.exitCode() : -1, shell.readAllStandardOutput(),
                shell.readAllStandardError()};
    }

private slots:
    void checkReachesEverything()
    {
        const Project project = Project::withDemoData();
        VERIFY_CONTAINS(project.run({"check"}).out, "offline model");
        FakeModelServer server;
        server.script({Turn::says("OK"), Turn::says("OK")});
        project.useModel(server);
        project.configure(
            json(R"({"models": {"complex": "fake/big"}, "sources": {"ops": {"hide": ["UNITS.Location"]}}})"));
        Json report = project.reply({"check"});
        QStringList checked;
        for (const Json& finding : report["checks"])
            checked << stringIn(finding["kind"]) + ' ' + stringIn(finding["name"]);
        QCOMPARE(checked,
                 QStringList({"config Flood relief", "source ops", "hide UNITS.Location", "action transfer_supply",
                              "agent hacker", "agent planner", "agent safecracker", "automation morning",
                              "model fake/model", "model fake/big"}));
        QCOMPARE(server.requestCount(), 2);
        QCOMPARE(server.rejections(), QStringList());
    }

    void checkNamesWhatIsMisconfigured()
    {
        const Project project = Project::withDemoData();
        project.configure(json(R"({"actions": {"typo": {"effects": ["DELETE FROM stok"]}}})"));
        const Exit action = project.run({"check"});
        VERIFY_EXIT(action, 2);
        VERIFY_CONTAINS(action.out, QRegularExpression("✗ action typo\n.*stok"));

        project.configure(json(R"({"sources": {"ops": {"hide": ["units.locaton"]}}})"));
        VERIFY_CONTAINS(project.run({"check"}).out, R"(Did you mean "units.location"?)");
    }

    void checkReportsEachAgentAndReachesItsModels()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.respondWith([](const SeenRequest&) { return Turn::says("OK"); });
        project.useModel(server);
        writeFile(project.path("agents/hacker.json"), R"({"tools": ["lockpick"]})");
        writeFile(project.path("agents/planner.json"),
                  R"({"fast_llm_model": "fake/own", "handler_path_or_dict": {"fallback_models": ["fake/spare"]}})");
        const Exit checked = project.run({"check"});
        VERIFY_EXIT(checked, 2);
        for (const char* part : {"✗ agent hacker", "hacker.json:1:12", "fake/own (its own fast_llm_model)",
                                 "model fake/own: answers", "model fake/spare: answers"})
            VERIFY_CONTAINS(checked.out, part);
    }

    void aBrokenConfigurationLosesNoProposal()
    {
        const Project project = Project::withDemoData();
        const QString id = project.proposeTransfer(5);
        const QByteArray good = readFile(project.path("belay.json"));
        writeFile(project.path("belay.json"), "{\n  \"name\": \"x\",\n}");
        for (const QStringList& words : {QStringList{"check"}, {"ask", "Hello"}, {"actions", "approve", id}}) {
            const Exit exit = project.run(words);
            VERIFY_EXIT(exit, 2);
            VERIFY_CONTAINS(exit.err, "belay.json:2:14: A trailing comma");
        }
        QCOMPARE(project.reply({"audit", "verify"})["events"], Json(1));
        VERIFY_EXIT(project.run({"audit", "verify", "--head", QString(64, '0')}), 1);
        writeFile(project.path("belay.json"), good);
        VERIFY_EXIT(project.run({"actions", "approve", id}), 0);
    }

    void anUnusableDatabaseHoldsTheApproval_data()
    {
        QTest::addColumn<QString>("trouble");
        QTest::addColumn<QString>("message");
        QTest::newRow("missing") << "missing"
                                 << "missing|not exist";
        QTest::newRow("locked") << "locked"
                                << "lock";
        QTest::newRow("corrupt") << "corrupt"
                                 << "is corrupt";
    }

    void anUnusableDatabaseHoldsTheApproval()
    {
        QFETCH(QString, trouble);
        QFETCH(QString, message);
        const Project project = Project::withDemoData();
        project.configure({{"limits", {{"query_seconds", 2}}}});
        project.reply({"ask", sendWater});
        const QString id = project.newestAction();
        const QString file = project.path("ops.db");
        const QByteArray good = readFile(file);

        std::optional<Database> otherProgram;
        if (trouble == "missing")
            QVERIFY(QFile::remove(file));
        else if (trouble == "corrupt")
            writeFile(file, good.left(100) + QByteArray(good.size() - 100, 'x'));
        else
            otherProgram.emplace(file).run("BEGIN EXCLUSIVE");

        const Exit checked = project.run({"check"});
        VERIFY_EXIT(checked, 1);
        VERIFY_CONTAINS(checked.out, QRegularExpression(message));
        const Exit held = project.run({"actions", "approve", id});
        VERIFY_EXIT(held, 1);
        VERIFY_CONTAINS(held.err, QRegularExpression(message));
        VERIFY_CONTAINS(held.err, "approve it again: belay actions approve " + id);
        QCOMPARE(QFile::exists(file), trouble != "missing");

        otherProgram.reset();
        writeFile(file, good);
        project.configure({{"limits", nullptr}});
        VERIFY_EXIT(project.run({"actions", "approve", id}), 0);
        QCOMPARE(project.water(), Json(400));
    }

    void aWrongKeyFailsTheSessionUntilItIsMended()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.requireKey("right-key");
        server.respondWith([](const SeenRequest&) { return Turn::says("Hello there."); });
        project.useModel(server);
        project.configure(json(R"({"providers": {"fake": {"api_key_env": "FAKE_KEY"}}})"));
        ProgramOptions options = project.options();
        options.environment["FAKE_KEY"] = "wrong-key-0123456789";
        for (const QStringList& words : {QStringList{"check"}, {"ask", "Hello"}}) {
            const Exit exit = runBelay(words, options);
            VERIFY_EXIT(exit, 1);
            VERIFY_CONTAINS(exit.out + exit.err, "FAKE_KEY");
            QVERIFY(!(exit.out + exit.err).contains("wrong-key"));
        }
        options.environment["FAKE_KEY"] = "right-key";
        const QString id = stringIn(project.reply({"sessions", "list"})["sessions"][0]["id"]);
        VERIFY_CONTAINS(runBelay({"sessions", "resume", id}, options).out, "Hello there.");
    }

    void anUnreachableModelIsNamed()
    {
        QTcpServer closed;
        QVERIFY(closed.listen(QHostAddress::LocalHost));
        const QString address = QString("127.0.0.1:%1").arg(closed.serverPort());
        closed.close();
        const Project project = Project::withDemoData();
        project.configure({{"providers", {{"local", {{"base_url", "http://" + address + "/v1"}, {"retries", 0}}}}}});
        const Exit exit = project.run({"ask", "--model", "local/m", "--json", "Hello"});
        VERIFY_EXIT(exit, 1);
        QCOMPARE(exit.json()["status"], Json("failed"));
        VERIFY_CONTAINS(exit.err, address);
        VERIFY_CONTAINS(exit.err, "belay sessions resume");
        VERIFY_EXIT(project.run({"ask", "--llm", "live", "Hello"}), 2);
        VERIFY_EXIT(project.run({"ask", "--model", "nobody/m", "Hello"}), 2);
    }

    void aPausedSessionEndsWithItsReason()
    {
        const Project project = Project::withDemoData();
        project.configure({{"limits", {{"model_calls", 1}}}});
        const Exit exit = project.run({"ask", sendWater});
        VERIFY_EXIT(exit, 1);
        VERIFY_CONTAINS(exit.err, "limit of 1 model call");
    }

    void aFullDiskEndsTheCommandAndLosesNoProposal()
    {
        const Project project = Project::withDemoData();
        const QString id = project.proposeTransfer(5);
        FakeModelServer server;
        server.script({Turn::says(QString("word ").repeated(400'000))});
        project.useModel(server);
        // A limit on the size of files stands in for the disk: the question fits, and the answer does not.
        const Exit exit = runInShell(project, R"(ulimit -f 1500; exec "$0" ask Hello --json)");
        VERIFY_EXIT(exit, 1);
        QCOMPARE(exit.json()["error"]["code"], Json("storage"));
        VERIFY_CONTAINS(exit.err, "disk");
        QCOMPARE(project.statusOf(id), "proposed");

        VERIFY_EXIT(runInShell(project, R"(ulimit -f 8; exec "$0" init new/place --demo)"), 1);
        QVERIFY(!QFile::exists(project.path("new")));
    }

    void failedOutputIsAFailure()
    {
        const Project project = Project::withData("CREATE TABLE t (id INTEGER PRIMARY KEY, v);"
                                                  "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c "
                                                  "LIMIT 900) INSERT INTO t SELECT i, 0 FROM c");
        const QString id = project.proposeEdit("UPDATE t SET v = printf('%.300c', 'x')");
        const Exit full = runInShell(project, R"("$0" audit export > /dev/full)");
        VERIFY_EXIT(full, 1);
        VERIFY_CONTAINS(full.err, "No space left");

        const Exit closed =
            runInShell(project, R"(("$0" actions show )" + id + R"(; echo "status $?" >&2) | head -n 1)");
        VERIFY_CONTAINS(closed.out, id);
        QCOMPARE(closed.err, "status 1\n");

        writeFile(project.path("audit.jsonl"), "earlier");
        const Exit limited = runInShell(project, R"(ulimit -f 400; exec "$0" audit export --output audit.jsonl)");
        VERIFY_EXIT(limited, 1);
        VERIFY_CONTAINS(limited.err, "Cannot write the export");
        QCOMPARE(readFile(project.path("audit.jsonl")), "earlier");
    }

    void anUnknownIdIsNotFound()
    {
        const Project project = Project::withDemoData();
        for (const QString words : {"actions show", "actions reject", "sessions show", "sessions resume"}) {
            const Exit exit = project.run(words.split(' ') << "nope"
                                                           << "--json");
            VERIFY_EXIT(exit, 1);
            QCOMPARE(exit.json()["error"]["code"], Json("not_found"));
        }
    }
};

BELAY_TEST(TroubleTest)
#include "trouble_test.moc"
