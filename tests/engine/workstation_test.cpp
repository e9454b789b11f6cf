#include "tests/support/rig/rig.h"

#include <QStandardPaths>

#include <unistd.h>

using namespace belay;
using namespace belay::test;

class WorkstationTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    [[nodiscard]] QString path(const QString& name) const { return rig->folder() + "/site/" + name; }

    void define(const Json& more = Json::object())
    {
        Json file = {{"tools", {"filesystem"}}, {"folder", "site"}, {"with_dangerous_shell", true}};
        file.update(more);
        writeFile(rig->folder() + "/agents/ops.json", toBytes(file));
    }

    Action cardFor(const char* tool, const Json& arguments)
    {
        rig->model().script({Turn::calls(tool, arguments), Turn::says("Done.")});
        return rig->get(GetAction{rig->ask().pendingActions.at(0)});
    }

    QString toldAbout(const Action& action)
    {
        rig->rest(action.sessionId);
        return rig->model().lastRequest().results.back().text;
    }

    Action startLongCommand()
    {
        Action card = cardFor("run_shell", {{"command", "echo $$ >> new; cp new copy; mv copy pid; exec sleep 300"}});
        must(rig->send(ApproveAction{card.id}));
        if (!waitUntil([this] { return QFile::exists(path("pid")); }))
            abortTest("The command did not start.");
        return card;
    }

    bool commandIsGone() { return !QFile::exists("/proc/" + readFile(path("pid")).trimmed()); }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        QVERIFY(QDir(rig->folder()).mkdir("site") && QDir(rig->folder()).mkdir("agents"));
        writeFile(path("a.c"), "int a;\r\nint b;\r\n");
        define();
        rig->start();
    }

    void cleanup() { QCOMPARE(std::exchange(rig, nullptr)->model().rejections(), QStringList()); }

    void aWriteIsUndoneByteForByte_data()
    {
        QTest::addColumn<QByteArray>("tool");
        QTest::addColumn<QByteArray>("arguments");
        QTest::newRow("edit") << QByteArray("edit_file")
                              << toBytes({{"path", "a.c"}, {"old_text", "b;"}, {"new_text", "c;"}});
        QTest::newRow("create") << QByteArray("write_file") << toBytes({{"path", "new.c"}, {"text", "int n;"}});
        QTest::newRow("delete") << QByteArray("delete_file") << toBytes({{"path", "a.c"}});
    }

    void aWriteIsUndoneByteForByte()
    {
        QFETCH(QByteArray, tool);
        QFETCH(QByteArray, arguments);
        const auto files = [this] {
            QMap<QString, QByteArray> texts;
            for (const QString& name : QDir(path({})).entryList(QDir::Files))
                texts[name] = readFile(path(name));
            return texts;
        };
        const auto before = files();
        const Action write = rig->approve(cardFor(tool, json(arguments)).id);
        rig->rest(write.sessionId);
        const auto after = files();
        QVERIFY(after != before);

        const Action undo = must(rig->send(UndoAction{write.id}));
        QCOMPARE(files(), after);
        rig->start();
        QCOMPARE(rig->approve(undo.id).status, ActionStatus::Executed);
        QCOMPARE(files(), before);
        QCOMPARE(rig->get(GetAction{write.id}).undoneBy, undo.id);
        QCOMPARE(rig->approve(must(rig->send(UndoAction{undo.id})).id).status, ActionStatus::Executed);
        QCOMPARE(files(), after);
    }

    void anUndoNeverLosesALaterEdit()
    {
        const Action write = rig->approve(cardFor("write_file", {{"path", "a.c"}, {"text", "int c;"}}).id);
        rig->rest(write.sessionId);
        const Action undo = must(rig->send(UndoAction{write.id}));
        writeFile(path("a.c"), "mine");
        QCOMPARE(rig->approve(undo.id).status, ActionStatus::Stale);
        VERIFY_ERROR(rig->send(UndoAction{write.id}), ErrorCode::Conflict, "\"a.c\" has changed since");
        QCOMPARE(readFile(path("a.c")), "mine");

        const Action command = rig->approve(cardFor("run_shell", {{"command", "true"}}).id);
        rig->rest(command.sessionId);
        VERIFY_ERROR(rig->send(UndoAction{command.id}), ErrorCode::Conflict, "cannot be undone");
    }

    void aSubagentWorksInItsParentsFolder()
    {
        QVERIFY(QDir(rig->folder()).mkdir("vault"));
        writeFile(rig->folder() + "/vault/keys.txt", "secret");
        writeFile(rig->folder() + "/agents/keeper.json", toBytes({{"tools", {"filesystem"}}, {"folder", "vault"}}));
        rig->model().script({Turn::calls("spawn_agent", {{"agent", "keeper"}, {"task", "List."}}),
                             Turn::calls("list_files"), Turn::says("Listed."), Turn::says("Done.")});
        QCOMPARE(rig->ask().answer, "Done.");
        const QString listed = rig->model().requests().at(2).results.back().text;
        QVERIFY2(listed.contains("a.c") && !listed.contains("keys"), qPrintable(listed));
    }

    void readsNeedNoCard()
    {
        define({{"vfs_max_window_lines", 1}});
        rig->model().script({Turn::calls("read_file", {{"path", "a.c"}, {"start", 2}})
                                 .andCalls("list_files")
                                 .andCalls("search_files", {{"text", "int"}})
                                 .andCalls("read_file", {{"path", "../shop.db"}})
                                 .andCalls("read_file", {{"file", "a.c"}}),
                             Turn::says("Done.")});
        QCOMPARE(rig->ask().answer, "Done.");
        const auto results = rig->model().lastRequest().results;
        QCOMPARE(results.at(0).text, "2\tint b;\n[2 to 2 of 2 lines]");
        VERIFY_CONTAINS(results.at(1).text, "a.c");
        VERIFY_CONTAINS(results.at(2).text, "Go on with start 2");
        VERIFY_CONTAINS(results.at(3).text, "outside your folder");
        VERIFY_CONTAINS(results.at(4).text, "no argument \"file\"");
        QVERIFY(rig->get(ListActions{}).items.empty());
    }

    void nothingOpensTheSourceOrTheStore()
    {
        QCOMPARE(link(qPrintable(rig->shopPath()), qPrintable(path("shop.txt"))), 0);
        QCOMPARE(link(qPrintable(rig->storePath() + "-shm"), qPrintable(path("store.txt"))), 0);
        rig->model().script({Turn::calls("read_file", {{"path", "shop.txt"}})
                                 .andCalls("delete_file", {{"path", "store.txt"}})
                                 .andCalls("search_files", {{"text", "bolts"}})
                                 .andCalls("run_shell", {{"command", "cat ../.belay/store.db"}}),
                             Turn::says("Done.")});
        QCOMPARE(rig->ask().answer, "Done.");
        const auto results = rig->model().lastRequest().results;
        VERIFY_CONTAINS(results.at(0).text, "part of a database");
        VERIFY_CONTAINS(results.at(1).text, "belongs to Belay");
        QCOMPARE(results.at(2).text, "[0 matching lines]");
        VERIFY_CONTAINS(results.at(3).text, "leads into .belay");

        for (const char* file : {"../shop.db", "../.belay/lock", "../site/shop.txt"}) {
            define({{"handler_path_or_dict", file}});
            rig->start();
            const Result<Session> started = rig->send(StartSession{.prompt = "Go on."});
            QVERIFY(!started);
            VERIFY_CONTAINS(started.error().message, "part of a database");
        }
    }

    void aRuleJudgesTheFileThatIsReallyRead()
    {
        writeFile(path("pay.txt"), "int salary;");
        QVERIFY(QFile::link("pay.txt", path("other.txt")));
        rig->configure({{"rules",
                         Json::array({Json{{"name", "private"},
                                           {"tool", "read_file"},
                                           {"arguments", {{"path", "pay.txt"}}},
                                           {"decision", "deny"}}})}});
        rig->model().script({Turn::calls("read_file", {{"path", "./pay.txt"}})
                                 .andCalls("read_file", {{"path", path("other.txt")}})
                                 .andCalls("search_files", {{"text", "int"}})
                                 .andCalls("search_files", {{"text", "int"}, {"names", "*.c"}}),
                             Turn::says("Done.")});
        QCOMPARE(rig->ask().answer, "Done.");
        const auto results = rig->model().lastRequest().results;
        for (std::size_t i = 0; i < 3; ++i)
            QCOMPARE(results.at(i).text, "This reaches \"pay.txt\", which the rule \"private\" denies. Leave it out.");
        VERIFY_CONTAINS(results.at(3).text, "2 matching lines");
    }

    void anAgentThatDidNotAskHasNoSuchTools()
    {
        QVERIFY(QFile::remove(rig->folder() + "/agents/ops.json"));
        rig->model().script(
            {Turn::calls("run_shell", {{"command", "true"}}).andCalls("list_files"), Turn::says("Done.")});
        QCOMPARE(rig->ask().answer, "Done.");
        for (const int index : {0, 1})
            VERIFY_CONTAINS(rig->model().lastRequest().results.at(index).text, "not given the tool");
    }

    void aWriteWaitsAcrossARestartAndIsAudited()
    {
        const Action card = cardFor(
            "edit_file", {{"path", "./a.c"}, {"old_text", "b;"}, {"new_text", "b;\nint c;"}, {"reason", "We need c."}});
        QCOMPARE(card.summary, "a.c: 1 line added, 0 removed");
        QCOMPARE(card.reason, "We need c.");
        QCOMPARE(readFile(path("a.c")), "int a;\r\nint b;\r\n");
        rig->start();
        QCOMPARE(rig->approve(card.id).status, ActionStatus::Executed);
        QCOMPARE(readFile(path("a.c")), "int a;\r\nint b;\r\nint c;\r\n");
        VERIFY_CONTAINS(toldAbout(card), "executed");
        QVERIFY(!toldAbout(card).contains("int a;"));
        QCOMPARE(rig->trail(card.id), QStringList({"proposed", "approved", "executed"}));
    }

    void ofTwoWritesToOneFileTheSecondGoesStale()
    {
        rig->model().script(
            {Turn::calls("write_file", {{"path", "a.c"}, {"text", "one"}}).andCalls("delete_file", {{"path", "a.c"}}),
             Turn::says("Done.")});
        const std::vector<ActionId> cards = rig->ask().pendingActions;
        QCOMPARE(rig->approve(cards.at(0)).status, ActionStatus::Executed);
        QCOMPARE(rig->approve(cards.at(1)).status, ActionStatus::Stale);
        QCOMPARE(readFile(path("a.c")), "one");
    }

    void anOperatorCanEditTheText()
    {
        const Action card = cardFor("write_file", {{"path", "new.txt"}, {"text", "theirs"}});
        const Action edited = must(rig->send(EditAction{card.id, {{"text", "mine"}}}));
        QCOMPARE(rig->approve(edited.id).status, ActionStatus::Executed);
        QCOMPARE(readFile(path("new.txt")), "mine");
        VERIFY_CONTAINS(toldAbout(card), "mine");
    }

    void rulesJudgeTheRealPath()
    {
        QVERIFY(QFile::link("a.c", path("alias.md")));
        rig->configure(
            json(R"({"rules": [{"tool": "write_file", "arguments": {"path": "*.md"}, "decision": "allow"}]})"));
        rig->model().script({Turn::calls("write_file", {{"path", "notes.md"}, {"text", "x"}})
                                 .andCalls("write_file", {{"path", "alias.md"}, {"text", "x"}})});
        QCOMPARE(rig->ask().pendingActions.size(), 1);
        QCOMPARE(readFile(path("notes.md")), "x");
        QCOMPARE(readFile(path("a.c")), "int a;\r\nint b;\r\n");
    }

    void diagnosticsReachTheCardAndNotTheModel()
    {
        if (QStandardPaths::findExecutable("clangd").isEmpty())
            QSKIP("clangd is not installed.");
        define({{"enable_lsp", true}});
        const Action card = cardFor("write_file", {{"path", "a.c"}, {"text", "int a;\nint b = c;\n"}});
        QCOMPARE(card.remarks, QStringList{"Line 2: error: Use of undeclared identifier 'c'"});
        rig->approve(card.id);
        QVERIFY(!toldAbout(card).contains("undeclared"));

        define(json(R"({"enable_lsp": true, "language_server": {"command": "absent-server", "extensions": ["c"]}})"));
        VERIFY_CONTAINS(cardFor("write_file", {{"path", "b.c"}, {"text", ""}}).remarks.at(0), "not checked");
    }

    void aCommandRunsOnceApproved()
    {
        const Action card = cardFor("run_shell", {{"command", "touch ran; ls; exit 3"}});
        QCOMPARE(card.kind, ActionKind::Shell);
        QVERIFY(!QFile::exists(path("ran")));
        QCOMPARE(rig->approve(card.id).status, ActionStatus::Failed);
        QCOMPARE(toldAbout(card), "The command exited with status 3.\na.c\nran\n");
    }

    void aCardDoesNotOutliveTheSettingsThatItShowed()
    {
        for (const Json& change : {Json{{"folder", "."}}, Json{{"with_dangerous_shell", false}}}) {
            define();
            const Action card = cardFor("run_shell", {{"command", "touch ran"}});
            define(change);
            std::ignore = rig->send(ApproveAction{card.id});
            QCOMPARE(rig->rest(card.sessionId).answer, "Done.");
            QVERIFY(!QFile::exists(path("ran")) && !QFile::exists(path("../ran")));
        }
    }

    void stoppingTheSessionEndsItsCommand()
    {
        const Action card = startLongCommand();
        VERIFY_OK(rig->send(StopSession{card.sessionId}));
        QVERIFY(waitUntil([&] { return rig->get(GetAction{card.id}).status == ActionStatus::Unknown; }));
        QVERIFY(commandIsGone());
    }

    void aCommandThatBelayBrokeOffIsNeverRunAgain()
    {
        const Action card = startLongCommand();
        rig->start();
        QVERIFY(commandIsGone());
        VERIFY_CONTAINS(toldAbout(card), "unknown");
        QCOMPARE(readFile(path("new")).count('\n'), 1);
    }

    void aCommandPastItsDeadlineIsUnknown()
    {
        define({{"shell_seconds", 1}});
        const Action card = cardFor("run_shell", {{"command", "echo step $((1 + 2)); sleep 300"}});
        const QString note = rig->approve(card.id).note;
        VERIFY_CONTAINS(note, "limit of 1 s");
        QVERIFY(!note.contains("step 3"));
        VERIFY_CONTAINS(toldAbout(card), "unknown");
        VERIFY_CONTAINS(toldAbout(card), "step 3");
        VERIFY_CONTAINS(cardFor("run_shell", card.params).remarks.at(0), "Possible duplicate");
    }
};

BELAY_TEST(WorkstationTest)
#include "workstation_test.moc"
