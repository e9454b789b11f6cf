#include "app/tools/catalog/catalog.h"
#include "app/tools/workspace/workspace.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QScopeGuard>

using namespace belay;
using namespace belay::test;

class WorkspaceTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_root;

    [[nodiscard]] QString path(const QString& name) const { return m_root->filePath(name); }

    [[nodiscard]] QStringList filesIn(const QString& name) const
    {
        return QDir(path(name)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

    [[nodiscard]] QString newDatabase(const QString& name) const
    {
        Database(path(name)).run("CREATE TABLE products (id INTEGER PRIMARY KEY, on_order INTEGER)");
        return path(name);
    }

private slots:
    void init() { m_root.emplace(); }

    void theDemoIsAWorkingWorkspace()
    {
        VERIFY_OK(initDemoWorkspace(path("a/b")));
        QCOMPARE(filesIn("a/b"), QStringList({"agents", "belay.json", "ops.db"}));
        const Config config = must(loadConfig(path("a/b"), {}));
        VERIFY_OK(must(Catalog::open(config.sources, config.actions, {})).validate(config.actions.at(0)));
        QCOMPARE(Database(path("a/b/ops.db")).value("PRAGMA integrity_check"), Json("ok"));
    }

    void nothingIsOverwrittenOrHalfMade()
    {
        for (const QString name : {"belay.json", "ops.db"}) {
            QVERIFY(QDir(path("")).mkdir("with " + name));
            writeFile(path("with " + name + '/' + name), "mine");
            VERIFY_ERROR(initDemoWorkspace(path("with " + name)), ErrorCode::Conflict, name + " already exists");
            QCOMPARE(filesIn("with " + name), QStringList{name});
            QCOMPARE(readFile(path("with " + name + '/' + name)), "mine");
        }
        VERIFY_ERROR(initDemoWorkspace(path("with ops.db/ops.db/below")), ErrorCode::Storage, "Cannot write");
    }

    void aDatabaseIsUsedWhereItIs_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("source");
        QTest::newRow("plain") << "shop.db"
                               << "shop";
        QTest::newRow("awkward") << "my \"店\" %2 ${X}?.sqlite3"
                                 << "my_店_2_X_";
    }

    void aDatabaseIsUsedWhereItIs()
    {
        QFETCH(QString, file);
        QFETCH(QString, source);
        const QByteArray before = readFile(newDatabase(file));
        VERIFY_OK(initDataWorkspace(path("ws"), path(file), true));
        QCOMPARE(filesIn("ws"), QStringList{"belay.json"});
        QCOMPARE(readFile(path(file)), before);
        const SourceConfig config = must(loadConfig(path("ws"), {})).sources.at(0);
        QCOMPARE(config.name, source);
        QCOMPARE(config.url, "sqlite:" + path(file));
        QVERIFY(config.edits);
    }

    void aDatabaseInsideMovesWithTheWorkspace()
    {
        QVERIFY(QDir(path("")).mkpath("ws/data"));
        VERIFY_OK(initDataWorkspace(path("ws"), "sqlite:" + newDatabase("ws/data/shop.db"), false));
        QVERIFY(QDir().rename(path("ws"), path("moved")));
        const SourceConfig config = must(loadConfig(path("moved"), {})).sources.at(0);
        QCOMPARE(config.url, "sqlite:" + path("moved/data/shop.db"));
        QVERIFY(!config.edits);
    }

    void theCommentedExamplesWork()
    {
        VERIFY_OK(initDataWorkspace(path(""), newDatabase("shop.db"), false));
        QString text = QString::fromUtf8(readFile(path("belay.json")));
        writeFile(path("belay.json"), text.replace(QRegularExpression("// (?=[\"} ])"), "").toUtf8());
        const Config config = must(loadConfig(path(""), {}));
        QCOMPARE(config.fastModel, "ollama/qwen3");
        VERIFY_OK(must(Catalog::open(config.sources, config.actions, {})).validate(config.actions.at(0)));
    }

    void aFileThatDoesNotOpenMakesNothing()
    {
        writeFile(path("notes.csv"), QByteArray("id,name\n1,water\n").repeated(100));
        for (const QString name : {"missing.db", "notes.csv"}) {
            const Result<QStringList> made = initDataWorkspace(path("ws"), path(name), false);
            QVERIFY(!made);
            VERIFY_CONTAINS(made.error().message, name);
        }
        VERIFY_ERROR(initDataWorkspace(path("ws"), "mysql://h/d", false), ErrorCode::Configuration, "postgresql://");
        QCOMPARE(filesIn(""), QStringList{"notes.csv"});
    }

    void theWorkspaceIsFoundInOrder()
    {
        for (const char* name : {"option", "variable", "current"})
            VERIFY_OK(initDemoWorkspace(path(name)));
        const auto restore = qScopeGuard([folder = QDir::currentPath()] { QDir::setCurrent(folder); });
        QVERIFY(QDir::setCurrent(path("current")));
        QProcessEnvironment environment;
        environment.insert("HOME", path("home"));
        environment.insert("BELAY_WORKSPACE", path("variable"));

        QCOMPARE(must(findWorkspace("../option/", environment)), path("option"));
        QCOMPARE(must(findWorkspace("../option/belay.json", environment)), path("option"));
        QCOMPARE(must(findWorkspace({}, environment)), path("variable"));
        environment.remove("BELAY_WORKSPACE");
        QCOMPARE(must(findWorkspace({}, environment)), path("current"));

        QVERIFY(QDir::setCurrent(path("current/agents")));
        VERIFY_ERROR(findWorkspace({}, environment), ErrorCode::Configuration, "inside the workspace");

        QVERIFY(QDir::setCurrent(path("")));
        const QString own = must(findWorkspace({}, environment));
        QCOMPARE(own, path("home/.local/share/belay/workspace"));
        QCOMPARE(must(loadConfig(own, {})).sources.size(), 1U);
        writeFile(configPath(own), "{}");
        QCOMPARE(readFile(configPath(must(findWorkspace({}, environment)))), "{}");
    }

    void aFolderWithoutTheFileIsNoWorkspace()
    {
        VERIFY_ERROR(findWorkspace(path(""), {}), ErrorCode::Configuration, "belay init");
        VERIFY_ERROR(loadConfig(path("absent"), {}), ErrorCode::Configuration, "belay init");
        QCOMPARE(filesIn(""), QStringList());
    }

    void theStateFolderIsPrivate()
    {
        const QString folder = must(stateFolder(path("")));
        QCOMPARE(QFileInfo(folder).permissions().toInt() & 0x0077, 0U);
        QCOMPARE(must(stateFolder(path(""))), path(".belay"));
        VERIFY_ERROR(stateFolder(path("absent")), ErrorCode::Storage, ".belay");
    }
};

BELAY_TEST(WorkspaceTest)
#include "workspace_test.moc"
