#include "tests/sources/sqlite/fixture.h"

#include <QFile>

using namespace belay;
using namespace belay::test;

class OntologyTest : public QObject
{
    Q_OBJECT

    /// Such as "orders(id,note)[id] lines.order>orders.id".
    static QString sketch(Source& source)
    {
        const Ontology ontology = must(source.describe());
        QStringList parts;
        for (const ObjectType& type : ontology.types) {
            QStringList names;
            for (const Field& field : type.columns)
                names << field.name;
            parts << QString("%1(%2)[%3]").arg(type.name, names.join(','), type.isView ? "view" : type.key.join(','));
        }
        for (const Link& link : ontology.links)
            parts << QString("%1.%2>%3.%4").arg(link.from, link.fromFields.join(','), link.to, link.toFields.join(','));
        return parts.join(' ');
    }

private slots:
    void anySchemaBecomesAnOntology_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("hide");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* schema, const char* expected, const char* hide = "") {
            QTest::newRow(name) << schema << hide << expected;
        };
        row("an empty file", "", "");
        row("odd names", R"(CREATE TABLE "Order ""Lines""" ([unit price], `a``b`, 数量 PRIMARY KEY))",
            R"(Order "Lines"(unit price,a`b,数量)[数量])");
        row("composite, implicit and differently cased keys",
            "CREATE TABLE P (a, b, PRIMARY KEY (b, a)) WITHOUT ROWID;"
            "CREATE TABLE c (x, y, FOREIGN KEY (X, Y) REFERENCES p, FOREIGN KEY (x, y) REFERENCES p (A, B))",
            "c(x,y)[] P(a,b)[b,a] c.x,y>P.b,a c.x,y>P.a,b");
        row("dangling keys", "CREATE TABLE c (x REFERENCES gone, y REFERENCES c (gone), z REFERENCES c)", "c(x,y,z)[]");
        row("generated columns", "CREATE TABLE t (a, b AS (a + 1), c AS (b) STORED)", "t(a,b,c)[]");
        row("virtual tables", "CREATE VIRTUAL TABLE f USING fts5(body); CREATE VIRTUAL TABLE r USING rtree(id, a, b)",
            "f(body)[] r(id,a,b)[]");
        row("a broken view",
            "CREATE TABLE t (a); CREATE VIEW v AS SELECT * FROM gone; CREATE VIEW w AS SELECT a FROM t",
            "t(a)[] w(a)[view]");
        row("a view that needs a missing function", "CREATE TABLE t (a); CREATE VIEW v AS SELECT mine(a) FROM t",
            "t(a)[]");
        row("a missing module",
            "CREATE TABLE t (a); PRAGMA writable_schema = ON;"
            "INSERT INTO sqlite_schema VALUES ('table', 'v', 'v', 0, 'CREATE VIRTUAL TABLE v USING vec0(a)')",
            "t(a)[]");
        row("a missing collation",
            "CREATE TABLE t (a TEXT COLLATE NOCASE); CREATE INDEX i ON t (a); PRAGMA writable_schema = ON;"
            "UPDATE sqlite_schema SET sql = replace(sql, 'NOCASE', 'LOCALIZED')",
            "t(a)[]");
        row("internals",
            "CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT); ANALYZE; CREATE TABLE Belay_Receipts (a);"
            "CREATE VIEW v AS SELECT * FROM belay_receipts; CREATE VIEW w AS SELECT name FROM sqlite_schema;"
            "CREATE VIRTUAL TABLE s USING dbstat",
            "t(id)[id]");
        row("a hidden key and its copies",
            "CREATE TABLE p (ssn PRIMARY KEY, name); CREATE TABLE c (id, ssn REFERENCES p)", "c(id)[] p(name)[]",
            "P.SSN");
        row("what is made from a hidden column",
            "CREATE TABLE t (a, s, b AS (a), c AS (d), d AS (substr(\"s\", 1, 1)) STORED, CHECK (s <> ''));"
            "ALTER TABLE t ADD COLUMN e AS (s); CREATE VIEW v AS SELECT a, s AS x FROM t;"
            "CREATE VIEW w AS SELECT a FROM t WHERE s > 1",
            "t(a,b)[] v(a)[view]", "t.s");
        row("dots in a hidden name", R"(CREATE TABLE "a.b" ("c.d", e))", "a.b(e)[]", "a.b.c.d");
    }

    void anySchemaBecomesAnOntology()
    {
        QFETCH(QString, schema);
        QFETCH(QString, hide);
        QTEST(sketch(*Fixture(schema, hide.split(',', Qt::SkipEmptyParts)).source), "expected");
    }

    void fieldsHaveTypesAndSayWhetherTheyMayBeNull()
    {
        const Fixture shop("CREATE TABLE t (id INTEGER PRIMARY KEY, a VARCHAR(5) NOT NULL, b)");
        QCOMPARE(encode(must(shop.source->describe()).types.at(0).columns), json(R"json([
            {"name": "id", "type": "INTEGER", "nullable": false, "comment": ""},
            {"name": "a", "type": "VARCHAR(5)", "nullable": false, "comment": ""},
            {"name": "b", "type": "", "nullable": true, "comment": ""}])json"));
    }

    void commentsComeFromTheCreateStatement()
    {
        const Fixture shop("CREATE TABLE t /* Stock */ ( -- kept here\n a, -- First\n -- Second\n b DEFAULT '-- no',\n"
                           " c /* Third */, d, secret, -- Shared\n -- Goes on\n e\n);"
                           "CREATE VIEW v AS\n -- All of a\n SELECT a FROM t",
                           {"t.secret"});
        QStringList comments;
        for (const ObjectType& type : must(shop.source->describe()).types) {
            comments << type.comment;
            for (const Field& field : type.columns)
                comments << field.comment;
        }
        QCOMPARE(comments.join('|'), "Stock kept here|First|Second||||All of a|");
    }

    void itFollowsTheFile()
    {
        Fixture shop("CREATE TABLE t (a)");
        QCOMPARE(sketch(*shop.source), "t(a)[]");
        shop.other.run("ALTER TABLE t ADD COLUMN b");
        QCOMPARE(sketch(*shop.source), "t(a,b)[]");

        QVERIFY(QFile::remove(shop.path));
        VERIFY_ERROR(shop.source->describe(), ErrorCode::Unavailable, "does not exist");
        VERIFY_ERROR(shop.preview("DELETE FROM t"), ErrorCode::Unavailable, shop.path);
        QVERIFY(!QFile::exists(shop.path));
        Database(shop.path).run("CREATE TABLE u (x); ALTER TABLE u ADD COLUMN y");
        QCOMPARE(sketch(*shop.source), "u(x,y)[]");
    }

    void aDamagedFileSaysWhatToDo()
    {
        const Fixture shop("CREATE TABLE t (a); INSERT INTO t VALUES (1)");
        writeFile(shop.path, readFile(shop.path).left(4096) + QByteArray(4096, 'x'));
        VERIFY_ERROR(shop.read("SELECT * FROM t"), ErrorCode::Unavailable, "is corrupt. Restore it");
        writeFile(shop.path, QByteArray("name,price\n").repeated(100));
        VERIFY_ERROR(shop.source->describe(), ErrorCode::Unavailable, "is not a SQLite database");
        VERIFY_ERROR(must(openSource({.url = "sqlite:" + shop.folder.path()}, {}))->describe(), ErrorCode::Unavailable,
                     "Check that it is a file");
    }

    void aMistypedHideEntryClosesTheSource()
    {
        Fixture shop("CREATE TABLE t (a, phone); INSERT INTO t VALUES (1, 2)", {"t.phone"});
        const Plan plan = Fixture::edit({"DELETE FROM t"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        shop.other.run("ALTER TABLE t RENAME COLUMN phone TO mobile");
        VERIFY_ERROR(shop.source->describe(), ErrorCode::Configuration, "\"t.phone\"");
        VERIFY_ERROR(shop.read("SELECT a FROM t"), ErrorCode::Configuration, "\"t.phone\"");
        VERIFY_ERROR(shop.source->validate(plan), ErrorCode::Configuration, "\"t.phone\"");
        VERIFY_ERROR(shop.source->preview(plan), ErrorCode::Configuration, "\"t.phone\"");
        VERIFY_ERROR(shop.source->receipt({"a"}), ErrorCode::Configuration, "\"t.phone\"");
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, plan, approved)), "unavailable: The \"hide\" entry");

        VERIFY_ERROR(Fixture("CREATE TABLE t (a); CREATE VIEW v AS SELECT a FROM t", {"v.a"}).source->describe(),
                     ErrorCode::Configuration, "Name the table's column");
    }

    void otherKindsOfSourceAreRefusedWithoutTheirPassword()
    {
        const std::map<QString, QString> hints{{"mysql://me:hunter2@db/shop", "postgresql://USER@HOST"},
                                               {"postgresql://me:hunter2@x@db/shop", "postgresql://USER@HOST"},
                                               {"https://me:hunter2@api/", "no user name or password"},
                                               {"sqlite:", "sqlite:shop.db"},
                                               {"shop.db", "sqlite:"}};
        for (const auto& [url, hint] : hints) {
            const auto source = openSource({.name = "shop", .url = url}, {});
            VERIFY_ERROR(source, ErrorCode::Configuration, hint);
            QVERIFY(!source.error().message.contains("hunter2"));
        }
    }
};

BELAY_TEST(OntologyTest)
#include "ontology_test.moc"
