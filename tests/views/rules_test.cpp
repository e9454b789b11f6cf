#include "tests/support/rig/rig.h"
#include "tests/support/rig/stored_cards.h"
#include "tests/support/windows/window_driver.h"

using namespace belay;
using namespace belay::test;

class RulesViewTest : public QObject
{
    Q_OBJECT

private slots:
    void rulesAreListedAsTheyChangeAndRevoked()
    {
        Rig rig;
        rig.configure(json(R"({"rules": [{"tool": "edit_rows", "decision": "deny"}]})"));
        rig.start();
        WindowDriver window(rig.connection());
        window.openSetting("goToRules");
        must(rig.send(AddRule{{.name = "<b>few", .tool = "take", .decision = Verdict::Allow}}));
        QVERIFY(waitUntil([&] { return window.rows("rules").size() == 2; }));
        QCOMPARE(window.rows("rules").back(), "allow take, 20 times an hour | always | ada | <b>few");

        QCOMPARE(window.rows("rules").front(), "deny SQL edits | always | belay.json | ");
        window.clickRow("rules", 0);
        window.press("revokeRule");
        VERIFY_SHOWS(window, "ruleRefusal", "belay.json");
        window.photograph("rules");
        window.clickRow("rules", 1);
        window.press("revokeRule");
        QVERIFY(waitUntil([&] { return window.rows("rules").size() == 1; }));
        QVERIFY(!window.canPress("revokeRule"));
    }

    void aCardSaysWhetherItCanBeUndoneAndOffersToIgnoreBusyColumns()
    {
        Rig rig;
        rig.start();
        const std::array cards{rig.propose("nuts", 1).id, rig.propose("bolts", 1).id, rig.propose("screws", 1).id};
        rig.stop();
        amendCard(rig.folder(), cards[0], json(R"({"changed_by_others": ["stock.note"], "reversible": false,
            "why_irreversible": "A trigger hashes <b>stock.pin on every write."})"));
        amendCard(rig.folder(), cards[1], json(R"({"changed_by_others": ["stock.cost"]})"));
        rig.start();
        {
            const auto bob = rig.host().connect({"bob", Role::Operator});
            WindowDriver window(*bob);
            window.press("goToInbox");
            VERIFY_SHOWS(window, "cardUndoable", "Cannot be undone. A trigger hashes <b>stock.pin");
            VERIFY_SHOWS(window, "cardBusyColumns", "stock.note");
            QVERIFY(!window.shown("ignoreAlways"));
            window.press("ignoreOnce");
            VERIFY_SHOWS(window, "cardStatus", "Executed");
            VERIFY_SHOWS(window, "cardRemarks", "stock.note");
            QVERIFY(!window.shown("ignoreOnce") && !window.shown("undoAction"));
        }
        QVERIFY(!readFile(rig.folder() + "/belay.json").contains("ignore"));

        WindowDriver window(rig.connection());
        window.press("goToInbox");
        VERIFY_SHOWS(window, "cardUndoable", "Can be undone.");
        QVERIFY(waitUntil([&] { return window.canPress("ignoreAlways"); }));
        window.photograph("ignoring");
        window.press("ignoreAlways");
        window.press("confirm");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QCOMPARE(json(readFile(rig.folder() + "/belay.json").constData())["sources"]["shop"]["ignore"],
                 json(R"(["stock.cost"])"));
        window.press("moveOn");
        VERIFY_SHOWS(window, "cardParameters", "screws");
        QVERIFY(!window.shown("ignoreOnce"));
    }

    void aGuestTakesNoMessagesButCanBeStoppedAndLetBack()
    {
        Rig rig;
        rig.start();
        const CallTool read{{GuestKind::Mcp, "editor", "editor (MCP)"}, "run_sql", {{"sql", "SELECT 1"}}};
        must(rig.send(read));
        WindowDriver window(rig.connection());
        window.clickRow("towerTree", 0);
        VERIFY_SHOWS(window, "sessionStatus", "Runs elsewhere");
        window.press("stopSession");
        window.find("resumeSession");
        window.photograph("guest");
        QVERIFY(!window.shown("composer"));
        QVERIFY(!rig.send(read));
        window.press("resumeSession");
        window.find("pauseSession");
        VERIFY_OK(rig.send(read));
    }
};

BELAY_TEST(RulesViewTest)
#include "rules_test.moc"
