#include "app/programs/desktop/desktop.h"
#include "app/server/host/accounts.h"
#include "tests/support/windows/window_driver.h"

using namespace belay;
using namespace belay::test;

/// The tour that the manual's pictures show. `./dev screenshots` runs it to take them.
class ManualTest : public QObject
{
    Q_OBJECT

private slots:
    void theTourOfTheDemo()
    {
        WindowDriver::prepareApplication();
        chooseTheme(Theme::Light);
        Desktop desktop({});
        desktop.start();
        WindowDriver window(desktop.window());
        const auto lists = [&window](const QString& view, const QString& part) {
            return waitUntil([&] { return window.rows(view).join('\n').contains(part); });
        };
        // The tower follows a moment later than the rest, and the title follows the tower.
        const auto towerWaits = [&desktop] { return desktop.window().windowTitle().contains("waiting"); };
        window.photograph("first-run");

        window.press("openDemo");
        window.say("Which units are critically low on water?");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        window.say("Send 500 water from DEP-1 to UNIT-1");
        QVERIFY(waitUntil([&] { return window.canPress("approve") && towerWaits(); }));
        window.photograph("desktop-light");
        chooseTheme(Theme::Dark);
        window.photograph("desktop-dark");
        chooseTheme(Theme::Light);
        window.press("approve");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        QVERIFY(waitUntil([&] { return !towerWaits(); }));
        window.key(Qt::CTRL | Qt::Key_W);

        window.press("goToData");
        QVERIFY(lists("types", "unit_stock"));
        window.clickRow("types", QRegularExpression("stock"));
        QVERIFY(lists("objects", "DEP-1 | water | 400"));
        auto& table = window.find<QAbstractItemView>("objects");
        table.setCurrentIndex(
            table.model()->index(static_cast<int>(window.rows("objects").indexOf("DEP-1 | water | 400")), 2));
        window.photograph("data");

        window.press("rowHistory");
        QVERIFY(lists("writes", "quantity 900 → 400"));
        window.clickRow("writes", 0);
        VERIFY_SHOWS(window, "cardOutcome", localActor().name);
        window.photograph("audit");

        window.key(Qt::CTRL | Qt::Key_W);
        window.press("newSession");
        window.say("Build me a dashboard for the depots");
        QVERIFY(lists("transcript", "I published the dashboard"));
        window.clickRow("transcript", QRegularExpression("Published: Depots.*"));
        VERIFY_SHOWS(window, "boardTitle", "Depots");
        QVERIFY(waitUntil([&desktop] {
            const auto ages = desktop.window().findChildren<QLabel*>("widgetAge");
            return !ages.isEmpty()
                && std::ranges::all_of(ages, [](const QLabel* age) { return !age->text().isEmpty(); });
        }));
        window.photograph("dashboard");
    }
};

BELAY_TEST(ManualTest)
#include "manual_test.moc"
