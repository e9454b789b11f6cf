#include "app/tools/catalog/catalog.h"
#include "tests/sources/databases/backend.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto partsShop = R"(
    CREATE TABLE customers (id AUTO PRIMARY KEY, name TEXT UNIQUE, spent INT DEFAULT 0, seen_at TEXT);
    CREATE TABLE orders (id AUTO PRIMARY KEY, customer INT REFERENCES customers ON DELETE CASCADE, units INT);
    CREATE TABLE log (what TEXT);
    INSERT INTO customers (name, spent) VALUES ('Ada', 11), ('Bo', 7), ('Cy', 0);
    INSERT INTO orders (customer, units) VALUES (1, 5), (1, 6), (2, 7);)";

/// A proposal, as the engine keeps it.
struct ShownCard
{
    Action action;
    RowChanges rows;
    Proposal proposal;
};

class PartsDesk
{
public:
    PartsDesk(const PostgresServer& server, const QString& more = {})
        : shop(server, partsShop + more), m_catalog(must(Catalog::open({shop.config}, {}, patientLimits)))
    { }

    ShownCard propose(const QString& sql) { return cardOf(must(m_catalog.propose("edit_rows", {{"sql", sql}}))); }

    ShownCard undo(const ShownCard& card)
    {
        const RowChanges written = std::get<execution::Written>(run(card)).changes;
        ShownCard undoing = cardOf(must(m_catalog.proposeUndo(card.action, written)));
        undoing.action.undoes = card.action.id;
        return undoing;
    }

    [[nodiscard]] Result<Proposal> tryWithout(const ShownCard& card, const QString& table, const Json& key) const
    {
        return m_catalog.proposePart(card.action, card.rows, {{table, key}});
    }

    ShownCard without(const ShownCard& card, const QString& table, const Json& key)
    {
        ShownCard part = cardOf(must(tryWithout(card, table, key)));
        part.action.undoes = card.action.undoes;
        return part;
    }

    [[nodiscard]] Execution run(const ShownCard& card) const { return m_catalog.execute(card.action, card.rows); }

    Backend shop;

private:
    ShownCard cardOf(const Proposal& proposal)
    {
        return {{.id = {QString::number(++m_cards)},
                 .action = proposal.action,
                 .source = proposal.source,
                 .params = proposal.params,
                 .definition = proposal.definition,
                 .leftOut = proposal.leftOut},
                afterStorage(proposal.preview.changes),
                proposal};
    }

    Catalog m_catalog;
    int m_cards = 0;
};

Json withId(int id)
{
    return {{"id", id}};
}

QString keepingSpent()
{
    return Backend::trigger("AFTER UPDATE ON orders",
                            "UPDATE customers SET spent = spent + NEW.units - OLD.units WHERE id = NEW.customer; "
                            "INSERT INTO log VALUES ('order ' || NEW.id)");
}

} // namespace

/// A card less some of its rows, on either database.
class PartsTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void initTestCase_data() { addBackendRows(); }

    void triggersRunForTheRestAlone()
    {
        PartsDesk desk(m_server, keepingSpent());
        const ShownCard whole = desk.propose("UPDATE orders SET units = units * 10");
        QVERIFY(whole.proposal.preview.divisible);
        const ShownCard part = desk.without(whole, "orders", withId(2));
        QCOMPARE(part.proposal.omission, "left out 1 row: orders 2 (of Ada)");
        const ShownCard smaller = desk.without(part, "orders", withId(3));
        QCOMPARE(smaller.action.leftOut, 2);
        QCOMPARE(outline(smaller.rows),
                 "update orders 1: units 5>50; ~update customers 1: spent 11>56; ~insert log: what order 1");
        QCOMPARE(outline(desk.run(smaller)), "written");
        QCOMPARE(desk.shop.rows("SELECT units FROM orders ORDER BY id"), json("[[50], [6], [7]]"));
        QCOMPARE(desk.shop.rows("SELECT spent FROM customers ORDER BY id"), json("[[56], [7], [0]]"));
        QCOMPARE(desk.shop.rows("SELECT what FROM log"), json(R"([["order 1"]])"));
    }

    void aValueThatOthersHaveChangedIsNotWrittenOver()
    {
        PartsDesk desk(m_server);
        const ShownCard whole = desk.propose("UPDATE orders SET units = units + 1");
        const ShownCard part = desk.without(whole, "orders", withId(2));
        desk.shop.run("UPDATE orders SET units = 40 WHERE id = 1");
        const Execution outcome = desk.run(part);
        VERIFY_CONTAINS(outline(outcome), "units is now 40, not 5");
        QVERIFY(!std::get<execution::Stale>(outcome).fresh);
        QCOMPARE(desk.shop.rows("SELECT units FROM orders ORDER BY id"), json("[[40], [6], [7]]"));
        // The row that is left out may change as it likes.
        const ShownCard other = desk.without(whole, "orders", withId(1));
        desk.shop.run("UPDATE orders SET units = 41 WHERE id = 1");
        QCOMPARE(outline(desk.run(other)), "written");
    }

    void aTimeThatTheStatementSetsIsStillWritten()
    {
        PartsDesk desk(m_server);
        const ShownCard part =
            desk.without(desk.propose("UPDATE customers SET seen_at = CURRENT_TIMESTAMP"), "customers", withId(2));
        QCOMPARE(outline(desk.run(part)), "written");
        QCOMPARE(desk.shop.rows("SELECT id FROM customers WHERE seen_at IS NOT NULL ORDER BY id"), json("[[1], [3]]"));
    }

    void newRowsGetTheirIdsWhenTheyAreWritten()
    {
        PartsDesk desk(m_server);
        const ShownCard whole = desk.propose("INSERT INTO customers (name) VALUES ('Di'), ('Ed'), ('Flo')");
        const ShownCard part = desk.without(whole, "customers", whole.rows.at(1).key);
        desk.shop.run("INSERT INTO customers (name) VALUES ('Gus')");
        QCOMPARE(outline(desk.run(part)), "written");
        QCOMPARE(desk.shop.rows("SELECT name FROM customers WHERE id > 3 ORDER BY id"),
                 json(R"([["Gus"], ["Di"], ["Flo"]])"));
    }

    void newChildrenStayWithTheirParents()
    {
        PartsDesk desk(m_server);
        const ShownCard whole = desk.propose(
            "INSERT INTO customers (name) VALUES ('Di') RETURNING id AS di; INSERT INTO orders (customer, units) "
            "VALUES (:di, 1); INSERT INTO customers (name) VALUES ('Ed') RETURNING id AS ed; INSERT INTO orders "
            "(customer, units) VALUES (:ed, 2)");
        const ShownCard part = desk.without(whole, "customers", whole.rows.at(0).key);
        QCOMPARE(part.action.leftOut, 2);
        QCOMPARE(outline(desk.run(part)), "written");
        QCOMPARE(desk.shop.rows("SELECT name, units FROM customers c JOIN orders ON customer = c.id WHERE c.id > 3"),
                 json(R"([["Ed", 2]])"));
    }

    void aCascadeMayNotTakeARowThatWasLeftOut()
    {
        PartsDesk desk(m_server);
        const ShownCard merge =
            desk.propose("UPDATE orders SET customer = 3 WHERE customer = 1; DELETE FROM customers WHERE id = 1");
        VERIFY_ERROR(desk.tryWithout(merge, "orders", withId(2)), ErrorCode::Conflict, "would still delete orders 2");
        const ShownCard both = desk.propose("UPDATE orders SET customer = 3; DELETE FROM customers WHERE id < 3");
        QCOMPARE(outline(desk.run(desk.without(both, "customers", withId(2)))), "written");
        QCOMPARE(desk.shop.rows("SELECT customer FROM orders"), json("[[3], [3], [3]]"));
        QCOMPARE(desk.shop.rows("SELECT id FROM customers ORDER BY id"), json("[[2], [3]]"));
    }

    void onlyTheStatementsOwnRowsCanBeNamed()
    {
        PartsDesk desk(m_server);
        const ShownCard card = desk.propose("DELETE FROM customers WHERE id = 1");
        VERIFY_ERROR(desk.tryWithout(card, "orders", withId(1)), ErrorCode::Invalid, "the row that sets it off");
        VERIFY_ERROR(desk.tryWithout(card, "orders", withId(3)), ErrorCode::Invalid, "has no row");
        VERIFY_ERROR(desk.tryWithout(card, "customers", withId(1)), ErrorCode::Invalid, "leaves no row");
    }

    void aTriggerThatRewritesValuesIsNotAppliedTwice()
    {
        PartsDesk desk(
            m_server,
            Backend::trigger("AFTER INSERT ON customers", "UPDATE customers SET name = name || '!' WHERE id = NEW.id"));
        const ShownCard whole = desk.propose("INSERT INTO customers (name) VALUES ('Di'), ('Ed')");
        VERIFY_ERROR(desk.tryWithout(whole, "customers", whole.rows.at(0).key), ErrorCode::Conflict,
                     "gets other values from a trigger");
    }

    void rowsWithoutAKeyAreToldApart()
    {
        PartsDesk desk(m_server, "INSERT INTO log VALUES ('a'), ('a'), ('b');");
        const ShownCard whole = desk.propose("DELETE FROM log");
        QCOMPARE(outline(desk.run(desk.without(whole, "log", whole.rows.at(0).key))), "written");
        QCOMPARE(desk.shop.rows("SELECT what FROM log"), json(R"([["a"]])"));
    }

    void anUndoBringsBackSomeRowsWithTheirChildren()
    {
        PartsDesk desk(m_server);
        const ShownCard undo = desk.undo(desk.propose("DELETE FROM customers WHERE id < 3"));
        QVERIFY(undo.proposal.preview.divisible);
        const ShownCard part = desk.without(undo, "customers", withId(1));
        QCOMPARE(part.action.leftOut, 3);
        QCOMPARE(outline(desk.run(part)), "written");
        QCOMPARE(desk.shop.rows("SELECT id, name FROM customers ORDER BY id"), json(R"([[2, "Bo"], [3, "Cy"]])"));
        QCOMPARE(desk.shop.rows("SELECT * FROM orders"), json("[[3, 2, 7]]"));
    }

    void anUndoIsDivisibleOnlyIfTheTriggersPutBackTheirOwnWork()
    {
        {
            PartsDesk desk(m_server, keepingSpent());
            const ShownCard undo = desk.undo(desk.propose("UPDATE orders SET units = 100"));
            QVERIFY(undo.proposal.preview.divisible);
            QCOMPARE(outline(desk.run(desk.without(undo, "orders", withId(1)))), "written");
            QCOMPARE(desk.shop.rows("SELECT spent FROM customers ORDER BY id"), json("[[106], [7], [0]]"));
        }
        PartsDesk desk(m_server,
                       Backend::trigger("AFTER INSERT ON orders",
                                        "UPDATE customers SET spent = spent + NEW.units WHERE id = NEW.customer"));
        QVERIFY(!desk.undo(desk.propose("INSERT INTO orders VALUES (8, 1, 1), (9, 1, 2)")).proposal.preview.divisible);
    }
};

BELAY_TEST(PartsTest)
#include "parts_test.moc"
