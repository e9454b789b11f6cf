#include "tests/support/serving/certificates.h"
#include "tests/support/serving/served_rig.h"
#include "tests/views/boards/board_driver.h"

#include <QDir>
#include <QSslSocket>
#include <QTcpServer>

using namespace belay;
using namespace belay::test;

namespace {

/// Speaks PostgreSQL's protocol as far as the client's first message, and keeps what the client has offered by then.
class ListeningDatabase : public QTcpServer
{
public:
    explicit ListeningDatabase(const Authority::Issued& own)
        : m_tls(must(http::loadCertificate(own.certificate, own.key)))
    {
        m_tls.setPeerVerifyMode(QSslSocket::QueryPeer);
        if (!listen(QHostAddress::LocalHost))
            abortTest(errorString());
    }

    [[nodiscard]] QString url() const
    {
        return QString("postgresql://guest@127.0.0.1:%1?sslmode=require").arg(serverPort());
    }

    QByteArray greeting;
    bool sawCertificate = false;

private:
    void incomingConnection(qintptr descriptor) override
    {
        auto* socket = new QSslSocket(this);
        socket->setSocketDescriptor(descriptor);
        socket->setSslConfiguration(m_tls);
        connect(socket, &QSslSocket::readyRead, this, [this, socket] {
            const QByteArray message = socket->readAll();
            if (socket->isEncrypted()) {
                greeting = message;
                sawCertificate = !socket->peerCertificate().isNull();
                return socket->disconnectFromHost();
            }
            socket->write("S");
            socket->flush();
            socket->startServerEncryption();
        });
    }

    QSslConfiguration m_tls;
};

} // namespace

/// What a database gets of the server's machine, by who named it.
class IsolationTest : public QObject
{
    Q_OBJECT

    Authority m_authority;

private slots:
    void initTestCase()
    {
        const Authority::Issued client = m_authority.issue("DNS:client");
        QVERIFY(QDir::home().mkpath(".postgresql"));
        QVERIFY(QFile::copy(client.certificate, QDir::home().filePath(".postgresql/postgresql.crt")));
        QVERIFY(QFile::copy(client.key, QDir::home().filePath(".postgresql/postgresql.key")));
        qputenv("PGOPTIONS", "-c app.key=ours");
        qputenv("PGDATABASE", "ours");
        qputenv("PGAPPNAME", "ours");
    }

    void onlyOneNamedAtTheMachineGetsItsCertificateAndVariables_data()
    {
        QTest::addColumn<bool>("isAttached");
        QTest::newRow("at the machine") << false;
        QTest::newRow("attached") << true;
    }

    void onlyOneNamedAtTheMachineGetsItsCertificateAndVariables()
    {
        QFETCH(bool, isAttached);
        ListeningDatabase database(m_authority.issue("IP:127.0.0.1"));
        Rig rig;
        rig.start();
        const Actor owner{.name = "ada", .role = Role::Admin, .isOwner = true};
        const Actor attached{.name = "bo", .role = Role::Admin, .token = "bo"};
        const auto connection = rig.host().connect(isAttached ? attached : owner);
        const auto checkOffer = [&] {
            QVERIFY(waitUntil([&] { return database.greeting.contains("guest"); }));
            QCOMPARE(database.sawCertificate, !isAttached);
            QCOMPARE(std::exchange(database.greeting, {}).count("ours"), isAttached ? 0 : 3);
        };
        BoardDriver window(*connection);
        window.openSetting("goToSources");
        window.press("add:sources");
        window.fill("setting:name", "far");
        window.fill("setting:url", database.url());
        window.fill("setting:password", "theirs");
        window.press("testSetting");
        checkOffer();

        window.press("confirm");
        QVERIFY(waitUntil([&] { return window.rows("entries").size() == 2; }));
        // Whoever gives it a new password, it stays as it was named.
        must(sendTo(*rig.host().connect(isAttached ? owner : attached),
                    ChangeSettings{{{{"sources", "far", "url"}, database.url(), "new"}}}));
        database.greeting.clear();
        must(queryOf(*connection, OutlineCatalog{}));
        checkOffer();
    }
};

BELAY_TEST(IsolationTest)
#include "isolation_test.moc"
