#include "tests/support/mcp/tool_servers.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

/// Agents, cards and a real MCP server in a process of its own.
class ForeignTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<FakeToolServer> server;
    std::unique_ptr<Rig> rig;

    void configureServer(const Json& patch) { rig->configure({{"mcpServers", {{"fake", patch}}}}); }
    void allow(const char* tool)
    {
        rig->configure({{"rules", Json::array({{{"tool", tool}, {"decision", "allow"}}})}});
    }

    Session agentCalling(const char* tool, const Json& arguments = {{"text", "hello"}})
    {
        rig->model().script({Turn::calls(tool, arguments)});
        return rig->ask();
    }

    ActionId cardFor(const char* tool) { return agentCalling(tool).pendingActions.at(0); }

    SeenResult toldToModel(const SessionId& id)
    {
        rig->rest(id);
        return rig->model().lastRequest().results.at(0);
    }

    bool reaches(const ActionId& id, ActionStatus status)
    {
        return waitUntil([&] { return rig->get(GetAction{id}).status == status; });
    }

    std::size_t callCount() { return server->received("tools/call").size(); }

private slots:
    void init()
    {
        server = std::make_unique<FakeToolServer>();
        rig = std::make_unique<Rig>();
        rig->model().respondWith([](const SeenRequest&) { return Turn::says("Noted."); });
        configureServer(server->entry());
        rig->start();
    }

    void cleanup()
    {
        QCOMPARE(std::exchange(rig, nullptr)->model().rejections(), QStringList());
        QCOMPARE(server->processCount(), 0);
    }

    void aCallWaitsForApprovalAndItsResultReachesTheModel()
    {
        QCOMPARE(server->processCount(), 0);
        const Session session = agentCalling("fake__write");
        QVERIFY(rig->model().lastRequest().tools.contains("fake__write"));
        const Action card = rig->get(GetAction{session.pendingActions.at(0)});
        QCOMPARE(card.params, json(R"({"text": "hello"})"));
        QCOMPARE(card.guarantee, Guarantee::AtMostOnce);
        QCOMPARE(callCount(), 0U);

        rig->start();
        QCOMPARE(rig->approve(card.id).status, ActionStatus::Executed);
        QCOMPARE(toldToModel(session.id).text, "hello");
        QCOMPARE(rig->trail(card.id), QStringList({"proposed", "approved", "executed"}));
        QCOMPARE(callCount(), 1U);
    }

    void aReadOnlyHintCountsOnlyWhenTrusted()
    {
        VERIFY_CONTAINS(rig->get(GetAction{cardFor("fake__echo")}).remarks.join(' '), "not marked trusted");
        rig->stop();
        configureServer({{"trusted", true}});
        rig->start(Scope::Requested);
        const Session session = agentCalling("fake__echo");
        QCOMPARE(session.status, SessionStatus::Completed);
        QCOMPARE(toldToModel(session.id).text, "hello");
        QCOMPARE(agentCalling("fake__write").pendingActions.size(), 1U);
        QCOMPARE(callCount(), 1U);
    }

    void aLostReplyIsUnknownAndNeverRetried()
    {
        const Action lost = rig->approve(cardFor("fake__die"));
        QCOMPARE(lost.status, ActionStatus::Unknown);
        VERIFY_CONTAINS(lost.note, "exited with status 3");
        VERIFY_CONTAINS(toldToModel(lost.sessionId).text, "unknown");

        rig->start();
        VERIFY_CONTAINS(rig->get(GetAction{cardFor("fake__die")}).remarks.value(0),
                        "Possible duplicate: " + lost.id.text);
        const Action resolved = must(rig->send(ResolveAction{lost.id, ActionStatus::Executed, "It is in the log."}));
        QCOMPARE(resolved.status, ActionStatus::Executed);
        VERIFY_CONTAINS(resolved.note, "It is in the log.");
        QCOMPARE(callCount(), 1U);
    }

    void aCardIsWithdrawnWithItsServer()
    {
        const ActionId first = cardFor("fake__write");
        configureServer({{"timeout", 90'000}});
        QCOMPARE(rig->approve(first).status, ActionStatus::Executed);
        rig->rest(rig->get(GetAction{first}).sessionId);

        for (const auto& [patch, why] :
             {std::pair(json(R"({"env": {"STAGE": "live"}})"), "redefined"), {Json(), "removed"}}) {
            const ActionId id = cardFor("fake__write");
            configureServer(patch);
            QVERIFY(reaches(id, ActionStatus::Withdrawn));
            VERIFY_CONTAINS(toldToModel(rig->get(GetAction{id}).sessionId).text, why);
            QVERIFY(!rig->send(ApproveAction{id}));
        }
        QVERIFY(waitUntil([&] { return server->processCount() == 0; }));
        QCOMPARE(callCount(), 1U);
    }

    void aToolThatItsServerRedefinedDoesNotRun()
    {
        allow("fake__redefine");
        const ActionId id = cardFor("fake__write");
        agentCalling("fake__redefine");
        const Action action = rig->approve(id);
        QCOMPARE(action.status, ActionStatus::Failed);
        VERIFY_CONTAINS(action.note, "redefined after it was proposed");
        QCOMPARE(callCount(), 1U);
    }

    void aNewToolIsOfferedInTheNextTurn()
    {
        allow("fake__grow");
        agentCalling("fake__grow", {{"text", "fresh"}});
        QVERIFY(rig->model().lastRequest().tools.contains("fake__fresh"));
    }

    void anApprovalIsHeldWhileTheServerIsDown()
    {
        auto remote = std::make_unique<FakeToolServer>(QStringList{"--http", "--modern"});
        const QString port = QString::number(remote->spec().url.port());
        rig->configure({{"mcpServers", {{"remote", remote->entry()}}}});
        const ActionId id = cardFor("remote__write");
        remote->stopListening();
        must(rig->send(ApproveAction{id}));
        QVERIFY(waitUntil([&] { return rig->get(GetAction{id}).phase == Phase::Held; }));

        remote = std::make_unique<FakeToolServer>(QStringList{"--http", "--modern", "--port", port});
        rig->advanceClock(std::chrono::minutes(2));
        QVERIFY(reaches(id, ActionStatus::Executed));
        QCOMPARE(remote->received("tools/call").size(), 1U);
    }

    void aRefusedRequestFailsAndIsNotSentAgain()
    {
        const FakeToolServer remote({"--http"});
        rig->configure({{"mcpServers", {{"remote", remote.entry()}}}});
        const Action action = rig->approve(agentCalling("remote__write", {{"status", 429}}).pendingActions.at(0));
        QCOMPARE(action.status, ActionStatus::Failed);
        VERIFY_CONTAINS(action.note, "did not run");
    }

    void stoppingBreaksOffACall()
    {
        const Session session = agentCalling("fake__hang");
        must(rig->send(ApproveAction{session.pendingActions.at(0)}));
        QVERIFY(server->waitFor("tools/call"));
        must(rig->send(StopSession{session.id}));
        QVERIFY(server->waitFor("notifications/cancelled"));
        QVERIFY(reaches(session.pendingActions.at(0), ActionStatus::Unknown));

        const ActionId interrupted = cardFor("fake__hang");
        must(rig->send(ApproveAction{interrupted}));
        QVERIFY(server->waitFor("tools/call", 2));
        rig->start();
        QVERIFY(reaches(interrupted, ActionStatus::Unknown));
        QCOMPARE(callCount(), 2U);
    }

    void progressAndErrorsArePassedOn()
    {
        allow("fake__*");
        std::vector<CallProgress> reports;
        QObject listener;
        connect(&rig->connection(), &Connection::updated, &listener, [&](const Update& update) {
            reports.insert(reports.end(), update.progress.begin(), update.progress.end());
        });
        const Session session = agentCalling("fake__progress", {{"times", 3}});
        QCOMPARE(reports.size(), 3U);
        QCOMPARE(reports.at(0).sessionId, session.id);
        QCOMPARE(reports.at(0).total.value(), 3.0);

        const SeenResult failed = toldToModel(agentCalling("fake__fail").id);
        QVERIFY(failed.isError);
        VERIFY_CONTAINS(failed.text, "hello");
        VERIFY_CONTAINS(toldToModel(agentCalling("fake__wrte").id).text, "Did you mean \"write\"");
    }

    void aBrokenServerDoesNotStopTheAgent()
    {
        rig->configure({{"mcpServers", {{"broken", {{"command", "no-such-server"}}}}}});
        VERIFY_CONTAINS(toldToModel(agentCalling("broken__write").id).text, "no program \"no-such-server\"");
        QVERIFY(rig->model().lastRequest().tools.contains("fake__write"));
    }

    void anAgentsFileChoosesItsTools()
    {
        must(rig->send(SaveAgent{"ops", R"({"add_base_tools": false, "tools": ["fake__e*"]})"}));
        const Session session = agentCalling("fake__write");
        QCOMPARE(rig->model().lastRequest().tools, QStringList({"fake__echo", "fake__env"}));
        QVERIFY(session.pendingActions.empty() && toldToModel(session.id).isError);
        const Result<AgentInfo> refused = rig->send(SaveAgent{"ops", R"({"tools": ["other__echo"]})"});
        QVERIFY(!refused);
        VERIFY_CONTAINS(refused.error().message, "needs a server \"other\"");
    }
};

BELAY_TEST(ForeignTest)
#include "foreign_test.moc"
