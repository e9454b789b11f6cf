#include "tests/support/rig/rig.h"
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
        window.press("goToApprovals");
        window.press("showRules");
        must(rig.send(AddRule{{.name = "<b>few", .tool = "take", .decision = Verdict::Allow}}));
        QVERIFY(waitUntil([&] { return window.rows("rules").size() == 2; }));
        QCOMPARE(window.rows("rules").back(), "allow take | always | ada | <b>few");

        window.clickRow("rules", 0);
        window.press("revokeRule");
        VERIFY_SHOWS(window, "ruleRefusal", "belay.json");
        window.photograph("rules");
        window.clickRow("rules", 1);
        window.press("revokeRule");
        QVERIFY(waitUntil([&] { return window.rows("rules").size() == 1; }));
        QVERIFY(!window.canPress("revokeRule"));
    }

    void aGuestTakesNoMessagesButCanBeStoppedAndLetBack()
    {
        Rig rig;
        rig.start();
        const CallTool read{{GuestKind::Mcp, "editor", "editor (MCP)"}, "run_sql", {{"sql", "SELECT 1"}}};
        must(rig.send(read));
        WindowDriver window(rig.connection());
        window.clickRow("sessionList", 0);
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
