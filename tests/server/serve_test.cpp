#include "app/server/host/accounts.h"
#include "tests/support/serving/certificates.h"
#include "tests/support/serving/serve.h"
#include "tests/support/serving/served_rig.h"

#include <csignal>

using namespace belay;
using namespace belay::test;

namespace {

QStringList proposing(const Rig& rig, int amount)
{
    return {"actions", "propose",    "take",  "--params", toText(taking("nuts", amount)["params"]),
            "-w",      rig.folder(), "--json"};
}

} // namespace

class ServeTest : public QObject
{
    Q_OBJECT

private slots:
    void itPrintsALinkThatOutlastsARestartAndEndsInOrder()
    {
        const Rig rig;
        QString token;
        for (const int signal : {SIGTERM, SIGINT}) {
            Serve serve(rig);
            QVERIFY(token.isEmpty() || token == serve.token());
            token = serve.token();
            const Json health = RawClient(serve.port()).ask(httpRequest("GET /health")).json();
            QCOMPARE(health["status"], Json("healthy"));
            SocketClient feed(serve.port(), '/' + token + "/ws");
            QCOMPARE(feed.next()["type"], Json("connected"));

            serve.program.sendSignal(signal);
            const Exit exit = serve.program.waitForExit();
            VERIFY_EXIT(exit, 0);
            QVERIFY(feed.waitForClose());
            QCOMPARE(feed.socket().closeCode(), QWebSocketProtocol::CloseCodeGoingAway);
            QVERIFY(!exit.err.contains(token));
            QVERIFY(!readAnnouncement(rig.folder()));
        }
        QVERIFY(!(QFile::permissions(rig.folder() + "/.belay/owner.token") & (QFile::ReadGroup | QFile::ReadOther)));
    }

    void theOperatorKeyIsTheOwnersToken()
    {
        const Rig rig;
        Serve serve(rig, {"--json"}, {.environment = {{"OPERATOR_KEY", "a/b+c=\n"}}});
        const Json printed = must(parseJson(serve.link.toUtf8()));
        QCOMPARE(stringIn(printed["link"]),
                 QString("http://127.0.0.1:%1/").arg(printed["port"].get<int>()) + "a%2Fb%2Bc%3D/");
        QCOMPARE(RawClient(printed["port"].get<int>()).ask(httpRequest("GET /a%2Fb%2Bc%3D/tokens")).status, 200);
        VERIFY_EXIT(runBelay({"tokens", "list", "--attach", stringIn(printed["link"])}), 0);
        QVERIFY(!QFile::exists(rig.folder() + "/.belay/owner.token"));
    }

    void aLinkLeavesTheListOfProcesses()
    {
        const Rig rig;
        const Serve serve(rig);
        for (const QStringList& option : {QStringList{"--attach", serve.link}, QStringList{"--attach=" + serve.link}}) {
            Program watcher(QStringList{"tower", "--watch", "--json"} + option);
            QVERIFY(watcher.waitFor("\"state\""));
            const QString listed = readFile(QString("/proc/%1/cmdline").arg(watcher.id()));
            QVERIFY(listed.contains("--attach"));
            QVERIFY(!listed.contains(serve.token()));
        }
    }

    void commandsReachItAndPrintWhatItsRoutesDo()
    {
        const Rig rig;
        const Serve serve(rig);
        const auto get = [&serve](const QString& path) {
            return RawClient(serve.port()).ask(httpRequest(("GET /" + serve.token() + path).toUtf8())).json();
        };
        const Json action = runBelay(proposing(rig, 1)).json();
        QCOMPARE(action["proposed_by"], Json(localActor().name));
        QCOMPARE(get("/actions/" + stringIn(action["id"])), action);
        VERIFY_EXIT(runBelay({"sessions", "start", "--attach", serve.link}), 0);
        VERIFY_EXIT(runBelay({"tokens", "add", "vic", "--role", "viewer", "--attach", serve.link}), 0);
        for (const QString subject : {"actions", "sessions", "audit", "tokens"})
            QCOMPARE(runBelay({subject, "list", "--json", "--attach", serve.link}).json(), get('/' + subject));

        const Exit second = runBelay({"serve", "-w", rig.folder(), "--port", "0"});
        VERIFY_EXIT(second, 1);
        VERIFY_CONTAINS(second.err, "already served by a Belay server (process ");
    }

    void aTokenIsShownOnceStoredAsAHashAndRevoked()
    {
        const Rig rig;
        const Exit added = runBelay({"tokens", "add", "olga", "--role", "operator", "-w", rig.folder()});
        VERIFY_EXIT(added, 0);
        const QString token = added.out.trimmed();
        const Serve serve(rig);
        const QString link = loopbackLink(serve.port(), token);
        VERIFY_EXIT(runBelay({"audit", "list", "--attach", link}), 0);
        VERIFY_CONTAINS(runBelay({"tokens", "list", "--attach", link}).err, "operator");
        VERIFY_CONTAINS(runBelay({"tokens", "list", "-w", rig.folder()}).out, "olga  operator");
        for (const QFileInfo& file : QDir(rig.folder() + "/.belay").entryInfoList(QDir::Files))
            QVERIFY2(!readFile(file.filePath()).contains(token.toUtf8()), qPrintable(file.fileName()));

        VERIFY_EXIT(runBelay({"tokens", "add", "olga", "--role", "admin", "-w", rig.folder()}), 1);
        VERIFY_EXIT(runBelay({"tokens", "add", "omar", "-w", rig.folder()}), 2);
        VERIFY_EXIT(runBelay({"tokens", "revoke", "olga", "-w", rig.folder()}), 0);
        const Exit refused = runBelay({"audit", "list", "--attach", link});
        VERIFY_EXIT(refused, 1);
        VERIFY_CONTAINS(refused.err, "revoked");
        QVERIFY(!refused.err.contains(token));
    }

    void manyCommandsAtOnceAllSucceedOnceEach()
    {
        Rig rig;
        const auto runAll = [](const QList<QStringList>& commands) {
            std::list<Program> programs;
            for (const QStringList& command : commands)
                programs.emplace_back(command);
            QList<Exit> exits;
            for (Program& program : programs)
                exits << program.waitForExit();
            return exits;
        };
        QList<QStringList> commands;
        for (int i = 0; i < 12; ++i) {
            const Json params{{"sql", QString("INSERT INTO stock (item, quantity) VALUES ('part %1', 1)").arg(i)}};
            commands << QStringList{"actions",      "propose", "edit_rows",  "--params",
                                    toText(params), "-w",      rig.folder(), "--json"};
        }
        for (const Exit& exit : runAll(std::exchange(commands, {}))) {
            VERIFY_EXIT(exit, 0);
            commands << QStringList{"actions", "approve", stringIn(exit.json()["id"]), "-w", rig.folder()};
        }
        for (const Exit& exit : runAll(commands))
            VERIFY_EXIT(exit, 0);
        QCOMPARE(rig.shop().value("SELECT count(*) FROM stock"), Json(15));
        rig.start();
        QCOMPARE(rig.get(VerifyAudit{}).events, 36);
    }

    void aWaitingCommandOutlivesAKilledServer()
    {
        Rig rig;
        rig.model().script({Turn::says("Never").held(), Turn::says("Forty-two.")});
        Serve serve(rig);
        Program ask({"ask", "How many?", "-w", rig.folder(), "--json"});
        QVERIFY(waitUntil([&] { return rig.model().requestCount() == 1; }));
        serve.program.sendSignal(SIGKILL);
        const Exit exit = ask.waitForExit();
        VERIFY_EXIT(exit, 0);
        QCOMPARE(exit.json()["answer"], Json("Forty-two."));
    }

    void aCertificateIsReallyChecked()
    {
        const Rig rig;
        Authority authority;
        const Authority stranger;
        const Authority::Issued files = authority.issue("DNS:localhost,DNS:second.example");
        const Serve serve(rig, {"--tls-cert", files.certificate, "--tls-key", files.key});
        QVERIFY2(serve.link.startsWith("https://localhost:"), qPrintable(serve.link));
        const auto attach = [](const QString& link, const QString& trusted) {
            return runBelay({"actions", "list", "--attach", link}, {.environment = {{"SSL_CERT_FILE", trusted}}});
        };
        VERIFY_EXIT(attach(serve.link, authority.certificate()), 0);
        for (const QString& trusted : {QString(), stranger.certificate()}) {
            const Exit exit = attach(serve.link, trusted);
            VERIFY_EXIT(exit, 1);
            VERIFY_CONTAINS(exit.err, "is not trusted");
        }
        VERIFY_CONTAINS(attach(QString(serve.link).replace("localhost", "127.0.0.1"), authority.certificate()).err,
                        "host name did not match");
        VERIFY_CONTAINS(attach(serve.link + "wrong/", authority.certificate()).err, "refused the connection");
        VERIFY_EXIT(attach(QString(serve.link).replace("https:", "http:"), {}), 1);
        VERIFY_EXIT(attach(serve.link, rig.folder() + "/none.pem"), 2);

        QCOMPARE(RawClient(serve.port(), authority.certificate())
                     .ask(httpRequest("GET /health", {"Host: second.example"}))
                     .status,
                 200);
        VERIFY_EXIT(runBelay(proposing(rig, 1)), 0);
    }

    void aProxysNameIsAllowedAndPrinted()
    {
        const Rig rig;
        const Serve serve(rig, {"--trust-proxy", "--public-host", "Ops.example", "--json"});
        const Json printed = must(parseJson(serve.link.toUtf8()));
        QVERIFY(stringIn(printed["link"]).startsWith("https://ops.example/belay_"));
        RawClient client(printed["port"].get<int>());
        QCOMPARE(client.ask(httpRequest("GET /health", {"Host: ops.example"})).status, 200);
        QCOMPARE(client.ask(httpRequest("GET /health", {"Host: other.example"})).status, 403);
    }

    void unsafeOrWrongOptionsAreRefused_data()
    {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("message");
        // An address for documentation, which no machine has: were the check to fail, nothing could be bound.
        QTest::newRow("no TLS") << QStringList{"--host", "192.0.2.1"} << ""
                                << "in the clear";
        QTest::newRow("a name") << QStringList{"--host", "ops.example"} << ""
                                << "--public-host";
        QTest::newRow("half of TLS") << QStringList{"--tls-cert", "a.pem"} << ""
                                     << "go together";
        QTest::newRow("a URL") << QStringList{"--public-host", "https://ops.example/"} << ""
                               << "HOST:PORT";
        QTest::newRow("weak key") << QStringList{"--trust-proxy"} << "secret"
                                  << "guessed";
        QTest::newRow("a route as key") << QStringList{} << "actions"
                                        << "OPERATOR_KEY";
    }
    void unsafeOrWrongOptionsAreRefused()
    {
        QFETCH(QStringList, options);
        QFETCH(QString, key);
        QFETCH(QString, message);
        const Rig rig;
        const Exit exit = runBelay(QStringList{"serve", "-w", rig.folder(), "--port", "0"} + options,
                                   {.environment = {{"OPERATOR_KEY", key}}});
        VERIFY_EXIT(exit, 2);
        VERIFY_CONTAINS(exit.err, message);
    }

    void aBusyPortIsNamed()
    {
        const Rig rig;
        QTcpServer busy;
        QVERIFY(busy.listen(QHostAddress::LocalHost));
        const Exit exit = runBelay({"serve", "-w", rig.folder(), "--port", QString::number(busy.serverPort())});
        VERIFY_EXIT(exit, 1);
        VERIFY_CONTAINS(exit.err, QString("port %1: ").arg(busy.serverPort()));
    }
};

BELAY_TEST(ServeTest)
#include "serve_test.moc"
