#include "tests/support/files.h"
#include "tests/support/postgres/postgres_server.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

#include <QUrl>

using namespace belay;
using namespace belay::test;

class StoreMoveTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;
    std::optional<QTemporaryDir> m_folder;
    QMap<QString, QString> m_variables;
    QString m_said;

    Exit belay(const QStringList& arguments)
    {
        Exit exit = runBelay(arguments, {.environment = m_variables, .folder = m_folder->path()});
        m_said += exit.out + exit.err;
        return exit;
    }

    Json head() { return belay({"audit", "verify", "--json"}).json().at("head"); }
    [[nodiscard]] QString settings() const { return readFile(m_folder->filePath("belay.json")); }

private slots:
    void init()
    {
        m_folder.emplace();
        m_variables.clear();
        m_said.clear();
        PostgresClient(m_server.url("postgres")).run("DROP OWNED BY guarded; GRANT CREATE ON DATABASE shop TO guarded");
        std::ignore = m_server.newStore();
        VERIFY_EXIT(belay({"init", ".", "--demo"}), 0);
        VERIFY_EXIT(belay({"ask", "List the depots"}), 0);
    }

    void aWorkspaceMovesThereAndBackAndItsPasswordIsNeverShown()
    {
        const Json before = head();
        const QString original = settings();
        for (const char* user : {"guarded:s3cret", "guarded:x@s3cret", "guarded:s3cret/x", "guarded:s3cret%zz"})
            QVERIFY(belay({"store", "move", m_server.url(user)}).status > 0);
        VERIFY_CONTAINS(belay({"store", "move", "mysql://a:s3cret@db/x"}).err, "postgresql://USER");
        QCOMPARE(settings(), original);

        const Exit there =
            belay({"store", "move", m_server.url("guarded:" + QUrl::toPercentEncoding(PostgresServer::password))});
        VERIFY_EXIT(there, 0);
        VERIFY_CONTAINS(there.out, "Head: " + stringIn(before));
        QVERIFY(!QFile::exists(m_folder->filePath(".belay/store.db")));
        QCOMPARE(head(), before);
        VERIFY_CONTAINS(belay({"check"}).out, "PostgreSQL");
        VERIFY_EXIT(belay({"backup", "copy.db"}), 0);
        VERIFY_EXIT(belay({"ask", "List the depots"}), 0);
        VERIFY_CONTAINS(belay({"restore", "copy.db"}).out, "Nothing goes on until you say so");
        QVERIFY(!settings().contains("s3cret"));

        const Json later = head();
        VERIFY_EXIT(belay({"store", "move", "sqlite"}), 0);
        QCOMPARE(head(), later);
        QVERIFY(!settings().contains("\"store\""));
        VERIFY_CONTAINS(belay({"store", "move", "sqlite:.belay/store.db"}).err, "there already");
        QVERIFY2(!m_said.contains("s3cret"), qPrintable(m_said));
    }

    void aVariableStaysAVariableAndNoOtherStoreStandsInForIt()
    {
        const Json before = head();
        VERIFY_CONTAINS(belay({"store", "move", "${STORE}"}).err, "STORE");
        m_variables["STORE"] = m_server.url("keeper");
        VERIFY_EXIT(belay({"store", "move", "${STORE}"}), 0);
        VERIFY_CONTAINS(settings(), "\"${STORE}\"");
        // The audit can be verified whatever else is wrong with the file.
        writeFile(m_folder->filePath("belay.json"), settings().replace("\"store\"", "\"stor\": 1, \"store\"").toUtf8());
        QCOMPARE(head(), before);
        m_variables.clear();
        VERIFY_CONTAINS(belay({"audit", "verify"}).err, "STORE");
        VERIFY_CONTAINS(belay({"backup", "copy.db"}).err, "STORE");
    }
};

BELAY_TEST(StoreMoveTest)
#include "store_move_test.moc"
