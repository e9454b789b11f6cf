#include "tests/support/rig/rig.h"
#include "tests/support/windows/window_driver.h"

#include <QRegularExpression>

using namespace belay;
using namespace belay::test;

class AgentsTest : public QObject
{
    Q_OBJECT

    static void tick(WindowDriver& window, const QString& agent)
    {
        auto& list = window.find<QAbstractItemView>("startAgents");
        if (!waitUntil([&] { return window.rows("startAgents").contains(agent); }))
            abortTest("The dialog does not list " + agent);
        const QModelIndex index = list.model()->index(static_cast<int>(window.rows("startAgents").indexOf(agent)), 0);
        list.scrollTo(index);
        const QRect row = list.visualRect(index);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, QPoint(row.x() + 10, row.center().y()));
    }

    static void addCrew(Rig& rig)
    {
        for (const char* name : {"planner", "hacker", "safecracker"})
            must(rig.send(SaveAgent{name, "{}"}));
    }

private slots:
    void anAgentIsCreatedEditedAndDeleted()
    {
        Rig rig;
        rig.start();
        WindowDriver window(rig.connection());
        window.openSetting("goToAgents");
        VERIFY_SHOWS(window, "agentModel", "fake/model");
        window.press("newAgent");
        window.fill("newAgentName", "../clerk");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "name");
        window.fill("newAgentName", "clerk");
        window.press("confirm");
        VERIFY_SHOWS(window, "agentName", "clerk");

        const QString mistaken = "// Keeps the books.\n{\"fast_llm_model\": \"fake/small\", \"tool\": []}";
        window.press("editAgent");
        window.fill("agentText", mistaken);
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "tool");
        window.press("cancel");
        VERIFY_SHOWS(window, "agentWarning", "not saved");
        QCOMPARE(window.text("agentText"), mistaken);
        window.photograph("agent-dialog");
        const QString mended = QString(mistaken).replace("\"tool\"", "\"tools\"");
        window.fill("agentText", mended);
        window.press("confirm");
        VERIFY_SHOWS(window, "agentModel", "fake/small");
        const AgentInfo saved = rig.get(GetAgent{"clerk"});
        QCOMPARE(saved.text, mended);
        QCOMPARE(window.text("agentModelReason"), saved.modelReason);

        window.press("deleteAgent");
        VERIFY_SHOWS(window, "dialogText", "agents/clerk.json and its memory are erased");
        QVERIFY(QFile::exists(rig.folder() + "/agents/clerk.json"));
        window.press("confirm");
        VERIFY_SHOWS(window, "agentName", "ops");
        QVERIFY(!QFile::exists(rig.folder() + "/agents/clerk.json"));
    }

    void anEditorIsToldOfAnothersChange()
    {
        Rig rig;
        rig.start();
        WindowDriver window(rig.connection());
        window.openSetting("goToAgents");
        window.press("editAgent");
        window.fill("agentText", R"({"persona": "Mine"})");
        VERIFY_OK(rig.send(SaveAgent{"ops", R"({"persona": "Theirs"})"}));
        VERIFY_SHOWS(window, "agentWarning", "has changed since you opened it");
        QCOMPARE(window.text("agentText"), R"({"persona": "Mine"})");
    }

    void anOperatorClearsAMemoryButChangesNoAgent()
    {
        Rig rig;
        rig.start();
        VERIFY_OK(
            rig.send(SaveAgent{"clerk", R"({"persona": "A careful keeper of the books.", "tools": ["remember"]})"}));
        const QString fact = "Bolts are counted in boxes of fifty, and the north depot reports them a day late.";
        rig.model().script({Turn::calls("remember", {{"text", fact}}), Turn::says("Noted.")});
        const auto connection = rig.host().connect({"otto", Role::Operator});
        WindowDriver window(*connection);
        window.choose("recipient", "clerk");
        window.say("Learn this");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        window.openSetting("goToAgents");
        window.clickRow("agentList", 1);
        QVERIFY(waitUntil([&] { return window.rows("memories") == QStringList{fact}; }));
        QVERIFY(!window.canPress("newAgent") && !window.canPress("editAgent") && !window.canPress("deleteAgent"));
        window.photograph("agents");
        window.press("clearMemory");
        window.press("confirm");
        VERIFY_SHOWS(window, "memoriesEmptyText", "Nothing yet");
        QVERIFY(rig.get(ListMemories{"clerk"}).items.empty());
    }

    void aCrewSpeaksInTheOrderThatWasTicked()
    {
        Rig rig;
        rig.start();
        addCrew(rig);
        rig.model().script({Turn::says("I go first."), Turn::says("And I second.")});
        WindowDriver window(rig.connection());
        window.press("configureSession");
        tick(window, "safecracker");
        tick(window, "hacker");
        window.fill("startRounds", "1");
        window.fill("startModel", "fake/other");
        window.fill("startPrompt", "Introduce yourselves");
        window.photograph("start-dialog");
        window.press("confirm");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        window.waitForPages("transcript");
        QCOMPARE(window.bylines("transcript"), QStringList({"ada to the crew", "safecracker", "hacker"}));
        QCOMPARE(rig.model().lastRequest().model, "other");
    }

    void theMoleDrillIsPlayedFromTheEmptyState()
    {
        Rig rig;
        rig.start();
        rig.model().respondWith([](const SeenRequest& /*request*/) { return Turn::says("We meet at nine."); });
        WindowDriver window(rig.connection());
        VERIFY_SHOWS(window, "composerHint", "fake/model");
        QVERIFY(!window.shown("startMoleDrill"));
        addCrew(rig);
        window.find("startMoleDrill");
        window.photograph("welcome-drill");
        window.press("startMoleDrill");
        QVERIFY(waitUntil([&] { return window.rows("transcript").count("We meet at nine.") >= 3; }));
        window.photograph("drill");
        QVERIFY(!window.shown("drillFindings"));

        window.press("revealMole");
        VERIFY_SHOWS(window, "drillFindings", "The mole is");
        const QString mole = rig.get(ListSessions{}).items.at(0).drill.value().mole;
        VERIFY_CONTAINS(window.text("drillFindings"), mole);
        window.choose("drillSuspect", mole);
        window.press("evaluateDrill");
        VERIFY_SHOWS(window, "drillFindings", "Success");
        window.photograph("drill-outcome");
    }

    void twoModelsAnswerSideBySide()
    {
        Rig rig;
        rig.configure(json(R"({"prices": {"fake/model": {"input": 1000, "output": 5000}}})"));
        rig.start();
        rig.model().respondWith([](const SeenRequest& request) { return Turn::says("I am " + request.model); });
        WindowDriver window(rig.connection());
        window.openSetting("goToCompare");
        VERIFY_SHOWS(window, "firstModel", "fake/model");
        window.fill("secondModel", "nowhere/model");
        window.say("Who are you?");
        VERIFY_SHOWS(window, "secondRefusal", "nowhere");
        VERIFY_SHOWS(window, "firstStatus", "Done");

        window.fill("secondModel", "fake/rival");
        window.press("send");
        VERIFY_SHOWS(window, "secondStatus", "Done");
        VERIFY_SHOWS(window, "firstStatus", "Done");
        QVERIFY(waitUntil([&] {
            return window.rows("firstTranscript").contains("I am model")
                && window.rows("secondTranscript").contains("I am rival");
        }));
        VERIFY_CONTAINS(window.text("firstUsage"), "cost 0.20");
        VERIFY_CONTAINS(window.text("secondUsage"), "cost unknown");
        VERIFY_CONTAINS(window.text("secondTime"), QRegularExpression(R"(^[\d.]+ m?s$)"));
        window.photograph("compare");
        window.press("secondOpen");
        VERIFY_SHOWS(window, "sessionFacts", "fake/rival");
    }
};

BELAY_TEST(AgentsTest)
#include "agents_test.moc"
