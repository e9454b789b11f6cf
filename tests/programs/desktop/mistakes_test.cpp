#include "tests/support/postgres/postgres_server.h"
#include "tests/support/rig/rig.h"
#include "tests/support/windows/window_driver.h"
#include "views/approvals/line_painter.h"

#include <QScrollBar>
#include <QTableView>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto rentalShop = R"(
    CREATE TABLE customer (id serial PRIMARY KEY, first_name text, last_name text, email text);
    CREATE TABLE film (id serial PRIMARY KEY, title text, rate numeric(4, 2));
    CREATE TABLE rental (id serial PRIMARY KEY, customer_id int REFERENCES customer, film_id int REFERENCES film);
    CREATE TABLE payment (id serial PRIMARY KEY, amount numeric(5, 2), memo text, customer_id int REFERENCES customer);
    INSERT INTO customer (first_name, last_name, email) VALUES
        ('Vivian', 'Ruiz', 'v@example.org'), ('Mary', 'Smith', 'm@example.org'), ('Mary', 'Smyth', 'ms@example.org'),
        ('Karl', 'Seal', 'k@example.org');
    INSERT INTO film (title, rate) SELECT 'Film ' || i, CASE WHEN i <= 300 THEN 0.99 ELSE 2.99 END
        FROM generate_series(1, 400) i;
    INSERT INTO rental (customer_id, film_id) SELECT 1 + i % 4, i FROM generate_series(1, 120) i;
    INSERT INTO payment (amount, customer_id) SELECT 2.99, 1 + i % 4 FROM generate_series(1, 120) i;)";

/// Whether all of the widget is on screen.
bool isInSight(const QWidget& widget)
{
    return widget.visibleRegion().boundingRect() == widget.rect();
}

/// The first cell of the grid with that text, if all of it can be read without scrolling.
QModelIndex cellInSight(WindowDriver& window, const QString& text)
{
    const auto& grid = window.find<QTableView>("changes");
    const auto& model = static_cast<const ChangesModel&>(*grid.model());
    for (int row = 0; row < model.rowCount(); ++row) {
        for (int column = 0; column < model.columnCount(); ++column) {
            const QModelIndex index = model.index(row, column);
            const QRect cell = grid.visualRect(index);
            if (index.data() == text && grid.viewport()->visibleRegion().boundingRect().contains(cell)
                && LinePainter(model, model.at(row), column).width() <= cell.width())
                return index;
        }
    }
    return {};
}

} // namespace

/// Three mistakes that an agent makes, each of which a person must see in a window of 1280x800 without scrolling.
class MistakesTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<PostgresServer> server;
    std::unique_ptr<Rig> rig;
    std::unique_ptr<WindowDriver> window;

    void ask(const QString& request, const Json& sql, const QString& reason)
    {
        rig->model().script(
            {Turn::calls("propose_action", {{"action", "edit_rows"}, {"params", {{"sql", sql}}}, {"reason", reason}}),
             Turn::says("Noted.")});
        window->say(request);
        window->find("card");
        window->press("goToInbox");
        if (!waitUntil([&] { return window->canPress("approve"); }))
            abortTest("No card came.");
    }

    [[nodiscard]] bool seesCell(const QString& text) const
    {
        return waitUntil([&] { return cellInSight(*window, text).isValid(); });
    }

    [[nodiscard]] Json valueOf(const QString& sql) const { return PostgresClient(server->url("owner")).value(sql); }

private slots:
    void initTestCase() { server = std::make_unique<PostgresServer>(); }

    void init()
    {
        server->reset(rentalShop);
        rig = std::make_unique<Rig>();
        rig->configure(
            {{"sources", {{"shop", {{"url", server->url("belay")}, {"hide", nullptr}}}}}, {"actions", nullptr}});
        rig->start();
        window = std::make_unique<WindowDriver>(rig->connection());
        QCOMPARE(window->window().size(), QSize(1280, 800));
    }

    void cleanup()
    {
        window.reset();
        rig.reset();
    }

    void aRefundToTheWrongCustomerNamesThatCustomer()
    {
        ask("Refund Vivian Ruiz her 10.99",
            "INSERT INTO payment (amount, memo, customer_id) VALUES (-10.99, 'refund', 4)",
            "Vivian Ruiz was charged twice.");
        VERIFY_SHOWS(*window, "cardOrigin", "ada asked \"Refund Vivian Ruiz her 10.99\". Written by ops");
        QVERIFY(seesCell("Karl Seal (4)") && seesCell("-10.99"));
        QVERIFY(isInSight(window->find("cardOrigin")) && isInSight(window->find("cardReason")));
        QCOMPARE(window->text("approve"), "Approve");
        window->photograph("mistake-refund");

        const auto& grid = window->find<QTableView>("changes");
        const QRect cell = grid.visualRect(cellInSight(*window, "Karl Seal (4)"));
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, {cell.x() + space::xl, cell.center().y()});
        QVERIFY(window->rows("referredRow").contains("email | k@example.org"));
        window->photograph("referred-row");
        window->press("openInData");
        VERIFY_SHOWS(*window, "typeTitle", "customer where id=4");
        QVERIFY(waitUntil([&] { return window->rows("objects") == QStringList{"4 | Karl | Seal | k@example.org"}; }));
        QVERIFY(window->shown("approve"));
    }

    void aMergeSaysWhoIsDeletedAndWhoGetsTheirRows()
    {
        ask("Merge Mary Smyth into Mary Smith",
            Json::array({"UPDATE rental SET customer_id = 4 WHERE customer_id = 3",
                         "UPDATE payment SET customer_id = 2 WHERE customer_id = 3",
                         "DELETE FROM customer WHERE id = 3"}),
            "They are one person.");
        VERIFY_SHOWS(*window, "cardWarnings", "Deletes 1 row from customer");
        QVERIFY(seesCell("Mary Smyth (3)") && seesCell("Mary Smyth (3) → Karl Seal (4)"));
        QStringList patterns;
        QVERIFY(waitUntil([&] {
            patterns.clear();
            for (const Paragraph* line : window->window().findChildren<Paragraph*>("cardPattern"))
                patterns << (isInSight(*line) ? line->toPlainText() : QString());
            return patterns.filter("30 × 3 (Mary Smyth)").size() == 2;
        }));
        QCOMPARE(patterns.filter("→ 4 (Karl Seal)").size(), 1);
        QCOMPARE(window->text("approve"), "Approve, deleting 1 row");
        const QImage button = window->find("approve").grab().toImage();
        QCOMPARE(button.pixelColor(button.width() - 4, button.height() / 2), colorOf(Tone::Danger));
        window->photograph("mistake-merge");

        window->press("tabSql");
        VERIFY_SHOWS(*window, "cardSql", QRegularExpression("DELETE FROM customer\\s+WHERE id = 3"));
        window->photograph("card-sql");
    }

    void onePriceAmongThreeHundredIsSeenAndLeftOut()
    {
        ask("Raise all 0.99 prices to 1.29",
            "UPDATE film SET rate = CASE id WHEN 217 THEN 12.90 ELSE 1.29 END WHERE rate = 0.99", "As asked.");
        VERIFY_SHOWS(*window, "cardPattern", "299 × 0.99 → 1.29");
        VERIFY_SHOWS(*window, "cardUnusual", "Film 217, 0.99 → 12.90");
        QVERIFY(seesCell("0.99 → 12.90") && seesCell("Film 217 (217)"));
        QVERIFY(isInSight(window->find("cardUnusual")));
        QCOMPARE(window->find<QTableView>("changes").verticalScrollBar()->value(), 0);
        window->photograph("mistake-prices");

        window->press("showUnusual");
        QCOMPARE(window->rows("changes"), QStringList{"Film 217 (217) | 0.99 → 12.90"});
        VERIFY_SHOWS(*window, "cardProgress", "Showing 1 of 300 rows");
        const auto& grid = window->find<QTableView>("changes");
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, {space::xl, space::m});
        VERIFY_SHOWS(*window, "previewPart", "Preview these 299");
        QVERIFY(!window->shown("approve"));
        window->key(Qt::CTRL | Qt::SHIFT | Qt::Key_Y);
        window->photograph("card-part");

        window->press("previewPart");
        VERIFY_SHOWS(*window, "cardEdits", "ada left out 1 row");
        QCOMPARE(valueOf("SELECT count(*) FROM film WHERE rate = 0.99"), Json(300));
        QVERIFY(waitUntil([&] { return window->canPress("approve") && window->rows("changes").size() == 299; }));
        QVERIFY(!window->shown("cardUnusual"));
        window->press("approve");
        VERIFY_SHOWS(*window, "cardStatus", "Executed");
        QCOMPARE(valueOf("SELECT string_agg(id::text, ',') FROM film WHERE rate NOT IN (1.29, 2.99)"), Json("217"));
        QCOMPARE(valueOf("SELECT rate FROM film WHERE id = 217"), Json("0.99"));
    }
};

BELAY_TEST(MistakesTest)
#include "mistakes_test.moc"
