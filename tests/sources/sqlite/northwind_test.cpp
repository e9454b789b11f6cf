#include "tests/sources/sqlite/fixture.h"

#include <algorithm>

using namespace belay;
using namespace belay::test;

class NorthwindTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_path = m_folder.filePath("northwind.db");
    std::shared_ptr<Source> m_source = must(openSource({.url = "sqlite:" + m_path, .hide = {"Customers.Phone"}}, {}));

private slots:
    void initTestCase()
    {
        if (!createNorthwind(m_path))
            QSKIP(northwindMissing);
    }

    void everyTypeCanBeRead()
    {
        const Ontology ontology = must(m_source->describe());
        QCOMPARE(Json(ontology.types.size()),
                 Database(m_path).value("SELECT count(*) FROM sqlite_schema WHERE type IN ('table', 'view') "
                                        "AND name NOT LIKE 'sqlite%'"));
        QVERIFY(std::any_of(ontology.links.begin(), ontology.links.end(),
                            [](const Link& link) { return link.from == "Order Details" && link.to == "Products"; }));
        for (const ObjectType& type : ontology.types) {
            QStringList names;
            for (const Field& field : type.columns)
                names << '"' + field.name + '"';
            VERIFY_OK(m_source->read({QString("SELECT %1 FROM \"%2\" LIMIT 2").arg(names.join(','), type.name)}));
        }
        const QStringList columns = must(m_source->read({"SELECT * FROM Customers"})).columns;
        QVERIFY(columns.contains("Fax") && !columns.contains("Phone"));
    }
};

BELAY_TEST(NorthwindTest)
#include "northwind_test.moc"
