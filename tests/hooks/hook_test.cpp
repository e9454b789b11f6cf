#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

#include <csignal>

using namespace belay;
using namespace belay::test;

class HookTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;
    std::unique_ptr<QTemporaryDir> project;
    QStringList target;
    int events = 0;

    QString eventFile(const char* name, Json event)
    {
        event.update({{"hook_event_name", name}, {"session_id", "abc"}, {"cwd", project->path()}});
        QString path = rig->folder() + QString("/event-%1").arg(++events);
        writeFile(path, toBytes(event));
        return path;
    }

    std::unique_ptr<Program> hook(const char* name, const Json& event = Json::object(),
                                  const char* agent = "claude-code")
    {
        return std::make_unique<Program>(QStringList{"hook", agent} + target,
                                         ProgramOptions{.inputFile = eventFile(name, event)});
    }

    /// All that a status event gives back to the agent.
    QByteArray tell(const char* name, const Json& event = Json::object(), const char* agent = "claude-code")
    {
        const Exit exit = hook(name, event, agent)->waitForExit();
        return exit.status == 0 && exit.out.isEmpty() ? QByteArray() : exit.describe();
    }

    static Json call(const char* tool, const Json& input, const char* id = "call-1")
    {
        return {{"tool_name", tool}, {"tool_input", input}, {"tool_use_id", id}};
    }

    static Json bash(const char* command, const char* id = "call-1")
    {
        return call("Bash", {{"command", command}}, id);
    }

    static QString verdictOf(Program& program)
    {
        const Exit exit = program.waitForExit();
        if (exit.status != 0)
            return exit.describe();
        const Json output = member(exit.json(), "hookSpecificOutput");
        return stringIn(member(output, "permissionDecision")) + ": "
            + stringIn(member(output, "permissionDecisionReason"));
    }

    Action card()
    {
        std::vector<Action> open;
        if (!waitUntil(
                [&] { return !(open = rig->get(ListActions{.statuses = {ActionStatus::Proposed}}).items).empty(); }))
            abortTest("No card came.");
        return open.front();
    }

    ActionStatus statusOf(const Action& action) { return rig->get(GetAction{action.id}).status; }
    QString shown(const Action& action)
    {
        return runBelay({"actions", "show", action.id.text, "--attach", rig->link()}).out;
    }

    QString roster()
    {
        QStringList lines;
        const Session session = rig->get(ListSessions{}).items.at(0);
        for (const Member& member : session.members)
            lines
                << QString("%1 %2 %3").arg(member.name.section('-', 0, 0), nameOf(member.state), member.tool).trimmed();
        return lines.join(", ");
    }

private slots:
    void init()
    {
        project = std::make_unique<QTemporaryDir>();
        rig = std::make_unique<ServedRig>();
        rig->serve();
        target = QStringList{"--attach", rig->link(rig->addToken("laptop", Role::Agent))};
    }

    void cleanup() { rig.reset(); }

    void anAllowedCardStaysApprovedUntilTheAgentReports()
    {
        for (const auto& [report, status] :
             {std::pair("PostToolUse", ActionStatus::Executed), {"PostToolUseFailure", ActionStatus::Failed}}) {
            const auto asking = hook("PreToolUse", bash("make \u202Etest\nrm -rf build"));
            const Action action = card();
            VERIFY_CONTAINS(shown(action), "▸ command, 2 lines\n│ 1   make ⟨U+202E⟩test\n│ 2   rm -rf build\n");
            QCOMPARE(stringIn(member(action.params, "cwd")), project->path());
            VERIFY_EXIT(runBelay({"actions", "approve", action.id.text, "--attach", rig->link()}), 0);
            VERIFY_CONTAINS(verdictOf(*asking), "allow: Approved in Belay by owner");
            QCOMPARE(statusOf(action), ActionStatus::Approved);
            QCOMPARE(tell(report, {{"tool_use_id", "call-1"}, {"tool_response", {{"stdout", "42 passed"}}}}), "");
            QCOMPARE(statusOf(action), status);
            QCOMPARE(rig->transcript(action.sessionId).back().text, "42 passed");
        }
    }

    void aRejectionCarriesItsReason()
    {
        const auto asking = hook("PreToolUse", bash("git push -f"));
        VERIFY_OK(rig->send(RejectAction{card().id, "Open a pull request."}));
        QCOMPARE(verdictOf(*asking), "deny: Rejected in Belay by ada. Open a pull request.");
        VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", bash("git push -f"))), "already rejected");
    }

    void rulesAndAllowancesAnswerWithoutACard()
    {
        rig->configure(
            json(R"({"rules": [{"name": "reads", "tool": "Read", "agent": "claude-code", "decision": "allow"},
            {"name": "no-sudo", "tool": "Bash", "arguments": {"command": "*sudo*"}, "decision": "deny"}]})"));
        VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", call("Read", {{"file_path", "a"}}))),
                        "allow: Approved in Belay by rule:reads");
        const auto asking = hook("PreToolUse", bash("ls", "call-2"));
        VERIFY_EXIT(runBelay({"actions", "approve", card().id.text, "--allow", "session", "--attach", rig->link()}), 0);
        VERIFY_CONTAINS(verdictOf(*asking), "allow");
        VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", bash("pwd", "call-3"))), "allow: Approved in Belay by rule:");
        QCOMPARE(verdictOf(*hook("PreToolUse", bash("sudo ls", "call-4"))),
                 "deny: Belay refused the call. Denied by the rule \"no-sudo\".");
    }

    void anEditIsADiffOfTheRealFileAndGoesStale()
    {
        const QString file = project->filePath("a.txt");
        writeFile(file, "\uFEFFone\r\ntwo\r\ntwo\r\n");
        const auto asking = hook(
            "PreToolUse",
            call("Edit", {{"file_path", file}, {"old_string", "two\n"}, {"new_string", "2\n"}, {"replace_all", true}}));
        const Action action = card();
        QCOMPARE(action.summary, "a.txt: 2 lines added, 2 removed");
        VERIFY_CONTAINS(shown(action), "│ 1   one\n│ 2 - two\n│ 3 - two\n│ 2 + 2\n│ 3 + 2\n");
        writeFile(file, "two\n");
        VERIFY_OK(rig->send(ApproveAction{action.id}));
        VERIFY_CONTAINS(verdictOf(*asking), "deny: The file changed");
        QCOMPARE(statusOf(action), ActionStatus::Failed);

        const auto writing = hook("PreToolUse", call("Write", {{"file_path", "b.txt"}, {"content", "new"}}));
        VERIFY_CONTAINS(shown(card()), "b.txt (new)\n│ 1 + new\n│   \\ no line break at the end\n");
        VERIFY_OK(rig->send(ApproveAction{card().id}));
        VERIFY_CONTAINS(verdictOf(*writing), "allow");
        QVERIFY(!QFile::exists(project->filePath("b.txt")));
    }

    void anEditThatCannotBePreviewedShowsItsArguments()
    {
        const auto asking =
            hook("PreToolUse", call("Edit", {{"file_path", "absent"}, {"old_string", "a"}, {"new_string", "b\nc"}}));
        const QString text = shown(card());
        VERIFY_CONTAINS(text, "old_string = \"a\"");
        VERIFY_CONTAINS(text, "new_string, 2 lines");
    }

    void codexGetsSilenceOrADenial()
    {
        const char* patch = "*** Begin Patch\n*** Update File: a.c\n@@\n keep\n-old\n+new\n*** End Patch\n";
        const auto patching = hook("PreToolUse", call("apply_patch", {{"command", patch}}), "codex");
        const Action action = card();
        QCOMPARE(action.summary, "a.c");
        VERIFY_CONTAINS(shown(action), "│ ▸ *** Update File: a.c\n│ ⋮ @@\n│   keep\n│ - old\n│ + new\n");
        VERIFY_OK(rig->send(ApproveAction{action.id}));
        const Exit allowed = patching->waitForExit();
        VERIFY_EXIT(allowed, 0);
        QCOMPARE(allowed.out, "");
        QCOMPARE(tell("PostToolUse", {{"tool_use_id", "call-1"}, {"tool_response", "Done!"}}, "codex"), "");
        QCOMPARE(statusOf(action), ActionStatus::Executed);

        const auto asking = hook("PreToolUse", bash("ls"), "codex");
        VERIFY_OK(rig->send(RejectAction{card().id}));
        QCOMPARE(verdictOf(*asking), "deny: Rejected in Belay by ada.");
    }

    void theDeadlineWithdrawsTheCard()
    {
        target << "--deadline"
               << "5";
        QCOMPARE(verdictOf(*hook("PreToolUse", bash("ls"))), "deny: Nobody decided in Belay within 5 s.");
        QCOMPARE(rig->get(ListActions{}).items.at(0).status, ActionStatus::Withdrawn);
    }

    void soDoesAnAgentThatStopsWaiting()
    {
        const auto asking = hook("PreToolUse", bash("ls"));
        const Action action = card();
        asking->sendSignal(SIGTERM);
        VERIFY_CONTAINS(verdictOf(*asking), "deny");
        QCOMPARE(statusOf(action), ActionStatus::Withdrawn);
    }

    void aWaitingCardSurvivesARestart()
    {
        const auto asking = hook("PreToolUse", bash("ls"));
        const Action action = card();
        rig->serve();
        VERIFY_OK(rig->send(ApproveAction{action.id}));
        VERIFY_CONTAINS(verdictOf(*asking), "allow");
    }

    void aPauseHoldsEvenWhatARuleAllows()
    {
        rig->configure(json(R"({"rules": [{"tool": "Bash", "decision": "allow"}]})"));
        QCOMPARE(tell("SessionStart"), "");
        const SessionId id = rig->get(ListSessions{}).items.at(0).id;
        VERIFY_OK(rig->send(PauseSession{id}));
        const auto asking = hook("PreToolUse", bash("ls"));
        QVERIFY(waitUntil([&] { return !rig->get(ListActions{}).items.empty(); }));
        QVERIFY(rig->get(ListActions{}).items.at(0).held);
        VERIFY_OK(rig->send(StopSession{id}));
        VERIFY_CONTAINS(verdictOf(*asking), "deny: Its card in Belay is withdrawn");
        VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", bash("pwd"))), "has stopped this agent");
    }

    void whateverGoesWrongDeniesACallAndLeavesStatusAlone()
    {
        const QStringList served = target;
        const QList<QStringList> targets{{"--attach", rig->link("wrong")},
                                         {"--attach", rig->link(rig->addToken("eyes", Role::Viewer))},
                                         {"--attach", "nonsense"},
                                         {"-w", project->filePath("absent")},
                                         served,
                                         {"-w", rig->folder()}};
        for (const QStringList& each : targets) {
            if (each == served)
                rig->stopServing();
            target = each;
            VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", bash("ls"))), "deny: Belay c");
            QCOMPARE(tell("Stop"), "");
        }
        for (const char* input : {"", "{", "[]"}) {
            writeFile(project->filePath("input"), input);
            VERIFY_EXIT(runBelay(QStringList{"hook", "codex"} + served, {.inputFile = project->filePath("input")}), 2);
        }
    }

    void theTowerShowsTheAgentAndItsSubagents()
    {
        const Json subagent = {{"agent_id", "a1"}, {"agent_type", "Explore"}};
        QCOMPARE(tell("SessionStart", {{"source", "startup"}}), "");
        QCOMPARE(roster(), "claude idle");
        QCOMPARE(tell("UserPromptSubmit"), "");
        QCOMPARE(roster(), "claude running");
        QCOMPARE(tell("SubagentStart", subagent), "");
        Json search = call("Grep", {{"pattern", "x"}});
        search.update(subagent);
        const auto asking = hook("PreToolUse", search);
        const Action action = card();
        QCOMPARE(roster(), "claude directing, Explore waiting Grep");
        VERIFY_OK(rig->send(ApproveAction{action.id}));
        VERIFY_CONTAINS(verdictOf(*asking), "allow");
        QCOMPARE(roster(), "claude directing, Explore running Grep");
        const QString tower = runBelay({"tower", "--attach", rig->link()}).out;
        for (const char* part : {"Claude Code in ", "Explore-", "Grep"})
            VERIFY_CONTAINS(tower, part);

        QCOMPARE(tell("PostToolUse", search), "");
        QCOMPARE(tell("SubagentStop", subagent), "");
        QCOMPARE(tell("Notification", {{"notification_type", "permission_prompt"}}), "");
        QCOMPARE(roster(), "claude waiting, Explore done");
        QCOMPARE(tell("SessionEnd"), "");
        QCOMPARE(rig->get(GetSession{action.sessionId}).status, SessionStatus::Completed);
    }

    void thePrintedSettingsWorkAsTheyAre()
    {
        const QString workspace = project->filePath("it's here");
        VERIFY_EXIT(runBelay({"init", workspace, "--demo"}), 0);
        writeFile(workspace + "/belay.json", R"({"rules": [{"name": "never", "tool": "Bash", "decision": "deny"}]})");
        Program server({"serve", "-w", workspace, "--port", "0"});
        QVERIFY(server.waitFor("http://"));
        for (const char* agent : {"claude-code", "codex"}) {
            const Json settings =
                runBelay({"hook", agent, "--print-config", "-w", workspace, "--deadline", "60"}).json();
            const Json& gate = settings.at("hooks").at("PreToolUse").at(0).at("hooks").at(0);
            QCOMPARE(gate.at("timeout"), Json(90));
            QCOMPARE(gate.contains("args"), member(gate, "onFailure") == "block");
            QProcess process;
            process.setStandardInputFile(eventFile("PreToolUse", bash("ls")));
            if (gate.contains("args"))
                process.start(stringIn(gate.at("command")), must(decode<QStringList>(gate.at("args"))));
            else
                process.start("/bin/sh", {"-c", stringIn(gate.at("command"))});
            QVERIFY(process.waitForFinished(60'000));
            VERIFY_CONTAINS(QString(process.readAllStandardOutput()), "never");
        }
    }
};

BELAY_TEST(HookTest)
#include "hook_test.moc"
