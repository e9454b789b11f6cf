#include "app/config/json_edit.h"
#include "app/programs/desktop/desktop.h"
#include "app/tools/workspace/workspace.h"
#include "tests/support/postgres/postgres_server.h"
#include "tests/support/serving/canned_service.h"
#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"
#include "views/setup/recent_workspaces.h"

#include <QApplication>
#include <QDir>
#include <QProcess>
#include <QSettings>

using namespace belay;
using namespace belay::test;

class FirstRunTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> data;
    std::unique_ptr<Desktop> desktop;
    std::unique_ptr<WindowDriver> window;

    void launch(const QString& workspace = {})
    {
        cleanup();
        desktop = std::make_unique<Desktop>(workspace);
        desktop->start();
        window = std::make_unique<WindowDriver>(desktop->window());
    }

    QString makeShop()
    {
        QString path = data->filePath("my shop.db");
        Database(path).run(Stage::shopSql);
        return path;
    }

    void describeModel(const QString& address, const QString& key)
    {
        window->press("connectModel");
        window->choose("modelService", "custom");
        window->fill("modelAddress", address);
        window->fill("modelName", "tiny");
        window->fill("modelKey", key);
    }

private slots:
    void init()
    {
        WindowDriver::prepareApplication();
        data = std::make_unique<QTemporaryDir>();
        qputenv("XDG_DATA_HOME", data->path().toUtf8());
        QSettings().clear();
    }

    void cleanup()
    {
        window.reset();
        desktop.reset();
    }

    void theDemoIsOneKeyAwayAndOpensNextTime()
    {
        launch();
        window->find("startPage");
        window->photograph("first-run");
        window->key(Qt::Key_Return);
        VERIFY_SHOWS(*window, "workspaceMenu", "Flood relief");
        window->press("goToAudit");
        window->key(Qt::CTRL | Qt::Key_J);

        launch();
        VERIFY_SHOWS(*window, "workspaceMenu", "Flood relief");
        QVERIFY(window->shown("writes") && !window->shown("activity"));
    }

    void aNewUserAsksTheirOwnDatabaseWithoutEditingAFile()
    {
        FakeModelServer server(ModelApi::OpenAiChat);
        server.requireKey("SECRET-right");
        server.script({Turn::says("OK"), Turn::calls("run_sql", {{"sql", "SELECT sum(stock) FROM items"}}),
                       Turn::says("There are 200.")});
        launch();
        describeModel(server.baseUrl(), "SECRET-wrong");
        VERIFY_SHOWS(*window, "keyAdvice", "No system keychain");
        window->press("testModel");
        VERIFY_SHOWS(*window, "modelVerdict", "key");
        QVERIFY(!window->text("modelVerdict").contains("SECRET"));
        window->fill("modelKey", " SECRET-right ");
        window->press("testModel");
        VERIFY_SHOWS(*window, "modelVerdict", "tiny answers at " + server.baseUrl());
        window->photograph("connect-model");
        window->press("confirm");
        VERIFY_SHOWS(*window, "windowNotice", "lasts until Belay closes");

        window->press("openDatabase");
        window->fill("databaseLocation", '"' + makeShop() + '"');
        window->press("confirm");
        VERIFY_SHOWS(*window, "workspaceMenu", "my shop");
        window->say("How much is in stock?");
        QVERIFY(waitUntil([&] { return window->rows("transcript").contains("There are 200."); }));

        const QString folder = recentWorkspaces().front().folder;
        VERIFY_CONTAINS(QString(readFile(configPath(folder))), "// Columns that no model may see");
        QCOMPARE(must(loadConfig(folder, {})).fastModel, "custom/tiny");
        launch();
        VERIFY_SHOWS(*window, "workspaceMenu", "my shop");
        cleanup();
        QCOMPARE(QProcess::execute("grep", {"-rqF", "SECRET", data->path(), QDir::homePath()}), 1);
    }

    void aNewDatabaseLeadsToAModelAndAFirstQuestion()
    {
        CannedService service(Json{{"data", {{{"id", "small"}}, {{"id", "large"}}}}});
        launch();
        window->press("openDemo");
        window->press("goToAudit");
        window->key(Qt::CTRL | Qt::SHIFT | Qt::Key_D);
        window->fill("databaseLocation", makeShop());
        window->press("confirm");
        VERIFY_SHOWS(*window, "workspaceMenu", "my shop");

        window->press("nextConnectModel");
        window->choose("modelService", "custom");
        window->fill("modelAddress", service.url("/v1"));
        window->press("listModels");
        QVERIFY(waitUntil([] { return QApplication::activePopupWidget(); }));
        window->key(Qt::Key_Down);
        window->key(Qt::Key_Return);
        VERIFY_SHOWS(*window, "modelName", "large");
        window->press("confirm");
        VERIFY_SHOWS(*window, "examplePrompt", "What is in this database?");
    }

    void testingAConnectionNamesWhatIsWrong_data()
    {
        QTest::addColumn<QString>("address");
        QTest::addColumn<QString>("finding");
        QTest::newRow("none") << QString() << "Give the server's address";
        QTest::newRow("no scheme") << "HOST"
                                   << "must start with http";
        QTest::newRow("password") << "http://me:pw@HOST"
                                  << "cannot hold a password";
        QTest::newRow("unknown model") << "http://HOST"
                                       << "There is no model tiny";
    }

    void testingAConnectionNamesWhatIsWrong()
    {
        QFETCH(QString, address);
        QFETCH(QString, finding);
        FakeModelServer server(ModelApi::OpenAiChat);
        server.script({Turn::fails(404, "There is no model tiny")});
        launch();
        describeModel(address.replace("HOST", server.baseUrl().section("//", 1)), {});
        window->press("testModel");
        VERIFY_SHOWS(*window, "modelVerdict", finding);
    }

    void aFileThatIsNoDatabaseIsNamedAndNothingIsMade()
    {
        writeFile(data->filePath("notes.db"), QByteArray("Not a database. ").repeated(100));
        launch();
        window->press("openDatabase");
        window->fill("databaseLocation", data->filePath("notes.db"));
        window->press("confirm");
        VERIFY_SHOWS(*window, "dialogRefusal", "notes");
        QVERIFY(!QFileInfo::exists(data->filePath("belay/workspaces")));
        QCOMPARE(window->text("databaseLocation"), data->filePath("notes.db"));
    }

    void aDatabaseOpenedAgainKeepsItsSessions()
    {
        const QString shop = makeShop();
        launch();
        for (const bool edits : {false, true}) {
            window->key(Qt::CTRL | Qt::SHIFT | Qt::Key_D);
            window->fill("databaseLocation", edits ? QUrl::fromLocalFile(shop).toString() : shop);
            if (edits)
                window->press("databaseEdits");
            window->press("confirm");
            QVERIFY(waitUntil([&] { return !window->shown("databaseDialog") && window->shown("composer"); }));
            QCOMPARE(must(loadConfig(recentWorkspaces().front().folder, {})).sources.front().edits, edits);
            window->say("How many items are there?");
            QVERIFY(waitUntil([&] { return window->rows("transcript").join(' ').contains("20"); }));
            // While it works, the window would ask before it opens another database.
            VERIFY_SHOWS(*window, "sessionStatus", "Done");
        }
        QCOMPARE(recentWorkspaces().size(), 1U);
        QVERIFY(waitUntil([&] { return window->rows("towerTree").size() == 2; }));
    }

    void theFirstRunSaysWhatIsHiddenAndThePageWhatIsFiltered()
    {
        const PostgresServer server;
        server.reset("CREATE TABLE users (id int PRIMARY KEY, password_hash text); INSERT INTO users VALUES (1), (2);"
                     "ALTER TABLE users ENABLE ROW LEVEL SECURITY; CREATE POLICY some_rows ON users USING (id = 1)");
        launch();
        window->press("openDatabase");
        window->fill("databaseLocation", server.url("guarded:" + QUrl::toPercentEncoding(PostgresServer::password)));
        window->press("confirm");
        window->press("goToData");
        VERIFY_SHOWS(*window, "objectCount", "Row-level security may have left out rows of users");
        VERIFY_SHOWS(*window, "windowNotice", "No keychain");
        VERIFY_SHOWS(*window, "windowNotice", "users.password_hash");
        window->photograph("hidden");
    }

    void aDatabasesPasswordIsInNoFile()
    {
        const PostgresServer server;
        server.reset("CREATE TABLE items (id int PRIMARY KEY, name text, stock numeric);"
                     "INSERT INTO items VALUES (1, 'bolt', 2.5), (2, 'nut', 4)");
        const QString url = server.url("guarded:" + QUrl::toPercentEncoding(PostgresServer::password));
        const auto open = [&] {
            window->press("openDatabase");
            window->fill("databaseLocation", url);
            window->press("confirm");
            window->press("goToData");
        };
        launch();
        open();
        VERIFY_SHOWS(*window, "objectCount", "2 rows");
        window->fill("objectFilter", "NUT");
        VERIFY_SHOWS(*window, "objectCount", "1 row");

        launch();
        window->fill("databasePassword", "wrong");
        window->press("confirm");
        VERIFY_SHOWS(*window, "dialogRefusal", "password");
        window->photograph("password");
        window->fill("databasePassword", PostgresServer::password);
        window->press("confirm");
        window->press("goToData");
        VERIFY_SHOWS(*window, "objectCount", "2 rows");
        cleanup();
        QCOMPARE(QProcess::execute("grep", {"-rqF", "s3cret", data->path(), QDir::homePath()}), 1);
    }

    void noVariableLeadsAWorkspaceToAnothersDatabase()
    {
        const QProcessEnvironment system = QProcessEnvironment::systemEnvironment();
        const DatabaseWorkspace live =
            workspaceFor("postgresql://app:p%40ss&=@127.0.0.1:1/live?sslmode=disable", system);
        const DatabaseWorkspace trial = workspaceFor("postgresql://app@127.0.0.1:1/trial?password=other", system);
        const auto make = [](const DatabaseWorkspace& workspace, const QString& url) {
            QDir().mkpath(workspace.folder);
            writeFile(configPath(workspace.folder), toBytes({{"sources", {{"data", {{"url", url}}}}}}));
        };
        make(live, live.urlWithVariables);
        make(trial, trial.urlWithVariables);
        QProcessEnvironment environment;
        environment.insert(live.passwords.begin()->first, live.passwords.begin()->second);
        QCOMPARE(must(loadConfig(live.folder, environment)).sources.at(0).url,
                 "postgresql://app@127.0.0.1:1/live?sslmode=disable&password=p%40ss%26%3D");
        QCOMPARE(missingPasswords(trial.folder, environment).at(0).address, "postgresql://app@127.0.0.1:1/trial");

        // As they were once stored.
        make(live, "${BELAY_DATABASE_URL}");
        make(trial, "${BELAY_DATABASE_URL}");
        qputenv("BELAY_DATABASE_URL", live.location.toUtf8());
        const auto unset = qScopeGuard([] { qunsetenv("BELAY_DATABASE_URL"); });
        launch(trial.folder);
        VERIFY_SHOWS(*window, "startFailureText", "BELAY_DATABASE_URL");
        launch(live.folder);
        window->find("composer");
    }

    void nestedSettingsAreSetAroundWhatWasTyped()
    {
        const QByteArray typed = "{\r\n  \"models\": {\r\n    \"complex\": \"mock\" // mine\r\n  }\r\n}";
        QCOMPARE(must(withKeySet(typed, {"models", "fast"}, "a/b")),
                 "{\r\n  \"models\": {\r\n    \"complex\": \"mock\", // mine\r\n    \"fast\": \"a/b\"\r\n  }\r\n}");
        QCOMPARE(must(withKeySet("{\"a\": null}", {"a", "b"}, 1)), "{\"a\": {\"b\":1}}");
    }
};

BELAY_TEST(FirstRunTest)
#include "first_run_test.moc"
