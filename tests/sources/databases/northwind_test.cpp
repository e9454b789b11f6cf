#include "app/tools/catalog/tools.h"
#include "tests/sources/databases/backend.h"

using namespace belay;
using namespace belay::test;

/// The two editions of the sample differ in their names and types.
class NorthwindTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

    /// In snake_case for PostgreSQL, and without the underscores for SQLite, which ignores case.
    static QString spelt(QString sql) { return Backend::isPostgres() ? sql : sql.remove('_'); }

private slots:
    void initTestCase_data() { addBackendRows(); }

    void lowStockIsFoundRestockedAndUndone()
    {
        Backend shop(m_server, Backend::isPostgres() ? postgresNorthwind() : QString());
        if (Backend::isPostgres() ? postgresNorthwind().isEmpty() : !createNorthwind(shop.config.url.section(':', 1)))
            QSKIP(northwindMissing);
        const Catalog catalog = must(Catalog::open({shop.config}, {}, patientLimits));
        for (const ObjectType& type : must(shop.source->describe()).types)
            VERIFY_OK(runReadTool(catalog, "query_objects", {{"type", type.name}, {"limit", 2}}));
        const QByteArray description = must(runReadTool(catalog, "describe_ontology", Json::object())).text.toUtf8();
        QVERIFY2(description.size() < 5 * kibibyte && description.contains("rows\":830"), description.constData());
        const Json isLow = {
            {"field", spelt("units_in_stock")}, {"op", "<"}, {"value", {{"field", spelt("reorder_level")}}}};
        QCOMPARE(must(runReadTool(catalog, "query_objects", {{"type", "products"}, {"where", Json::array({isLow})}}))
                     .summary,
                 "18 rows");

        const auto onOrder = [&] {
            return shop.rows(spelt("SELECT sum(units_on_order) FROM products"))[0][0].get<int>();
        };
        const auto dump = [&] {
            return Json::array(
                {shop.rows("SELECT * FROM products ORDER BY 1"), shop.rows("SELECT * FROM categories ORDER BY 1")});
        };
        const Json before = dump();
        const int orderedBefore = onOrder();
        const Plan restock = shop.carryOut(Fixture::edit(
            {spelt("UPDATE products SET units_on_order = units_on_order + 10 WHERE units_in_stock < reorder_level")}));
        QCOMPARE(restock.undoes.size(), 18U);
        QCOMPARE(onOrder(), orderedBefore + 180);
        const Plan reprice = shop.carryOut(Fixture::edit(
            {spelt("UPDATE products SET unit_price = unit_price * 1.1"), "UPDATE categories SET picture = NULL"}));
        shop.carryOut(restock);
        shop.carryOut(reprice);
        QCOMPARE(dump(), before);
    }
};

BELAY_TEST(NorthwindTest)
#include "northwind_test.moc"
