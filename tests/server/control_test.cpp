#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;

class ControlTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;

    Json ok(const QString& line, const Json& body = {})
    {
        const HttpReply reply = m_rig->call(line, body);
        if (reply.status >= 300)
            abortTest(line + ": " + reply.body);
        return reply.json();
    }

    /// The status and the error's message.
    QString refusalOf(const QString& line, const Json& body = {})
    {
        const HttpReply reply = m_rig->call(line, body);
        return QString::number(reply.status) + ' ' + stringIn(reply.json()["error"]["message"]);
    }

    QString startAndRest(const Json& request)
    {
        return m_rig->rest({stringIn(ok("POST /sessions", request)["id"])}).id.text;
    }

    static Turn asking() { return Turn::calls("call_tower", {{"message", "Which depot?"}, {"why", "blocked"}}); }

private slots:
    void init()
    {
        m_rig = std::make_unique<ServedRig>();
        m_rig->serve();
    }

    void cleanup() { QCOMPARE(std::exchange(m_rig, nullptr)->model().rejections(), QStringList()); }

    void aCommandIsQueuedAndThenDeliveredAcrossARestart()
    {
        m_rig->model().script({asking(), Turn::says("Kept.")});
        const QString id = startAndRest({{"prompt", "Go."}});
        const QString session = "/sessions/" + id;
        QCOMPARE(ok("POST " + session + "/steer", {{"agent", "ops"}, {"command", "Keep 4."}})["turn"], Json(0));
        VERIFY_CONTAINS(refusalOf("POST " + session + "/steer", {{"agent", "ops"}, {"command", " "}}),
                        "400 \"command\"");
        m_rig->serve();

        const Json answer{{"question", ok("GET " + session)["questions"][0]["number"]}, {"text", "North."}};
        ok("POST " + session + "/answer", answer);
        VERIFY_CONTAINS(refusalOf("POST " + session + "/answer", answer), "409 ");
        QCOMPARE(m_rig->rest({id}).answer, "Kept.");
        VERIFY_CONTAINS(m_rig->model().lastRequest().userTexts.back(), "OVERRIDE INSTRUCTION: Keep 4.");
        Json commands = ok("GET " + session + "/commands")["messages"];
        QCOMPARE(commands.size(), 1U);
        QCOMPARE(commands[0]["turn"], Json(2));
    }

    void oneAgentOrTheWholeWorkspaceIsHalted()
    {
        m_rig->model().script(
            {Turn::calls("spawn_agent", {{"agent", "reader"}, {"task", "Ask."}}), asking(), asking()});
        const QString id = startAndRest({{"prompt", "Go."}});
        const Json reader{{"agent", "reader"}};
        Json paused = ok("POST /sessions/" + id + "/pause", reader);
        QCOMPARE(paused["status"], Json("running"));
        QCOMPARE(paused["members"][1]["paused"], Json(true));
        QCOMPARE(ok("POST /sessions/" + id + "/resume", reader)["members"][1]["paused"], Json(false));
        QCOMPARE(ok("POST /sessions/" + id + "/stop", reader)["members"][1]["stopped"], Json(true));
        QCOMPARE(m_rig->rest({id}).questions.at(0).agent, "ops");

        for (const auto& [verb, status] : {std::pair("pause", "paused"), {"resume", "running"}, {"stop", "stopped"}}) {
            QCOMPARE(ok(QString("POST /workspace/") + verb)["sessions"], Json::array({id}));
            QCOMPARE(ok("GET /sessions/" + id)["status"], Json(status));
        }
    }

    void aBudgetIsGivenAtTheStartAndReplacedLater()
    {
        m_rig->model().script({Turn::calls("list_actions"), Turn::says("Listed.")});
        const QString id = startAndRest({{"prompt", "Go."}, {"budget", {{"model_calls", 1}}}});
        VERIFY_CONTAINS(refusalOf("POST /sessions/" + id + "/resume"), "409 The session has reached its budget");
        const QString replace = "PUT /sessions/" + id + "/budget";
        VERIFY_CONTAINS(refusalOf(replace, {{"tokens", -1}}), QRegularExpression("^400 .*tokens"));
        VERIFY_CONTAINS(refusalOf(replace, {{"token", 900}}), QRegularExpression("^400 .*token"));
        QCOMPARE(ok(replace, {{"tokens", 900}})["budget"],
                 json(R"({"tokens": 900, "cost": null, "model_calls": null, "rows": null})"));
        QCOMPARE(m_rig->rest({id}).answer, "Listed.");
    }

    void aDrillKeepsItsMoleUntilItIsJudged()
    {
        m_rig->model().script({Turn::says("At nine."), Turn::says("Alone.")});
        const QString drill = "/sessions/" + startAndRest(json(R"({"agents": ["ann"], "rounds": 1, "drill": true})"));
        QCOMPARE(stringIn(ok("POST " + drill + "/suspect", {{"agent", "ann"}})["drill"]["mole"]), "");
        Json judged = ok("POST " + drill + "/evaluate")["drill"];
        QCOMPARE(judged["mole"], Json("ann"));
        QCOMPARE(judged["outcome"], Json("success"));
        VERIFY_CONTAINS(refusalOf("POST /sessions/" + startAndRest({{"prompt", "Go."}}) + "/reveal"), "409 ");
    }

    void anAgentsFileIsSavedAsSentAndErasedWithItsMemory()
    {
        const QByteArray text = "// Keeps the books.\r\n{\"fast_llm_model\": \"fake/small\"}\r\n";
        const auto put = [this](const QByteArray& name, const QByteArray& body) {
            return RawClient(m_rig->port())
                .ask(httpRequest("PUT /" + QByteArray(ownerSecret) + "/agents/" + name, {}, body));
        };
        const QString file = m_rig->folder() + "/agents/clerk.json";
        const Json saved = put("clerk", text).json();
        QCOMPARE(member(saved, "model"), Json("fake/small"));
        QCOMPARE(ok("GET /agents/clerk"), saved);
        QCOMPARE(std::ranges::count(ok("GET /agents")["agents"], saved), 1);
        for (const char* mistaken : {"{\"tool\": []}", "", "{\"persona\": \"\xE9\"}"})
            QCOMPARE(put("clerk", mistaken).status, 400);
        QCOMPARE(put("..%2Fbelay", "{}").status, 400);
        QCOMPARE(readFile(file), text);

        const auto learn = [this] {
            m_rig->model().script({Turn::calls("remember", {{"text", "Bolts are metric."}}), Turn::says("Noted.")});
            startAndRest(json(R"({"prompt": "Learn.", "agents": ["clerk"]})"));
        };
        for (const char* erase : {"DELETE /agents/clerk/memory", "DELETE /agents/clerk"}) {
            learn();
            QVERIFY(QFile::exists(file));
            QCOMPARE(m_rig->call("DELETE /agents/clerk/memory?number=").status, 400);
            QCOMPARE(ok("GET /agents/clerk/memory")["memories"][0]["text"], Json("Bolts are metric."));
            ok(erase);
            QCOMPARE(ok("GET /agents/clerk/memory")["memories"], Json::array());
        }
        QVERIFY(!QFile::exists(file));
    }

    void aComparisonGivesEachModelsAnswerAndCost()
    {
        m_rig->configure(json(R"({"prices": {"fake/model": {"input": 1000, "output": 5000}}})"));
        m_rig->model().respondWith([](const SeenRequest& request) { return Turn::says("I am " + request.model); });
        Json runs = ok("POST /compare", json(R"({"prompt": "Who?", "models": ["fake/model", "fake/rival"]})"))["runs"];
        QCOMPARE(runs[0]["answer"], Json("I am model"));
        QCOMPARE(runs[0]["cost"].get<double>(), 0.2);
        QCOMPARE(runs[1]["answer"], Json("I am rival"));
        QCOMPARE(runs[1]["cost"], Json());
        VERIFY_CONTAINS(refusalOf("POST /compare", json(R"({"prompt": "Who?", "models": ["mock"]})")),
                        "400 \"models\"");
    }
};

BELAY_TEST(ControlTest)
#include "control_test.moc"
