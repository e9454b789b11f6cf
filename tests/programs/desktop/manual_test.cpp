#include "app/programs/desktop/desktop.h"
#include "app/server/host/accounts.h"
#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto bookshop = R"(
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, email TEXT, city TEXT);
    CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, price REAL, shelf TEXT);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, total REAL);
    CREATE TABLE refunds (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, amount REAL);
    INSERT INTO customers VALUES (184, 'Vivian Ruiz', 'vivian@example.org', 'Porto'),
        (207, 'Mary Smith', 'mary@example.org', 'Leeds'), (311, 'Mary Smyth', 'm.smyth@example.org', 'Leeds');
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 398)
    INSERT INTO books SELECT i + 1,
        json_extract('["The Quiet","A Northern","The Last","An Empty","The Second","A Paper","The Salt","A Winter",
            "The Glass","A Distant","The Hidden","An Early","The Iron","A Borrowed","The Narrow","A Summer",
            "The Painted","A Small","The Long"]', '$[' || (i % 19) || ']') || ' ' ||
        json_extract('["Harbour","Garden","Letter","Orchard","Bridge","Lantern","River","Atlas","Station","Meadow",
            "Clock","Island","Kitchen","Mountain","Voyage","Window","Forest","Market","Library","Tide","Road"]',
            '$[' || (i % 21) || ']'), iif(i < 341, 0.99, 4.99), iif(i < 341, 'bargain', 'new') FROM n;
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 42)
    INSERT INTO orders SELECT 9000 + i, iif(i % 3 = 0, 311, iif(i % 3 = 1, 207, 184)), 10.99 FROM n;)";

Turn proposing(const Json& sql, const QString& title, const QString& reason)
{
    return Turn::calls("propose_action",
                       {{"action", "edit_rows"}, {"params", {{"sql", sql}}}, {"title", title}, {"reason", reason}});
}

} // namespace

/// The tour that the manual's pictures show. `./dev screenshots` runs it to take them.
class ManualTest : public QObject
{
    Q_OBJECT

private slots:
    void threeCardsOfABookshop()
    {
        const auto stage = Stage::shop(bookshop);
        const auto dana = stage->host().connect({"dana", Role::Operator});
        const auto ask = [&](const QString& request, const std::vector<Turn>& turns) {
            stage->model().script(turns);
            const SessionId id = must(sendTo(*dana, StartSession{.prompt = request})).id;
            return waitUntil([&] { return !must(queryOf(*dana, GetSession{id})).pendingActions.empty(); });
        };
        QVERIFY(ask(
            "Raise all 0.99 prices to 1.29",
            {Turn::calls("run_sql", {{"sql", "SELECT id, title FROM books WHERE price = 0.99"}}),
             proposing("UPDATE books SET price = iif(id = 217, 12.95, 1.29), shelf = 'standard' WHERE price = 0.99",
                       "Raise the 0.99 tier to 1.29", "Every book at 0.99 moves to the standard shelf, at 1.29.")}));
        QVERIFY(ask("Refund Vivian Ruiz her last order",
                    {proposing("INSERT INTO refunds (customer_id, amount) VALUES (184, 10.99)", "Refund Vivian Ruiz",
                               "Her last order was 10.99.")}));
        QVERIFY(
            ask("Mary Smith is in there twice. Merge them",
                {proposing(Json::array({"UPDATE orders SET customer_id = 207 WHERE customer_id = 311",
                                        "DELETE FROM customers WHERE id = 311"}),
                           "Merge Mary Smyth into Mary Smith", "Both live in Leeds, and 207 is the older account.")}));

        WindowDriver window(stage->connection());
        chooseTheme(Theme::Light);
        window.press("goToInbox");
        VERIFY_SHOWS(window, "cardUnusual", "12.95");
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        window.photograph("desktop-light");
        chooseTheme(Theme::Dark);
        window.clickRow("inbox", 2);
        VERIFY_SHOWS(window, "cardPattern", "Mary Smith");
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        window.photograph("desktop-dark");
        window.press("goToSessions");
    }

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
        window.photograph("sessions");
        window.press("approve");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        QVERIFY(waitUntil([&] { return !towerWaits(); }));
        window.key(Qt::CTRL | Qt::Key_W);

        window.press("goToData");
        QVERIFY(lists("types", "unit_stock"));
        window.clickRow("types", QRegularExpression("stock"));
        QVERIFY(lists("objects", "| water | 400"));
        auto& table = window.find<QAbstractItemView>("objects");
        table.setCurrentIndex(table.model()->index(
            static_cast<int>(window.rows("objects").indexOf(QRegularExpression("DEP-1 .*water . 400"))), 2));
        window.photograph("data");

        window.press("rowHistory");
        QVERIFY(lists("writes", "quantity 900 → 400"));
        window.clickRow("writes", 0);
        VERIFY_SHOWS(window, "cardOutcome", localActor().name);
        window.photograph("audit");

        window.key(Qt::CTRL | Qt::Key_W);
        window.key(Qt::CTRL | Qt::Key_N);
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
