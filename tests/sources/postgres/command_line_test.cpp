#include "tests/sources/postgres/shop.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <QDirIterator>
#include <QUrl>

using namespace belay;
using namespace belay::test;

class CommandLineTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

    static QString warningsFor(const Json& source, const Json& actions = Json::object())
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("belay.json"), toBytes({{"sources", {{"shop", source}}}, {"actions", actions}}));
        const Json report = runBelay({"check", "-w", folder.path(), "--json"}).json();
        QStringList remarks;
        for (const Json& finding : report.at("checks")) {
            if (finding["warning"] == true || finding["ok"] == false)
                remarks << stringIn(finding["message"]);
        }
        return remarks.join('\n');
    }

private slots:
    void aPasswordIsNeitherSavedNorShown()
    {
        const Shop shop(m_server,
                        "CREATE TABLE stock (id int PRIMARY KEY, units int); INSERT INTO stock VALUES (1, 5)");
        const QString encoded = QUrl::toPercentEncoding(PostgresServer::password);
        for (const QString& url :
             {m_server.url("guarded:" + encoded), m_server.url("guarded") + "&password=" + encoded}) {
            const QTemporaryDir folder;
            const Exit made = runBelay({"init", folder.path(), "--data", url, "--edits"});
            VERIFY_EXIT(made, 0);
            VERIFY_CONTAINS(made.out, "PGPASSWORD");
            VERIFY_CONTAINS(readFile(folder.filePath("belay.json")), '"' + m_server.url("guarded") + '"');
            VERIFY_CONTAINS(runBelay({"check", "-w", folder.path()}).out, "no password supplied");
            const Exit asked = runBelay({"ask", "-w", folder.path(), "List the stock"},
                                        {.environment = {{"PGPASSWORD", PostgresServer::password}}});
            VERIFY_CONTAINS(asked.out, "units");
            for (QDirIterator files(folder.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
                 files.hasNext();)
                QVERIFY(!readFile(files.next()).contains("s3cret"));
        }
        for (const char* user : {"guarded:s3cret", "guarded:x@s3cret", "guarded:s3cret/x", "guarded:s3cret%zz"}) {
            const QTemporaryDir folder;
            const Exit refused = runBelay({"init", folder.path(), "--data", m_server.url(user)});
            QVERIFY2(refused.status > 0 && !(refused.out + refused.err).contains("s3cret"), refused.describe());
        }
    }

    void northwindIsRestockedAndThenUndone()
    {
        if (postgresNorthwind().isEmpty())
            QSKIP(northwindMissing);
        Shop shop(m_server, postgresNorthwind());
        const QTemporaryDir folder;
        const auto reply = [&folder](const QStringList& words) {
            return runBelay(words + QStringList{"-w", folder.path(), "--json"}).json();
        };
        const auto products = [&shop] { return shop.other.rows("SELECT * FROM products ORDER BY 1"); };
        VERIFY_EXIT(runBelay({"init", folder.path(), "--data", m_server.url("belay"), "--edits"}), 0);
        const Json before = products();

        const Json params = {
            {"sql", "UPDATE products SET units_on_order = units_on_order + 10 WHERE units_in_stock < reorder_level"}};
        const QString id = stringIn(reply({"actions", "propose", "edit_rows", "--params", toText(params)})["id"]);
        QCOMPARE(reply({"actions", "approve", id})["changes"].size(), 18U);
        const QString undo = stringIn(reply({"actions", "undo", id})["id"]);
        QVERIFY(products() != before);
        QCOMPARE(reply({"actions", "approve", undo})["changes"].size(), 18U);
        QCOMPARE(products(), before);
        QCOMPARE(reply({"actions", "show", id})["undone_by"], Json(undo));
    }

    void theOfflineModelBuildsADashboard()
    {
        const Shop shop(m_server,
                        "CREATE TABLE sales (id serial PRIMARY KEY, town text, price numeric(8, 2));"
                        "INSERT INTO sales (town, price) VALUES ('Ely', 1.25), ('Ely', 2.5), ('Rye', 4)");
        const QTemporaryDir folder;
        const auto reply = [&folder](const QStringList& words) {
            return runBelay(words + QStringList{"-w", folder.path(), "--json"}).json();
        };
        VERIFY_EXIT(runBelay({"init", folder.path(), "--data", m_server.url("belay")}), 0);
        VERIFY_CONTAINS(stringIn(reply({"ask", "Build me a dashboard for the sales"})["answer"]), "I published");
        const QString id = stringIn(reply({"dashboards", "list"})["dashboards"].at(0)["id"]);
        const Json widgets = reply({"dashboards", "show", id})["widgets"];
        for (const Json& widget : widgets)
            QVERIFY2(!member(widget, "rows").empty(), toBytes(widget));
        QCOMPARE(widgets.at(0).at("rows"), json("[[3]]"));
    }

    void checkWarnsOfTooManyRightsAndNamesThoseMissing()
    {
        Shop shop(m_server, "CREATE TABLE stock (id serial PRIMARY KEY, units int, cost int)");
        const Json editable = {{"url", m_server.url("belay")}, {"edits", true}};
        QCOMPARE(warningsFor(editable), "");
        VERIFY_CONTAINS(warningsFor({{"url", m_server.url("postgres")}}), "is a superuser");
        VERIFY_CONTAINS(warningsFor({{"url", m_server.url("owner")}}), "owns stock");
        VERIFY_CONTAINS(warningsFor({{"url", m_server.url("belay")}}), "can write to stock");
        VERIFY_CONTAINS(warningsFor({{"url", m_server.url("reader")}}), "GRANT SELECT ON stock TO reader;");
        VERIFY_CONTAINS(
            warningsFor(
                {{"url", m_server.url("belay")}, {"hide", {"stock.cost"}}, {"read_url", m_server.url("belay")}}),
            "can read the hidden stock.cost");

        shop.other.run("REVOKE ALL ON stock_id_seq FROM belay; REVOKE CREATE ON SCHEMA public FROM belay;"
                       "GRANT TRUNCATE ON stock TO belay; REVOKE DELETE ON stock FROM belay");
        const QString remarks =
            warningsFor(editable, {{"clear", {{"description", "Clear"}, {"effects", {"DELETE FROM stock"}}}}});
        for (const char* part :
             {"GRANT USAGE ON SEQUENCE stock_id_seq", "CREATE TABLE belay_receipts", "TRUNCATE", "GRANT DELETE"})
            VERIFY_CONTAINS(remarks, part);
    }
};

BELAY_TEST(CommandLineTest)
#include "command_line_test.moc"
