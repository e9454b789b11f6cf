#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto twoLeads =
    R"({"rules": [{"name": "large", "tool": "take", "decision": "ask", "approvals": 2, "from": "leads"}]})";
constexpr auto stockBoard =
    R"({"title": "Stock", "widgets": [{"type": "table", "title": "All", "query": {"type": "stock"}}]})";
/// Every value of the hidden column starts so.
constexpr auto hiddenCost = "7700";

} // namespace

class MembersTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;
    QString dana;

    QString mint(const QString& name, const char* role, Json more = Json::object())
    {
        more.update({{"name", name}, {"role", role}});
        return stringIn(rig->call("POST /tokens", more).json()["token"]);
    }

    Session askAs(const QString& token, const QString& prompt)
    {
        return rig->rest({stringIn(rig->call("POST /sessions", {{"prompt", prompt}}, token).json()["id"])});
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->serve();
        dana = mint("dana-laptop", "member", {{"person", "dana"}});
    }

    void cleanup() { rig.reset(); }

    void othersWorkDoesNotExistForAMember()
    {
        rig->model().respondWith([](const SeenRequest&) { return Turn::calls("propose_action", taking("nuts", 1)); });
        const auto attached = connectTo(rig->link(dana));
        QVERIFY(reaches(*attached, ConnectionState::Connected));
        QString pushed;
        connect(attached.get(), &Connection::updated, this,
                [&](const Update& update) { pushed += toText(encode(update)); });

        const Session theirs = askAs(mint("bo", "member"), "A confidential matter.");
        const Session own = askAs(dana, "My own matter.");
        const QString session = "/sessions/" + theirs.id.text;
        const QString action = "/actions/" + theirs.pendingActions.at(0).text;
        const QString message = QString("/messages/%1/text").arg(rig->transcript(theirs.id).front().seq);
        for (const QString& path :
             QStringList{session, session + "/messages", session + "/commands", session + "/export", message, action,
                         action + "/changes", action + "/tally", action + "/trace"})
            QVERIFY2(rig->call("GET " + path, {}, dana).status == 404, qPrintable(path));
        for (const char* verb : {"/pause", "/resume", "/stop"})
            QCOMPARE(rig->call("POST " + session + verb, {}, dana).status, 404);
        for (const QString& path : QStringList{session + "/messages", action + "/comments"})
            QCOMPARE(rig->call("POST " + path, {{"text", "Hello."}}, dana).status, 404);

        for (const char* path :
             {"/sessions", "/actions", "/search?text=matter", "/search/actions?text=matter", "/tower"}) {
            const QString body = rig->call(QString("GET ") + path, {}, dana).body;
            QVERIFY2(body.contains(own.id.text) && !body.contains(theirs.id.text) && !body.contains("confidential"),
                     path);
        }
        QVERIFY(!rig->call("GET /", {}, dana).body.contains("confidential"));
        QCOMPARE(rig->call("GET /workspace", {}, dana).json()["overview"]["pending_actions"], 1);
        QTRY_VERIFY(pushed.contains(own.pendingActions.at(0).text));
        QVERIFY(!pushed.contains(theirs.id.text) && !pushed.contains("confidential"));
        QVERIFY(!pushed.contains("\"pending_actions\":2"));
        QCOMPARE(
            rig->call("GET /sessions/" + own.id.text, {}, mint("dana-phone", "member", {{"person", "dana"}})).status,
            200);
    }

    void aMemberSeesNoHiddenColumn()
    {
        const Json change = {{"action", "edit_rows"}, {"params", {{"sql", "DELETE FROM stock"}}}};
        const HttpReply proposed = rig->call("POST /actions", change, dana);
        const QString action = "/actions/" + stringIn(proposed.json()["id"]);
        QVERIFY(!proposed.body.contains(hiddenCost));
        QVERIFY(rig->call("GET " + action).body.contains(hiddenCost));
        const QString board = "/dashboards/" + must(rig->send(SaveDashboard{.spec = json(stockBoard)})).id.text;
        const auto attached = connectTo(rig->link(dana));
        const QString browsed = toText(must(fetchAndWait(*attached, BrowseObjects{"shop", "stock"})));
        QVERIFY(browsed.contains("bolts") && !browsed.contains(hiddenCost));
        QCOMPARE(rig->call("GET " + board, {}, dana).status, 200);
        QVERIFY(!rig->call("GET " + board, {}, dana).body.contains(hiddenCost));

        QCOMPARE(rig->call("POST " + action + "/approve").status, 200);
        for (const char* rest : {"", "/changes", "/changes?set=previewed", "/tally", "/export"}) {
            const HttpReply reply = rig->call("GET " + action + rest, {}, dana);
            QVERIFY2(reply.status == 200 && !reply.body.contains(hiddenCost) && !reply.body.contains("cost"), rest);
        }
    }

    void aMemberDoesNotLearnThatATriggerChangesAHiddenColumn()
    {
        rig->shop().run("CREATE TRIGGER reprice AFTER UPDATE OF quantity ON stock "
                        "BEGIN UPDATE stock SET cost = cost + 1 WHERE item = new.item; END");
        rig->model().script({Turn::calls("propose_action", taking("nuts", 1))});
        const Session session = askAs(dana, "Take one.");
        const QString action = "GET /actions/" + session.pendingActions.at(0).text;
        VERIFY_CONTAINS(rig->call(action + "/tally").body, "cost");
        for (const char* rest : {"", "/changes?narrow=true", "/tally", "/trace", "/export"}) {
            const HttpReply reply = rig->call(action + rest, {}, dana);
            QVERIFY2(reply.status == 200 && !reply.body.contains(hiddenCost) && !reply.body.contains("cost"), rest);
        }
    }

    void whatAnAgentRemembersStaysWithTheMemberItWorkedFor()
    {
        const auto remember = [](const char* text) { return Turn::calls("remember", {{"text", text}}); };
        rig->model().script({remember("The operators' note."), Turn::says("Kept."), remember("Dana's note."),
                             Turn::says("Kept."), Turn::says("One."), Turn::says("Two."), Turn::says("Three.")});
        rig->ask();
        askAs(dana, "Remember.");
        const auto notesGivenTo = [this](const QString& token) {
            askAs(token, "What do you know?");
            const QString system = rig->model().lastRequest().system;
            return std::pair(system.contains("operators' note"), system.contains("Dana's note"));
        };
        QCOMPARE(notesGivenTo(dana), std::pair(false, true));
        QCOMPARE(notesGivenTo(mint("bo", "member")), std::pair(false, false));
        QCOMPARE(notesGivenTo(ownerSecret), std::pair(true, false));
    }

    void aMemberLiftsNeitherABudgetNorAnOperatorsPause()
    {
        QCOMPARE(rig->call("POST /sessions", {{"budget", {{"model_calls", 999}}}}, dana).status, 403);
        rig->model().script({Turn::calls("propose_action", taking("nuts", 1))});
        const QString session = "POST /sessions/" + askAs(dana, "Take.").id.text;
        QCOMPARE(rig->call(session + "/pause", {}, dana).status, 200);
        QCOMPARE(rig->call(session + "/resume", {}, dana).status, 200);
        must(rig->send(ControlAll{Control::Pause}));
        QCOMPARE(rig->call(session + "/resume", {}, dana).status, 403);
        QCOMPARE(rig->call(session + "/stop", {}, dana).status, 200);
        QCOMPARE(rig->call(session + "/messages", {{"text", "Go on."}}, dana).status, 403);
    }

    void aVoteThatIsNotTheLastIs202AndOneThatMayNotBeGivenIs403()
    {
        rig->configure(json(twoLeads));
        const Json lead = {{"groups", Json::array({"leads"})}};
        const QString lee = mint("lee", "operator", lead);
        const QString kim = mint("kim", "operator", lead);
        const QString approve =
            "POST /actions/" + stringIn(rig->call("POST /actions", taking("nuts", 50), dana).json()["id"]) + "/approve";
        QCOMPARE(rig->call(approve, {}, dana).status, 403);
        QCOMPARE(rig->call(approve).status, 403);
        const HttpReply first = rig->call(approve, {}, lee);
        QCOMPARE(first.status, 202);
        QCOMPARE(first.json()["status"], "proposed");
        QCOMPARE(first.json()["approvals"][0]["by"], "lee");
        QCOMPARE(first.json()["requested_by"], "dana");
        QCOMPARE(rig->call(approve, {}, lee).status, 403);
        QCOMPARE(rig->call(approve, {}, kim).status, 200);
        QCOMPARE(rig->quantityOf("nuts"), 50);
    }

    void aTokenShowsItsLastUseAndEndsWithItsSocketsWhenItExpires()
    {
        const auto listed = [this](const QString& name) {
            const std::vector<AccessToken> tokens = rig->get(ListTokens{}).items;
            return *std::ranges::find(tokens, name, &AccessToken::name);
        };
        const QString week = mint("week", "viewer", {{"days", 7}});
        QCOMPARE(*listed("week").expiresAt - listed("week").createdAt, Milliseconds(std::chrono::days(7)));
        QVERIFY(!listed("week").lastUsedAt);
        QCOMPARE(rig->call("GET /workspace", {}, week).status, 200);
        QVERIFY(listed("week").lastUsedAt);
        QCOMPARE(rig->call("POST /tokens", {{"name", "never"}, {"role", "viewer"}, {"days", 0}}).status, 400);

        const Timestamp soon = currentTime() + std::chrono::seconds(2);
        const QString brief = mint("brief", "viewer", {{"expires_at", toIsoText(soon)}});
        const auto attached = connectTo(rig->link(brief));
        QVERIFY(reaches(*attached, ConnectionState::Closed));
        QVERIFY(currentTime() >= soon);
        const HttpReply refused = rig->call("GET /workspace", {}, brief);
        QCOMPARE(refused.status, 401);
        VERIFY_CONTAINS(refused.body, "expired");
    }
};

BELAY_TEST(MembersTest)
#include "members_test.moc"
