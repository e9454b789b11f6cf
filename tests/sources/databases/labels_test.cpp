#include "models/presentation/row_wording.h"
#include "tests/sources/databases/backend.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto labelledShop = R"(
    CREATE TABLE customers (id INT PRIMARY KEY, title TEXT, first_name TEXT, last_name TEXT, email TEXT);
    CREATE TABLE refunds (id AUTO PRIMARY KEY, customer INT REFERENCES customers ON DELETE CASCADE, amount NUMERIC(6, 2));
    INSERT INTO customers VALUES (1, 'Dr', 'Ada', 'King', 'ada@a.example'), (2, NULL, 'Bo', 'Ruiz', 'bo@b.example'),
                                 (3, NULL, 'Cy', NULL, NULL);
    INSERT INTO refunds (customer, amount) VALUES (1, 5.25), (1, 6), (2, 7);)";

QString wordsOf(const RowChange& change)
{
    return RowWording::line(change, ChangeSet::Previewed);
}

QString concernsIn(const Preview& preview)
{
    QStringList found;
    for (const Concern& concern : concernsAbout(preview.changes, preview.concerns))
        found << QString("%1 %2%3 %4").arg(nameOf(concern.kind), concern.table, concern.column).arg(concern.rows);
    return found.join(", ");
}

} // namespace

/// What a preview says beside its values, on either database.
class LabelsTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void initTestCase_data() { addBackendRows(); }

    void rowsAndForeignKeysHaveNames()
    {
        Backend shop(m_server, labelledShop);
        const RowChange refund =
            must(shop.preview("INSERT INTO refunds (customer, amount) VALUES (2, 10.99)")).changes.at(0);
        QCOMPARE(wordsOf(refund), "Insert into refunds, new row: customer 2 (Bo Ruiz), amount 10.99");
        QCOMPARE(encode(referredRow(refund, "customer", Side::After)),
                 json(R"({"table": "customers", "key": {"id": 2}})"));
        QVERIFY(!referredRow(refund, "customer", Side::Before));

        const RowChanges merge =
            must(shop.preview("UPDATE refunds SET customer = 3 WHERE customer = 2; DELETE FROM customers WHERE id = 2"))
                .changes;
        QCOMPARE(wordsOf(merge.at(0)), "Update refunds 3 of Bo Ruiz: customer 2 (Bo Ruiz) → 3 (Cy)");
        QCOMPARE(merge.at(1).label, "Bo Ruiz");
    }

    void namesAreGuessed_data()
    {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("label");
        QTest::newRow("its own noun") << "categories (id INT PRIMARY KEY, picture_name TEXT, category_name TEXT)"
                                      << "category_name";
        QTest::newRow("a company") << "suppliers (id INT PRIMARY KEY, contact_name TEXT, company_name TEXT)"
                                   << "company_name";
        QTest::newRow("a title") << "film (film_id INT PRIMARY KEY, description TEXT, title TEXT)"
                                 << "title";
        QTest::newRow("the table's name") << "cities (city_id INT PRIMARY KEY, city TEXT)"
                                          << "city";
        QTest::newRow("a number") << "invoices (id INT PRIMARY KEY, status TEXT, invoice_no TEXT)"
                                  << "invoice_no";
        QTest::newRow("nothing") << "payments (id INT PRIMARY KEY, status TEXT, amount INT)"
                                 << "";
    }

    void namesAreGuessed()
    {
        QFETCH(QString, table);
        QFETCH(QString, label);
        const Backend shop(m_server, "CREATE TABLE " + table);
        QCOMPARE(must(shop.source->describe()).types.at(0).label.join(' '), label);
    }

    void noNameComesFromAHiddenColumn()
    {
        Backend shop(m_server, labelledShop, {"customers.last_name", "customers.email"});
        const auto shown = [&shop] {
            return withoutHiddenColumns(
                must(shop.preview("UPDATE refunds SET customer = 2 WHERE id = 1")).changes.at(0));
        };
        QCOMPARE(wordsOf(shown()), "Update refunds 1 of Ada: customer 1 (Ada) → 2 (Bo)");
        shop.config.labels = {{"Customers", {"TITLE", "email", "nickname"}}};
        shop.source = must(openSource(shop.config, patientLimits));
        QCOMPARE(wordsOf(shown()), "Update refunds 1 of Dr: customer 1 (Dr) → 2");
        const QString advice = must(shop.source->advice(false)).join('\n');
        VERIFY_CONTAINS(advice, "Customers.email, which is hidden");
        VERIFY_CONTAINS(advice, "Customers.nickname, which does not exist");
    }

    void aNewNameMakesNothingStale()
    {
        Backend shop(m_server, labelledShop);
        const Plan plan = Fixture::edit({"UPDATE refunds SET amount = 1 WHERE id = 3"});
        const RowChanges shown = afterStorage(must(shop.source->preview(plan)).changes);
        shop.run("UPDATE customers SET last_name = 'Diaz'");
        const Execution outcome = shop.source->execute({"one"}, plan, shown);
        QCOMPARE(outline(outcome), "written");
        QCOMPARE(std::get<execution::Written>(outcome).changes.at(0).references.at(0).after, "Bo Ruiz");
    }

    void whatDeservesASecondLookIsFound()
    {
        Backend shop(m_server,
                     labelledShop
                         + QString("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12) "
                                   "INSERT INTO refunds (customer, amount) SELECT 3, i FROM n"));
        const auto concerns = [&shop](const QString& sql) { return concernsIn(must(shop.preview(sql))); };
        QCOMPARE(concerns("UPDATE refunds SET amount = 0 WHERE id > 1"), "");
        QCOMPARE(concerns("UPDATE refunds SET amount = 7"), "every_row refunds 15");
        QCOMPARE(concerns("DELETE FROM refunds"), "every_row refunds 15, deletion refunds 15");
        QCOMPARE(concerns("DELETE FROM customers WHERE id = 3"),
                 "deletion customers 1, deletion refunds 12, cascade  12");
        if (!Backend::isPostgres())
            QCOMPARE(concerns("UPDATE refunds SET amount = '1,50' WHERE id = 1"), "text_in_number refundsamount 1");
    }

    void postgresHasRightsPoliciesPartitionsAndDomains()
    {
        if (!Backend::isPostgres())
            return;
        Backend shop(m_server, labelledShop + QString(R"(
            CREATE DOMAIN euros AS numeric(6, 2);
            CREATE TABLE payments (id int, customer int, amount euros) PARTITION BY RANGE (id);
            CREATE TABLE early PARTITION OF payments (FOREIGN KEY (customer) REFERENCES customers) FOR VALUES FROM (0) TO (9);
            ALTER TABLE refunds ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON refunds USING (customer = 1);)"));
        const QString payment = "INSERT INTO payments VALUES (1, 2, 12.9)";
        VERIFY_CONTAINS(wordsOf(must(shop.preview(payment)).changes.at(0)), "customer 2 (Bo Ruiz), amount 12.90");
        QCOMPARE(concernsIn(must(shop.preview("UPDATE refunds SET amount = 1 WHERE id <> 1"))), "filtered refunds 0");
        shop.run("REVOKE SELECT ON customers FROM belay; GRANT SELECT (first_name) ON customers TO belay");
        VERIFY_CONTAINS(wordsOf(must(shop.preview(payment)).changes.at(0)), "customer 2, amount 12.90");
    }
};

BELAY_TEST(LabelsTest)
#include "labels_test.moc"
