#include "tests/support/rig/rig.h"
#include "tests/support/windows/window_driver.h"

#include <QPlainTextEdit>

using namespace belay;
using namespace belay::test;

class AutomationsTest : public QObject
{
    Q_OBJECT

    static void trigger(WindowDriver& window, const QString& command)
    {
        QAction* action = window.window().findChild<QAction*>(command);
        if (!waitUntil([action] { return action->isEnabled(); }))
            abortTest(command + " is off.");
        action->trigger();
    }

private slots:
    void oneIsMadeRunPausedEditedAndDeleted()
    {
        Rig rig;
        rig.model().script({Turn::says("**Two** items are <b>low</b>.")});
        rig.start();
        WindowDriver window(rig.connection());
        window.press("goToAutomations");
        VERIFY_SHOWS(window, "automationsCaveat", "only while Belay is open");
        window.photograph("automations-empty");
        window.press("newAutomation");
        window.fill("automationNameField", "morning");
        window.choose("usualSchedule", "0 8 * * 1");
        VERIFY_SHOWS(window, "scheduleWords", "At 08:00 on Monday (");
        window.fill("scheduleExpression", "0 25 * * *");
        VERIFY_SHOWS(window, "scheduleWords", "The hour cannot be");
        window.fill("scheduleExpression", "30 7 29 2 *");
        window.fill("scheduleZone", "Europe/Berlin");
        VERIFY_SHOWS(window, "scheduleWords", "At 07:30 on day 29 of February (Europe/Berlin)");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "prompt");
        window.fill("stepPrompt1", "List what is low.");
        window.photograph("automation-dialog");
        window.press("confirm");
        VERIFY_SHOWS(window, "automationWhen", "Next run:");

        window.press("runAutomation");
        QVERIFY(
            waitUntil([&] { return window.bylines("automationRuns") == QStringList{"Two items are <b>low</b>."}; }));
        VERIFY_CONTAINS(window.rows("automationRuns").at(0), "cost");
        window.photograph("automations");
        window.press("pauseAutomation");
        VERIFY_SHOWS(window, "automationNotice", "Paused by ada");
        window.press("resumeAutomation");

        window.press("editAutomation");
        window.choose("automationTrigger", "hook");
        window.press("addStep");
        window.choose("stepWho2", "action:take");
        window.fill("stepParams2", toText({{"item", "bolts"}, {"amount", 1}}));
        window.photograph("automation-chain");
        window.press("confirm");
        VERIFY_SHOWS(window, "automationSteps", "2. Proposes take");
        const Json steps = {{{"prompt", "List what is low."}},
                            {{"action", "take"}, {"params", {{"item", "bolts"}, {"amount", 1}}}}};
        QCOMPARE(rig.get(ListAutomations{}).items.at(0).definition, Json({{"hook", true}, {"chain", steps}}));

        window.press("deleteAutomation");
        window.press("confirm");
        QVERIFY(waitUntil([&] { return window.rows("automationList").isEmpty(); }));
    }

    void aReportWaitsInTheInboxAndPauseAllCanBeTakenBack()
    {
        Rig rig;
        rig.model().script({Turn::says("All is well.")});
        rig.configure({{"automations", {{"morning", {{"prompt", "Report."}}}}}});
        rig.start();
        WindowDriver window(rig.connection());
        must(rig.send(RunAutomation{"morning"}));
        window.press("goToInbox");
        QVERIFY(waitUntil(
            [&] { return window.shown("reports") && window.bylines("reports") == QStringList{"All is well."}; }));
        window.photograph("inbox-reports");
        window.clickRow("reports", 0);
        QVERIFY(waitUntil(
            [&] { return window.shown("transcript") && window.rows("transcript").contains("All is well."); }));
        window.press("goToInbox");
        window.press("dismissReports");
        QVERIFY(waitUntil([&] { return !window.shown("reports"); }));

        window.press("pauseAll");
        window.press("resumeAll");
        QVERIFY(waitUntil([&] { return !window.shown("resumeAll"); }));
        QVERIFY(!rig.get(ListAutomations{}).items.at(0).held);
    }

    void aLongRequestIsOfferedWhole()
    {
        Rig rig;
        rig.model().script({Turn::says("Done.")});
        rig.start();
        WindowDriver window(rig.connection());
        window.press("goToSessions");
        window.find<QPlainTextEdit>("composer")
            .setPlainText(QString("Count the bolts. ").repeated(1'000) + "Then stop.");
        window.press("send");
        window.find("sessionMenu");
        trigger(window, "saveAsAutomation");
        QVERIFY(window.find<QPlainTextEdit>("stepPrompt1").toPlainText().endsWith("Then stop."));
    }

    void aConversationIsSavedAsOne()
    {
        Rig rig;
        rig.model().script({Turn::says("Bolts and screws.")});
        rig.start();
        WindowDriver window(rig.connection());
        window.press("goToSessions");
        window.say("What is low?");
        window.find("sessionMenu");
        trigger(window, "saveAsAutomation");
        VERIFY_SHOWS(window, "stepPrompt1", "What is low?");
        window.fill("automationNameField", "low");
        window.press("confirm");
        VERIFY_SHOWS(window, "automationSteps", "Asks ops: What is low?");
    }
};

BELAY_TEST(AutomationsTest)
#include "automations_test.moc"
