#include "app/platform/http/listener.h"
#include "tests/support/serving/certificates.h"
#include "tests/support/serving/raw_client.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

/// Echoes the target and the body. `/later` waits for the test, `/closed` refuses without reading, `/huge` is more
/// than the kernel will buffer, and `/socket` becomes a WebSocket.
class EchoSite
{
public:
    explicit EchoSite(const http::SocketLimits& limits = {}, std::optional<QSslConfiguration> tls = {})
        : listener([this](http::Exchange& exchange) { handle(exchange); }, limits, std::move(tls))
    {
        if (!listener.listen(QHostAddress::LocalHost))
            abortTest(listener.errorString());
    }

    [[nodiscard]] int port() const { return listener.serverPort(); }

    http::Listener listener;
    QPointer<http::Exchange> waiting;
    std::unique_ptr<http::WebSocket> socket;
    int requests = 0;

private:
    void handle(http::Exchange& exchange)
    {
        ++requests;
        const QByteArray target = exchange.request().target;
        if (target == "/later")
            waiting = &exchange;
        else if (target == "/closed")
            exchange.respond({401, "text/plain", "No."});
        else if (target == "/huge")
            exchange.respond({200, "text/plain", QByteArray(48 * mebibyte, 'x')});
        else if (target == "/socket")
            exchange.upgrade([this](std::unique_ptr<http::WebSocket> opened) { socket = std::move(opened); });
        else
            exchange.readBody([&exchange, target](const QByteArray& body) {
                exchange.respond({200, "text/plain", target + body});
            });
    }
};

} // namespace

class ListenerTest : public QObject
{
    Q_OBJECT

    Authority m_authority;
    Authority::Issued m_files = m_authority.issue("DNS:localhost");

    std::optional<QSslConfiguration> tlsIf(bool encrypted)
    {
        return encrypted ? std::optional(must(http::loadCertificate(m_files.certificate, m_files.key))) : std::nullopt;
    }
    QString authorityIf(bool encrypted) { return encrypted ? m_authority.certificate() : QString(); }

    static void addTransports()
    {
        QTest::addColumn<bool>("encrypted");
        QTest::newRow("plain") << false;
        QTest::newRow("tls") << true;
    }

private slots:
    void pipelinedRepliesKeepTheirOrder()
    {
        EchoSite site;
        RawClient client(site.port());
        client.send(httpRequest("GET /later") + httpRequest("POST /b", {}, "2") + httpRequest("HEAD /c")
                    + httpRequest("GET /d", {"Connection: close"}));
        QVERIFY(waitUntil([&] { return !site.waiting.isNull(); }));
        QCOMPARE(site.requests, 1);
        site.waiting->respond({200, "text/plain", "first"});

        QCOMPARE(client.nextReply().body, "first");
        QCOMPARE(client.nextReply().body, "/b2");
        QCOMPARE(client.nextReply(false).headers["content-length"], "2");
        QCOMPARE(client.nextReply().body, "/d");
        QVERIFY(client.waitForClose());
    }

    void aRequestMayBeSplitAnywhere()
    {
        EchoSite site;
        RawClient client(site.port());
        client.socket().setSocketOption(QAbstractSocket::LowDelayOption, 1);
        const QByteArray chunked =
            httpRequest("POST /a", {"Transfer-Encoding: chunked"}) + "3\r\nabc\r\n2;x=y\r\nde\r\n0\r\n\r\n";
        for (const char byte : chunked + httpRequest("GET /socket", upgradeHeaders())) {
            client.send(QByteArray(1, byte));
            QCoreApplication::processEvents();
        }
        QCOMPARE(client.nextReply().body, "/aabcde");
        QCOMPARE(client.nextReply().status, 101);
    }

    void theLargestBodyArrivesWhole_data() { addTransports(); }
    void theLargestBodyArrivesWhole()
    {
        QFETCH(bool, encrypted);
        EchoSite site({}, tlsIf(encrypted));
        RawClient client(site.port(), authorityIf(encrypted));
        QByteArray body;
        for (int i = 0; body.size() < maxInputBytes; ++i)
            body += QByteArray::number(i);
        body.truncate(maxInputBytes);
        for (int round = 0; round < 2; ++round)
            QVERIFY(client.ask(httpRequest("POST /", {}, body)).body == '/' + body);
    }

    void aBodyIsOnlyInvitedOnceItIsWanted()
    {
        EchoSite site;
        const QByteArrayList headers{"Expect: 100-continue", "Content-Length: 2"};
        RawClient welcome(site.port());
        QCOMPARE(welcome.ask(httpRequest("POST /a", headers)).status, 100);
        QCOMPARE(welcome.ask("hi").body, "/ahi");

        RawClient refused(site.port());
        QCOMPARE(refused.ask(httpRequest("POST /closed", headers)).status, 401);
        QVERIFY(refused.waitForClose());
    }

    void anUnreadBodyIsNeverTakenForARequest()
    {
        EchoSite site;
        RawClient client(site.port());
        QCOMPARE(client.ask(httpRequest("POST /closed", {}, httpRequest("GET /inner"))).status, 401);
        QVERIFY(client.waitForClose());
        QCOMPARE(site.requests, 1);
    }

    void aDeferredReplySurvivesAHangUp()
    {
        EchoSite site;
        RawClient client(site.port());
        client.send(httpRequest("GET /later"));
        QVERIFY(waitUntil([&] { return !site.waiting.isNull(); }));
        client.socket().abort();
        QVERIFY(waitUntil([&] {
            if (site.waiting && site.requests++ > 3)
                site.waiting->respond({200, "text/plain", "late"});
            return site.waiting.isNull();
        }));
        QCOMPARE(RawClient(site.port()).ask(httpRequest("GET /a")).body, "/a");
    }

    void badRequestsAreRefused_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QByteArray chunked = httpRequest("POST /", {"Transfer-Encoding: chunked"});
        const QByteArray chunk = "100000\r\n" + QByteArray(mebibyte, 'x') + "\r\n";
        QTest::newRow("not HTTP") << QByteArray("\x16\x03\x01 hello") << 400 << "not a valid HTTP";
        QTest::newRow("bare line feeds") << QByteArray("GET / HTTP/1.1\nHost: x\n\n") << 400 << "not a valid HTTP";
        QTest::newRow("negative length") << httpRequest("POST /", {"Content-Length: -1"}) << 400 << "Content-Length";
        QTest::newRow("two lengths") << httpRequest("POST /", {"Content-Length: 1"}, "ab") << 400 << "Content-Length";
        QTest::newRow("length and chunks")
            << httpRequest("POST /", {"Transfer-Encoding: chunked"}, "ab") << 400 << "not a valid";
        QTest::newRow("other encoding") << httpRequest("POST /", {"Transfer-Encoding: gzip"}) << 400 << "chunked";
        QTest::newRow("bad chunk") << chunked + "zz\r\n" << 400 << "chunk";
        QTest::newRow("one byte too many") << httpRequest("POST /", {"Content-Length: 4194305"}) << 413 << "4 MiB";
        QTest::newRow("sent regardless") << httpRequest("POST /", {}, QByteArray(16 * mebibyte, 'x')) << 413 << "4 MiB";
        QTest::newRow("too many chunks") << chunked + chunk.repeated(5) << 413 << "4 MiB";
        QTest::newRow("endless chunk line") << chunked + "1;" + QByteArray(mebibyte, 'x') << 431 << "64 KiB";
        QTest::newRow("long header") << httpRequest("GET /", {"A: " + QByteArray(mebibyte, 'x')}) << 431 << "64 KiB";
        QTest::newRow("many headers") << httpRequest("GET /", QByteArrayList(12'000, "A: b")) << 431 << "64 KiB";
        QTest::newRow("long target") << httpRequest("GET /" + QByteArray(mebibyte, 'x')) << 431 << "64 KiB";
    }
    void badRequestsAreRefused()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        EchoSite site;
        RawClient client(site.port());
        HttpReply reply = client.ask(bytes);
        QTEST(reply.status, "status");
        VERIFY_CONTAINS(reply.message(), message);
        QCOMPARE(reply.headers["connection"], "close");
    }

    void stalledClientsAreTurnedOut()
    {
        EchoSite heads({.headTime = 200ms});
        RawClient silent(heads.port());
        RawClient halfHead(heads.port());
        QCOMPARE(halfHead.ask("GET / HTTP/1.1\r\nHo").status, 408);
        QCOMPARE(silent.nextReply().status, 0);

        EchoSite bodies({.bodyPause = 50ms, .idleTime = 50ms});
        QCOMPARE(RawClient(bodies.port()).ask(httpRequest("POST /", {"Content-Length: 5"}) + "ab").status, 408);
        RawClient idle(bodies.port());
        QCOMPARE(idle.ask(httpRequest("GET /")).status, 200);
        QVERIFY(idle.waitForClose());

        EchoSite handshakes({.headTime = 50ms}, tlsIf(true));
        RawClient halfHandshake(handshakes.port());
        halfHandshake.send("\x16\x03\x01");
        QVERIFY(halfHandshake.waitForClose());
    }

    void aTrickleDoesNotRenewTheDeadline()
    {
        EchoSite site({.headTime = 200ms, .bodyTime = 200ms});
        for (const QByteArray& start : {QByteArray("GET /"), httpRequest("POST /", {"Content-Length: 1000000"})}) {
            RawClient client(site.port());
            client.send(start);
            QTimer drip;
            connect(&drip, &QTimer::timeout, &drip, [&client] { client.send("x"); });
            drip.start(10ms);
            QCOMPARE(client.nextReply().status, 408);
        }
    }

    void aClientThatStopsReadingIsDropped_data() { addTransports(); }
    void aClientThatStopsReadingIsDropped()
    {
        QFETCH(bool, encrypted);
        EchoSite site({.idleTime = 200ms}, tlsIf(encrypted));
        RawClient client(site.port(), authorityIf(encrypted));
        QVERIFY(waitUntil([&] { return client.socket().isEncrypted() == encrypted; }));
        client.stopReading();
        client.send(httpRequest("GET /huge").repeated(10));
        QVERIFY(waitUntil([&] { return site.requests > 0; }));
        QVERIFY(waitUntil([&] { return !site.listener.findChild<QTcpSocket*>(); }));
        QCOMPARE(site.requests, 1);
    }

    void aWebSocketThatStopsReadingIsDropped_data() { addTransports(); }
    void aWebSocketThatStopsReadingIsDropped()
    {
        QFETCH(bool, encrypted);
        EchoSite site({.heartbeat = 200ms}, tlsIf(encrypted));
        RawClient client(site.port(), authorityIf(encrypted));
        QCOMPARE(client.ask(httpRequest("GET /socket", upgradeHeaders())).status, 101);
        client.stopReading();
        QString reason;
        connect(site.socket.get(), &http::WebSocket::closed, &site.listener,
                [&reason](const QString& why) { reason = why; });
        site.socket->sendBinary(QByteArray(32 * mebibyte, 'x'));
        // It still talks, with empty masked messages, so only the unread bytes give it away.
        qint64 unsentAtTheEnd = 0;
        QVERIFY(waitUntil([&] {
            if (!reason.isEmpty())
                return true;
            client.send(QByteArray("\x82\x81mask\x01"));
            unsentAtTheEnd = site.socket->unsent();
            return false;
        }));
        VERIFY_CONTAINS(reason, "stopped reading");
        QVERIFY(unsentAtTheEnd > mebibyte);
    }

    void anOversizedWebSocketMessageClosesIt()
    {
        EchoSite site;
        SocketClient client(site.port(), "/socket");
        client.socket().sendBinaryMessage(QByteArray(maxInputBytes + 1, 'x'));
        QVERIFY(client.waitForClose());
    }

    void silentConnectionsGiveWayAndBusyOnesDoNot()
    {
        EchoSite site({.connections = 2, .headTime = 10min});
        RawClient busy(site.port());
        busy.send(httpRequest("GET /later"));
        QVERIFY(waitUntil([&] { return site.requests == 1; }));
        RawClient silent(site.port());
        RawClient second(site.port());
        second.send(httpRequest("GET /later"));
        QVERIFY(silent.waitForClose());
        QVERIFY(waitUntil([&] { return site.requests == 2; }));

        const HttpReply reply = RawClient(site.port()).ask(httpRequest("GET /a"));
        QCOMPARE(reply.status, 503);
        VERIFY_CONTAINS(reply.message(), "limit of 2 connections");
    }

    void drainingAnswersWhatIsUnderWay()
    {
        EchoSite site;
        RawClient idle(site.port());
        RawClient busy(site.port());
        busy.send(httpRequest("GET /later"));
        QVERIFY(waitUntil([&] { return !site.waiting.isNull(); }));
        site.listener.drain();
        QVERIFY(idle.waitForClose());
        QVERIFY(!site.listener.isDrained());
        site.waiting->respond({200, "text/plain", "done"});
        QCOMPARE(busy.nextReply().body, "done");
        QVERIFY(waitUntil([&] { return site.listener.isDrained(); }));
    }

    void aWebSocketCountsUntilItsOwnerLetsGo()
    {
        EchoSite site;
        const SocketClient client(site.port(), "/socket");
        QCOMPARE(RawClient(site.port()).ask(httpRequest("GET /socket", upgradeHeaders().first(2))).status, 0);
        site.listener.drain();
        QVERIFY(!site.listener.isDrained());
        site.socket.reset();
        QVERIFY(waitUntil([&] { return site.listener.isDrained(); }));
    }

    void wrongCertificateFilesAreNamed()
    {
        const Authority::Issued rsa = m_authority.issue("DNS:localhost", true);
        const Authority::Issued otherRsa = m_authority.issue("DNS:localhost", true);
        VERIFY_OK(http::loadCertificate(rsa.certificate, rsa.key));
        const auto code = ErrorCode::Configuration;
        VERIFY_ERROR(http::loadCertificate(rsa.certificate, otherRsa.key), code, "is not the key of");
        VERIFY_ERROR(http::loadCertificate(m_authority.certificate(), m_files.key), code, "is not the key of");
        VERIFY_ERROR(http::loadCertificate(rsa.key, rsa.certificate), code, "holds no certificate");
        VERIFY_ERROR(http::loadCertificate(rsa.certificate, rsa.certificate), code, "holds no unencrypted");
        VERIFY_ERROR(http::loadCertificate(rsa.certificate, rsa.key + ".gone"), code, ".gone");
    }
};

BELAY_TEST(ListenerTest)
#include "listener_test.moc"
