#include "models/base/digest.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/windows/window_driver.h"
#include "views/common/button.h"

#include <QLineEdit>
#include <QSettings>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto twoLeadsRule = R"({"rules": [{"tool": "take", "decision": "ask", "approvals": 2, "from": "leads"}]})";
constexpr auto boardOfStock =
    R"({"title": "Stock", "widgets": [{"type": "table", "title": "All", "query": {"type": "stock"}}]})";

} // namespace

class MemberWindowTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;
    std::unique_ptr<RemoteConnection> connection;
    std::unique_ptr<WindowDriver> window;
    std::vector<Actor> leads;

    void as(const Actor& actor, const auto& command) { must(sendTo(*rig->host().connect(actor), command)); }

    [[nodiscard]] QStringList commands() const
    {
        QStringList names;
        for (const QAction* command : availableCommands(window->window()))
            names << command->objectName();
        return names;
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->configure(json(twoLeadsRule));
        rig->serve();
        leads.clear();
        for (const char* name : {"lee", "kim"})
            leads.push_back(actorOf(must(rig->send(AddToken{name, Role::Operator, digestOf(name), {}, {"leads"}}))));
        // As if an admin had last used this machine.
        QSettings().setValue("layout/page", "goToAudit");
        connection = connectTo(rig->link(rig->addToken("dana", Role::Member)));
        window = std::make_unique<WindowDriver>(*connection);
    }

    void cleanup()
    {
        window.reset();
        connection.reset();
        rig.reset();
    }

    void aLeadsApprovalsOfSeveralCardsAreNotCalledExecutions()
    {
        window.reset();
        rig->propose("bolts", 1);
        rig->propose("nuts", 1);
        const auto lee = rig->host().connect(leads[0]);
        WindowDriver leadsWindow(*lee);
        for (const char* name : {"goToInbox", "selectAllCards", "decideTogether", "approveAll"})
            leadsWindow.press(name);
        VERIFY_SHOWS(leadsWindow, "togetherState", "0 of 2 executed. 2 have your approval, and have yet to run.");
    }

    void aMemberAsksAndIsToldWhatBecameOfIt()
    {
        rig->propose("bolts", 1);
        rig->model().script({Turn::calls("propose_action", taking("nuts", 50)), Turn::says("It is taken.")});
        window->say("Take fifty nuts");
        QTRY_VERIFY(window->rows("changes").join(' ').contains("100 → 50"));
        window->photograph("member-waiting");
        for (const char* name : {"approve", "reject", "edit", "setBudget", "pauseAll", "activity"})
            QVERIFY2(!window->shown(name), name);
        QCOMPARE(window->waiting(), 0);

        const ActionId id = rig->get(ListActions{}).items.front().id;
        as(leads[0], ApproveAction{id});
        VERIFY_SHOWS(*window, "news", "was approved by lee. Needs 1 more of leads.");
        as(leads[1], ApproveAction{id});
        VERIFY_SHOWS(*window, "news", "is done. Approved by lee and kim.");
        QTRY_VERIFY(window->rows("transcript").contains("It is taken."));
        QTRY_VERIFY(window->bylines("towerTree").value(0).contains("done"));
        window->photograph("member-told");
        window->press("openNews");
        window->press("showHistory");
        window->waitForPages("history");
        QCOMPARE(window->rows("history").size(), 1);
        VERIFY_CONTAINS(window->bylines("history").at(0), "Approved by lee and kim");
        QVERIFY(!window->shown("news"));
        window->photograph("member-inbox");
    }

    void aMemberIsOfferedOnlyWhatTheyMayDo()
    {
        must(rig->send(SaveDashboard{.spec = json(boardOfStock)}));
        QTRY_VERIFY(!commands().contains("goToAudit"));
        QVERIFY(commands().contains("newSession"));
        window->find("welcome");
        window->photograph("member-welcome");
        QStringList offered = commands();
        window->press("goToData");
        QTRY_VERIFY(window->rows("objects").join(' ').contains("bolts"));
        QVERIFY(!window->rows("objects").join(' ').contains("770"));
        window->photograph("member-data");
        offered << commands();
        window->press("goToDashboards");
        offered << commands();
        window->clickRow("dashboardList", 0);
        QTRY_VERIFY(commands().contains("refreshBoard"));
        window->photograph("member-dashboard");
        offered << commands();

        QVERIFY(offered.contains("proposeAction"));
        for (const char* name : {"goToAudit", "goToSettings", "goToAgents", "goToRules", "goToPeople", "goToCompare",
                                 "goToAutomations", "toggleActivity", "filterActivity", "linkSlack", "pauseAll",
                                 "workspaceAnalytics", "newDashboard", "configureSession"})
            QVERIFY2(!offered.contains(name), name);
    }

    void anAdminAddsAndRevokesAPersonInSettings()
    {
        window = std::make_unique<WindowDriver>(rig->connection());
        window->openSetting("goToPeople");
        window->press("addToken");
        window->fill("tokenName", "bo");
        window->fill("tokenGroups", "support, night shift");
        window->fill("tokenDays", "soon");
        window->press("confirm");
        VERIFY_SHOWS(*window, "dialogRefusal", "days");
        window->fill("tokenDays", "7");
        window->photograph("people-add");
        window->press("confirm");
        const QString secret = window->find<QLineEdit>("tokenSecret").text();
        QCOMPARE(rig->call("GET /workspace", {}, secret).json()["you"]["groups"],
                 Json::array({"support", "night shift"}));
        window->photograph("people-secret");
        window->press("cancel");
        QTRY_VERIFY(window->rows("people").value(0).startsWith("bo | member | support, night shift | bo | "));
        window->clickRow("people", 0);
        window->photograph("people");
        window->press("revokeToken");
        window->press("confirm");
        QTRY_COMPARE(window->rows("people").size(), 3);
        QCOMPARE(rig->call("GET /workspace", {}, secret).status, 401);
    }
};

BELAY_TEST(MemberWindowTest)
#include "member_test.moc"
