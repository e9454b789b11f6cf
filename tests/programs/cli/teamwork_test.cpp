#include "models/base/codec.h"
#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

namespace {

/// A demo workspace on a fake model, and one of the three ways in which a command reaches its engine.
class Desk
{
public:
    explicit Desk(const QString& way = QTest::currentDataTag())
    {
        project.useModel(model);
        if (way == "own engine")
            return;
        m_server.emplace(QStringList{"serve", "--port", "0", "--json"}, project.options());
        if (!m_server->waitFor("}\n"))
            abortTest(m_server->errors());
        if (way == "attached")
            m_link = stringIn(member(must(parseJson(m_server->output().toUtf8())), "link"));
    }

    /// An attached command runs outside the workspace, so that only the link can lead it there.
    [[nodiscard]] Exit run(const QStringList& words) const
    {
        return m_link.isEmpty() ? project.run(words) : runBelay(words + QStringList{"--attach", m_link});
    }

    Json reply(const QStringList& words) const
    {
        const Exit exit = run(words + QStringList{"--json"});
        if (exit.status != 0)
            abortTest(words.join(' ') + ": " + exit.describe());
        return exit.json();
    }

    /// The session, once it has ended or needs a person.
    [[nodiscard]] Json rested(const QString& id) const
    {
        Json session;
        if (!waitUntil([&] { return (session = reply({"sessions", "show", id}))["working"] == false; }))
            abortTest(id + " goes on working.");
        return session;
    }

    QString start(const QStringList& words) const
    {
        QString id = stringIn(member(run(QStringList{"sessions", "start", "--json"} + words).json(), "id"));
        std::ignore = rested(id);
        return id;
    }

    FakeModelServer model;
    Project project = Project::withDemoData();

private:
    std::optional<Program> m_server;
    QString m_link;
};

Turn askingWhichDepot()
{
    return Turn::calls("call_tower", json(R"({"question": {"text": "Which depot?", "options": ["North", "South"]}})"));
}

} // namespace

class TeamworkTest : public QObject
{
    Q_OBJECT

    static void everyWay()
    {
        QTest::addColumn<bool>("isServed");
        QTest::newRow("own engine") << false;
        QTest::newRow("beside a server") << true;
        QTest::newRow("attached") << true;
    }

private slots:
    void aCommandWaitsOutAPauseAndThenReachesTheModel_data() { everyWay(); }
    void aCommandWaitsOutAPauseAndThenReachesTheModel()
    {
        Desk desk;
        desk.model.script({askingWhichDepot(), Turn::says("South, and I keep 400.")});
        const QString id = desk.start({"Send water."});
        VERIFY_CONTAINS(desk.run({"sessions", "show", id}).out, "from ops: Which depot? (North | South)");
        QCOMPARE(desk.reply({"sessions", "pause", id})["status"], Json("paused"));
        VERIFY_CONTAINS(desk.run({"sessions", "steer", id, "ops", "Keep", "400."}).out, "command for ops is queued.");
        QCOMPARE(desk.reply({"sessions", "answer", id, "South"})["questions"], Json::array());
        QCOMPARE(desk.model.requestCount(), 1);

        VERIFY_EXIT(desk.run({"sessions", "resume", id}), 0);
        QCOMPARE(desk.rested(id)["answer"], Json("South, and I keep 400."));
        QCOMPARE(desk.model.lastRequest().userTexts.back(), "[COMMAND_CENTER]: ⚠️ OVERRIDE INSTRUCTION: Keep 400.");
        QCOMPARE(desk.model.lastRequest().results.at(0).json()["answer"], Json("South"));
        const QString shown = desk.run({"sessions", "show", id}).out;
        VERIFY_CONTAINS(shown, "delivered at turn 2");
        QVERIFY2(shown.contains("answered: South") && !shown.contains(" 0 ms"), qPrintable(shown));

        const Exit stranger = desk.run({"sessions", "steer", id, "nobody", "Hello."});
        VERIFY_EXIT(stranger, 1);
        VERIFY_CONTAINS(stranger.err, "Its agents are ops");
        VERIFY_CONTAINS(desk.run({"sessions", "answer", id, "North"}).err, "no open question");
    }

    void oneAgentOrEverythingIsPausedResumedAndStopped_data() { everyWay(); }
    void oneAgentOrEverythingIsPausedResumedAndStopped()
    {
        Desk desk;
        // The last turn twice: a command's own engine may ask for it just before ending, and the next then asks again.
        desk.model.script({Turn::calls("spawn_agent", {{"agent", "reader"}, {"task", "Ask."}}), askingWhichDepot(),
                           askingWhichDepot(), Turn::says("It was stopped."), Turn::says("It was stopped.")});
        const QString first = desk.start({"Delegate."});
        const QString second = desk.start({"Ask."});
        const auto changedBy = [&desk](const char* verb) {
            QStringList ids = must(decode<QStringList>(desk.reply({"sessions", verb, "--all"})["sessions"]));
            return QSet(ids.begin(), ids.end());
        };
        QCOMPARE(changedBy("pause"), QSet({first, second}));
        QCOMPARE(changedBy("resume"), QSet({first, second}));
        VERIFY_EXIT(desk.run({"sessions", "stop", second, "--all"}), 2);

        QCOMPARE(desk.reply({"sessions", "pause", first, "--agent", "reader"})["members"][1]["paused"], Json(true));
        QCOMPARE(desk.reply({"sessions", "resume", first, "--agent", "reader"})["members"][1]["paused"], Json(false));
        const Exit stopped = desk.run({"sessions", "stop", first, "--agent", "reader"});
        VERIFY_CONTAINS(stopped.out, "reader is stopped.");
        QFETCH(const bool, isServed);
        if (!isServed) {
            VERIFY_CONTAINS(stopped.err, "belay sessions resume " + first);
            VERIFY_EXIT(desk.run({"sessions", "resume", first}), 0);
        }
        QCOMPARE(desk.rested(first)["answer"], Json("It was stopped."));
        QCOMPARE(changedBy("stop"), QSet({second}));
    }

    void aBudgetPausesASessionUntilItIsRaised_data() { everyWay(); }
    void aBudgetPausesASessionUntilItIsRaised()
    {
        Desk desk;
        desk.model.script({Turn::calls("list_actions"), Turn::says("Listed.")});
        const QString id = desk.start({"List.", "--max-calls", "1", "--max-tokens", "5000"});
        VERIFY_CONTAINS(desk.run({"sessions", "budget", id}).out,
                        QRegularExpression("Cost +unknown\nBudget +5,000 tokens, 1 model call\n"));
        const Exit refused = desk.run({"sessions", "resume", id});
        VERIFY_EXIT(refused, 1);
        VERIFY_CONTAINS(refused.err, "Raise the budget");
        VERIFY_EXIT(desk.run({"sessions", "budget", id, "--max-cost", "$2"}), 2);

        QCOMPARE(desk.reply({"sessions", "budget", id, "--max-calls", "none"})["budget"],
                 json(R"({"tokens": 5000, "cost": null, "model_calls": null, "rows": null})"));
        QCOMPARE(desk.rested(id)["answer"], Json("Listed."));
    }

    void anAgentIsSetReadAndDeleted_data() { everyWay(); }
    void anAgentIsSetReadAndDeleted()
    {
        Desk desk;
        const QString file = desk.project.path("agents/clerk.json");
        writeFile(file, "\xEF\xBB\xBF{\r\n  // Keeps the books.\r\n  \"persona\": \"guide\"\r\n}\r\n");
        Json clerk = desk.reply(
            {"agents", "set", "clerk", "--fast-model", "fake/small", "--tools", "remember", "--base-tools", "false"});
        QCOMPARE(clerk["model"], Json("fake/small"));
        QCOMPARE(clerk["granted_tools"], Json::array({"remember"}));
        VERIFY_CONTAINS(readFile(file), "// Keeps the books.");
        QCOMPARE(desk.reply({"agents", "show", "clerk"}), clerk);
        VERIFY_CONTAINS(desk.run({"agents", "list"}).out, QRegularExpression("clerk +file +fake/small"));

        const QByteArray saved = readFile(file);
        VERIFY_EXIT(desk.run({"agents", "set", "clerk", "--tools", "approve_action"}), 2);
        VERIFY_CONTAINS(desk.run({"agents", "set", "../clerk", "--persona", "guide"}).err, "name");
        QCOMPARE(readFile(file), saved);
        QVERIFY(!QFile::exists(desk.project.path("clerk.json")));
        QCOMPARE(desk.reply({"agents", "set", "clerk", "--unset", "fast-model"})["model"], Json(fakeModel));

        desk.model.script({Turn::calls("remember", {{"text", "Water is in litres."}}), Turn::says("Noted.")});
        desk.reply({"ask", "--agent", "clerk", "Learn."});
        VERIFY_CONTAINS(desk.run({"agents", "memory", "clerk"}).out, "Water is in litres.");
        VERIFY_EXIT(desk.run({"agents", "memory", "clerk", "--clear"}), 0);
        QCOMPARE(desk.reply({"agents", "memory", "clerk"})["memories"], Json::array());
        VERIFY_EXIT(desk.run({"agents", "delete", "clerk"}), 0);
        QVERIFY(!QFile::exists(file));
    }

    void twoModelsAreComparedSideBySide_data() { everyWay(); }
    void twoModelsAreComparedSideBySide()
    {
        Desk desk;
        desk.project.configure(json(R"({"prices": {"fake/model": {"input": 1000, "output": 5000}}})"));
        desk.model.respondWith([](const SeenRequest& request) {
            return request.model == "broken" ? Turn::fails(400, "Malformed.") : Turn::says("I am " + request.model);
        });
        const auto compareWith = [&desk](const QString& rival) {
            return desk.run({"compare", "--model", fakeModel, "--model", rival, "Who are you?"});
        };
        const Exit both = compareWith("fake/rival");
        VERIFY_EXIT(both, 0);
        for (const char* row :
             {"I am model +│ I am rival", "Cost +0.2000 +│ Cost +unknown", R"(Time +[\d.]+ s +│ Time +[\d.]+ s)"})
            VERIFY_CONTAINS(both.out, QRegularExpression(QString::fromUtf8(row)));

        const Exit oneFailed = compareWith("fake/broken");
        VERIFY_EXIT(oneFailed, 1);
        VERIFY_CONTAINS(oneFailed.out, "I am model");
        VERIFY_CONTAINS(oneFailed.err, "Malformed.");
        VERIFY_EXIT(compareWith("nowhere/model"), 2);
        VERIFY_EXIT(desk.run({"compare", "--model", fakeModel, "Who are you?"}), 2);
    }

    void theDemosCrewPlaysADrillOffline()
    {
        const Project project = Project::withDemoData();
        Json drill = project.reply({"sessions", "start", "--agents", "planner,hacker", "--rounds", "1", "--drill"});
        QCOMPARE(drill["current_turn"], Json(2));
        const QString id = stringIn(drill["id"]);
        QVERIFY(!project.run({"sessions", "show", id}).out.contains("The mole was"));
        VERIFY_EXIT(project.run({"sessions", "suspect", id, "nobody"}), 1);
        VERIFY_CONTAINS(project.run({"sessions", "steer", id, "hacker", "Use the vent"}).err, "waits for a follow-up");
        VERIFY_CONTAINS(project.run({"ask", "--session", id, "Once more."}).out, "Command received: “Use the vent”");

        const QString mole = stringIn(project.reply({"sessions", "reveal", id})["drill"]["mole"]);
        VERIFY_CONTAINS(project.run({"sessions", "suspect", id, mole}).out, "The suspect is " + mole);
        VERIFY_CONTAINS(project.run({"sessions", "evaluate", id}).out, "Outcome: success.");
    }

    void aQuestionIsAnsweredAtTheTerminalByItsNumber()
    {
        Desk desk("own engine");
        desk.model.script({askingWhichDepot(), Turn::says("So be it.")});
        Program asking({"ask", "Send water."}, desk.project.options(true));
        QVERIFY(asking.waitFor("[2] South") && asking.waitFor("Your answer"));
        asking.type("2\n");
        QVERIFY(asking.waitFor("So be it."));
        VERIFY_EXIT(asking.waitForExit(), 0);
        QCOMPARE(desk.model.lastRequest().results.at(0).json()["answer"], Json("South"));
    }
};

BELAY_TEST(TeamworkTest)
#include "teamwork_test.moc"
