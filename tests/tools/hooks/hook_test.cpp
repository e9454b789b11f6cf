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

    void allowAll() { rig->configure(json(R"({"rules": [{"name": "all", "tool": "*", "decision": "allow"}]})")); }
    Action newest() { return rig->get(ListActions{}).items.at(0); }

    Action allowed(const Json& event, const char* agent = "claude-code")
    {
        const Exit exit = hook("PreToolUse", event, agent)->waitForExit();
        if (exit.status != 0 || exit.out.contains("deny"))
            abortTest(exit.describe());
        return newest();
    }

    /// A turn as Codex records it.
    Json withTranscript(Json event, const QList<Json>& payloads)
    {
        QByteArray lines = toBytes({{"type", "turn_context"}, {"payload", {{"cwd", project->path()}}}}) + '\n';
        for (const Json& payload : payloads)
            lines += toBytes({{"payload", payload}}) + '\n';
        writeFile(project->filePath("rollout.jsonl"), lines);
        event["transcript_path"] = project->filePath("rollout.jsonl");
        return event;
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

    void severalCardsAreHandedOverTogether()
    {
        const auto first = hook("PreToolUse", bash("make"));
        const auto second = hook("PreToolUse", bash("ls", "call-2"));
        std::vector<Action> cards;
        QVERIFY(waitUntil([&] { return (cards = rig->get(ListActions{}).items).size() == 2; }));
        VERIFY_EXIT(runBelay({"actions", "approve", cards[0].id.text, cards[1].id.text, "--attach", rig->link()}), 0);
        VERIFY_CONTAINS(verdictOf(*first), "allow");
        VERIFY_CONTAINS(verdictOf(*second), "allow");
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
        VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", bash("ls", "call-3"))), "allow: Approved in Belay by rule:");
        QCOMPARE(verdictOf(*hook("PreToolUse", bash("sudo ls", "call-4"))),
                 "deny: Belay refused the call. Denied by the rule \"no-sudo\".");
    }

    void aCardAllowsItsOwnCommandAndNoOther()
    {
        const auto first = hook("PreToolUse", bash("ls"));
        VERIFY_OK(rig->send(ApproveAction{card().id, Allowance::Session}));
        VERIFY_CONTAINS(verdictOf(*first), "allow");

        const auto other = hook("PreToolUse", bash("rm *.tmp", "call-2"));
        const ActionId id = card().id;
        for (const Allowance allowance : {Allowance::Session, Allowance::Always})
            VERIFY_ERROR(rig->send(ApproveAction{id, allowance}), ErrorCode::Invalid, "Approve it alone");
        VERIFY_OK(rig->send(RejectAction{id, "Keep them."}));
        VERIFY_CONTAINS(verdictOf(*other), "deny");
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

    void anEditThatWroteSomethingElseIsFlagged()
    {
        allowAll();
        const QString file = project->filePath("a.txt");
        const auto outcome = [&](const char* written, const Json& patch) {
            writeFile(file, "a\nb\n");
            Json edit = call("Edit", {{"file_path", file}, {"old_string", "b"}, {"new_string", "c"}});
            const Action action = allowed(edit);
            writeFile(file, written);
            edit["tool_response"] = {{"originalFile", "a\nb\n"},
                                     {"structuredPatch", Json::array({Json{{"newStart", 1}, {"lines", patch}}})}};
            const QByteArray said = tell("PostToolUse", edit);
            return QString(said + nameOf(statusOf(action)) + ' ' + newest().note);
        };
        QCOMPARE(outcome("a\nc\n", {" a", "-b", "+c"}), "executed ");
        QCOMPARE(outcome("formatted since\n", {" a", "-b", "+c"}), "executed ");
        VERIFY_CONTAINS(outcome("c\n", {"-a", "-b", "+c"}), "failed It ran, but wrote another text");
    }

    void aPatchsCardSaysWhatItsLinesDoNot()
    {
        allowAll();
        writeFile(project->filePath("a.py"), "if a:\r\n    b()\r\n");
        writeFile(project->filePath("b.py"), "kept\n");
        const auto remarksOn = [this](const char* patch) {
            return allowed(call("apply_patch", {{"command", patch}}, patch), "codex").remarks.join('\n');
        };
        QCOMPARE(remarksOn("*** Update File: a.py\n*** Move to: c.py\n@@\n-    b()\n+    c()\n"), "");
        VERIFY_CONTAINS(remarksOn("*** Update File: a.py\n*** Move to: c.py\n@@\n-b()\n+c()\n"), "a.py lacks a line");
        VERIFY_CONTAINS(remarksOn("*** Update File: a.py\n*** Move to: b.py\n"), "b.py exists");
        VERIFY_CONTAINS(remarksOn("*** Add File: a.py\n+new\n"), "a.py exists");
    }

    void belaysOwnFilesAndDecisionsAreDeniedWhateverTheRules()
    {
        allowAll();
        QVERIFY(QDir(project->path()).mkdir(".belay"));
        writeFile(project->filePath(".belay/owner.token"), "secret");
        QVERIFY(QFile::link(".belay/owner.token", project->filePath("notes")));
        const QList<Json> calls{call("Read", {{"file_path", project->filePath(".belay/owner.token")}}),
                                call("Read", {{"file_path", "notes"}}),
                                call("Grep", {{"pattern", "."}}),
                                call("Glob", {{"pattern", "**/.belay/*"}}),
                                call("Write", {{"file_path", ".belay/new"}, {"content", ""}}),
                                call("apply_patch", {{"command", "*** Begin Patch\n*** Delete File: .belay/lock\n"}}),
                                call("mcp__files__read_multiple_files", {{"paths", {"a", "notes"}}}),
                                call("mcp__shop__approve_action", {{"id", "a"}, {"operator_key", "k"}}),
                                call("Monitor", {{"command", "tail -f .belay/store.db"}}),
                                bash("belay actions approve act_1"),
                                bash("belay rules add allow Bash"),
                                bash("belay tokens add me --role admin")};
        for (qsizetype i = 0; i < calls.size(); ++i)
            VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", calls[i], i % 2 == 0 ? "claude-code" : "codex")),
                            "deny: Belay refused");
        QVERIFY(rig->get(ListActions{}).items.empty());
        QCOMPARE(std::ranges::count(rig->get(ListEvents{}).items, "rule:protect-belay", &Event::actor), calls.size());

        QCOMPARE(allowed(call("Grep", {{"pattern", ".belay"}, {"glob", "!.belay"}})).action, "Grep");
        QCOMPARE(allowed(call("Write", {{"file_path", ".gitignore"}, {"content", ".belay/"}})).action, "Write");
        for (const Json& change : {call("Write", {{"file_path", "belay.json"}, {"content", "{}"}}),
                                   call("Write", {{"file_path", ".claude/settings.json"}, {"content", "{}"}}),
                                   bash("belay -w . agents set ops --tools run_shell")}) {
            QCOMPARE(tell("UserPromptSubmit"), "");
            const auto asking = hook("PreToolUse", change);
            VERIFY_CONTAINS(must(rig->send(RejectAction{card().id})).remarks.join(' '), "No rule can allow it");
        }
    }

    void noRuleAllowsWhatCodexCanTypeInto()
    {
        allowAll();
        const auto recorded = [this](const Json& arguments) {
            return withTranscript(
                bash("git log"),
                {Json{{"type", "function_call"}, {"call_id", "call-1"}, {"arguments", toText(arguments)}}});
        };
        const auto isAskedAbout = [this](const Json& event) {
            const auto asking = hook("PreToolUse", event, "codex");
            const Action action = card();
            must(rig->send(ApproveAction{action.id}));
            return asking->waitForExit().status == 0 && action.remarks.join(' ').startsWith("Interactive");
        };
        QVERIFY(isAskedAbout(bash("bash")));
        QVERIFY(isAskedAbout(recorded({{"tty", true}})));
        QVERIFY(isAskedAbout(withTranscript(bash("unrecorded"), {})));
        const auto script = [](const char* id, const char* text) {
            return Json{{"type", "custom_tool_call"}, {"call_id", id}, {"name", "exec"}, {"input", text}};
        };
        QList<Json> turn{script("a", "tools.exec_command({cmd, tty: true})"), script("b", "tools.exec_command({cmd})")};
        QVERIFY(isAskedAbout(withTranscript(bash("make"), turn)));
        turn << Json{{"type", "custom_tool_call_output"}, {"call_id", "a"}, {"output", "Script completed"}};
        QCOMPARE(allowed(withTranscript(bash("make all"), turn), "codex").decidedBy(), "rule:all");
        const Action action = allowed(recorded({{"workdir", "../other"}}), "codex");
        QCOMPARE(action.decidedBy(), "rule:all");
        QCOMPARE(stringIn(member(action.params, "cwd")), QDir::cleanPath(project->filePath("../other")));
    }

    void noCardOfCodexOutlivesItsTurn()
    {
        allowAll();
        const auto completed = [](const char* id, const Json& more) {
            Json item = {{"id", id}, {"status", "failed"}};
            item.update(more);
            return Json{{"type", "item_completed"}, {"item", item}};
        };
        const auto output = [](const char* id, const char* text) {
            return Json{{"type", "function_call_output"}, {"call_id", id}, {"output", text}};
        };
        const QList<Json> turn{completed("exits", {{"exit_code", 3}}), completed("errs", {{"error", "No such ticket"}}),
                               output("misfits", "apply_patch verification failed: no such line"),
                               output("goes on", "Chunk ID: 1\nProcess running with session ID 7")};
        const Action exits = allowed(bash("make", "exits"), "codex");
        const Action errs = allowed(call("mcp__tickets__close", Json::object(), "errs"), "codex");
        const Action misfits = allowed(call("apply_patch", {{"command", "*** Begin Patch"}}, "misfits"), "codex");
        const Action goesOn = allowed(bash("npm start", "goes on"), "codex");
        const Action untold = allowed(bash("ls", "untold"), "codex");
        QCOMPARE(tell("PostToolUse", withTranscript({{"tool_use_id", "exits"}}, turn), "codex"), "");
        QCOMPARE(rig->get(GetAction{exits.id}).note, "It ran and ended with status 3.");
        QCOMPARE(tell("Stop", withTranscript(Json::object(), turn), "codex"), "");
        for (const Action& action : {exits, errs, misfits})
            QCOMPARE(statusOf(action), ActionStatus::Failed);
        QCOMPARE(statusOf(goesOn), ActionStatus::Executed);
        QCOMPARE(statusOf(untold), ActionStatus::Unknown);
    }

    void anInterruptEndsTheTurnAndItsCards()
    {
        const auto asking = hook("PreToolUse", bash("ls"), "codex");
        const Action action = card();
        asking->sendSignal(SIGKILL);
        QCOMPARE(tell("Interrupt", Json::object(), "codex"), "");
        QCOMPARE(statusOf(action), ActionStatus::Withdrawn);
        QCOMPARE(roster(), "codex:laptop idle");
        QCOMPARE(tell("PermissionRequest", bash("ls"), "codex"), "");
        QCOMPARE(roster(), "codex:laptop waiting");
    }

    void whatClaudeCodeItselfRefusesDidNotRun()
    {
        allowAll();
        Json refused = bash("ls");
        const Action action = allowed(refused);
        refused["tool_response"] = "Permission to use Bash with command ls has been denied.";
        Json unreported = bash("make", "call-2");
        const Action other = allowed(unreported);
        unreported["tool_response"] = "3 requests were denied";
        QCOMPARE(tell("PostToolBatch", {{"tool_calls", Json::array({refused, unreported})}}), "");
        QCOMPARE(tell("SessionEnd"), "");
        QCOMPARE(statusOf(action), ActionStatus::Failed);
        VERIFY_CONTAINS(rig->get(GetAction{action.id}).note, "did not run");
        QCOMPARE(statusOf(other), ActionStatus::Unknown);
    }

    void aSkillsCommandIsACardToo()
    {
        const auto asking = hook("PreSkillShellCommand", bash("ls"));
        VERIFY_OK(rig->send(ApproveAction{card().id}));
        QCOMPARE(asking->waitForExit().json()["hookSpecificOutput"]["hookEventName"], "PreSkillShellCommand");
        QCOMPARE(newest().status, ActionStatus::Executed);
        VERIFY_CONTAINS(verdictOf(*hook("PreSkillShellCommand", bash("cat .belay/a"))), "deny");
    }

    void whatActsOnlyInsideTheAgentIsNoCardUnlessARuleSays()
    {
        for (const char* tool : {"AskUserQuestion", "ToolSearch", "TaskOutput", "wait_agent"})
            QCOMPARE(tell("PreToolUse", call(tool, Json::object())), "");
        QVERIFY(rig->get(ListActions{}).items.empty());
        rig->configure(json(R"({"rules": [{"tool": "ToolSearch", "decision": "deny"}]})"));
        VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", call("ToolSearch", Json::object()))), "deny");
    }

    void aCallToBelaysMcpServerIsJudgedOnceInTheAgentsSession()
    {
        rig->configure(json(R"({"rules": [{"agent": "mcp", "tool": "run_sql", "decision": "deny"}]})"));
        const auto client = rig->host().connect({"laptop", Role::Agent});
        const GuestName name{GuestKind::Mcp, "claude-code"};
        const auto viaBoth = [&](const QByteArray& tool, const Json& arguments) {
            const QString verdict = verdictOf(*hook("PreToolUse", call(QByteArray("mcp__belay__" + tool), arguments)));
            const CallTicket ticket = must(sendTo(*client, CallTool{name, tool, arguments}));
            return verdict.startsWith("allow") ? ticket.id : SessionId();
        };
        must(sendTo(*client, VisitGuest{name}));
        const SessionId session = viaBoth("propose_action", taking("nuts", 5));
        QCOMPARE(card().sessionId, session);
        QCOMPARE(tell("Stop"), "");
        QCOMPARE(rig->approve(card().id).status, ActionStatus::Executed);
        QCOMPARE(viaBoth("run_sql", {{"sql", "SELECT 1"}}), session);
        VERIFY_CONTAINS(rig->transcript(session).back().text, "Denied by the rule");
        QCOMPARE(rig->get(ListActions{}).items.size(), 1U);
        QCOMPARE(rig->get(ListSessions{}).items.size(), 1U);

        for (const char* tool : {"mcp__other__propose_action", "mcp__belay__wipe"}) {
            const auto asking = hook("PreToolUse", call(tool, Json::object()));
            QCOMPARE(must(rig->send(RejectAction{card().id})).action, tool);
        }

        QCOMPARE(viaBoth("propose_take", {{"item", "nuts"}, {"amount", 6}}), session);
        QCOMPARE(card().action, "take");
        rig->configure(json(R"({"rules": [{"tool": "mcp__belay__propose_action", "decision": "deny"}]})"));
        VERIFY_CONTAINS(verdictOf(*hook("PreToolUse", call("mcp__belay__propose_take", Json::object()))), "deny");
    }

    void inputThatAStrictParserRefusesBlocksOnlyACall()
    {
        allowAll();
        const auto run = [this](const QByteArray& name, const QByteArray& value) {
            writeFile(project->filePath("input"),
                      toBytes({{"session_id", "abc"},
                               {"tool_name", "Bash"},
                               {"tool_use_id", "call-1"},
                               {"hook_event_name", name.constData()},
                               {"tool_input", {{"a", 0}}}})
                          .replace(":0", QByteArray(':' + value)));
            return runBelay(QStringList{"hook", "claude-code"} + target, {.inputFile = project->filePath("input")});
        };
        for (const QByteArray& value : QByteArrayList{R"("\ud83d \\ud83d \ude00\ud83d\ude00")", "\"\xFF\"",
                                                      QByteArray(5'000, '[') + QByteArray(5'000, ']')}) {
            const Action action = allowed(bash("ls"));
            VERIFY_EXIT(run("PostToolUse", value), 0);
            QCOMPARE(statusOf(action), ActionStatus::Executed);
            VERIFY_CONTAINS(QString(run("PreToolUse", value).out), "deny");
        }
        VERIFY_EXIT(run("UserPromptSubmit", "{"), 0);
        VERIFY_EXIT(run("PreToolUse", R"({"hook_event_name": "Stop")"), 2);
    }

    void codexIsStoppedIfTheHookIsMissing()
    {
        const Json hooks = runBelay(QStringList{"hook", "codex", "--print-config"} + target).json().at("hooks");
        QVERIFY(hooks.contains("Interrupt") && hooks.contains("SessionEnd") && hooks.contains("PermissionRequest"));
        QProcess shell;
        shell.start("/bin/sh",
                    {"-c", "/absent" + stringIn(hooks.at("PreToolUse").at(0).at("hooks").at(0).at("command"))});
        QVERIFY(shell.waitForFinished(60'000));
        QCOMPARE(shell.exitCode(), 2);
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
        QCOMPARE(rig->get(ListActions{}).items.at(0).phase, Phase::Held);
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
