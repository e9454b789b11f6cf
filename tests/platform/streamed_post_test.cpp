#include "app/platform/net/streamed_post.h"
#include "tests/support/serving/certificates.h"
#include "tests/support/testing.h"

#include <QSslKey>
#include <QSslSocket>
#include <QTcpServer>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto plainAnswer = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

/// Gives each request the next answer, and hangs up after one that says so. It also plays a proxy that ends each
/// tunnel in itself.
class ScriptedServer : public QTcpServer
{
public:
    explicit ScriptedServer(QByteArrayList script) : answers(std::move(script)) { listen(QHostAddress::LocalHost); }

    [[nodiscard]] QString address() const { return "127.0.0.1:" + QString::number(serverPort()); }

    QByteArrayList answers;
    std::optional<Authority::Issued> tls;
    bool isProxy = false;
    QByteArrayList heads;
    int accepted = 0;
    int open = 0;

private:
    void incomingConnection(qintptr descriptor) override
    {
        auto* socket = new QSslSocket(this);
        socket->setSocketDescriptor(descriptor);
        ++accepted;
        ++open;
        connect(socket, &QSslSocket::disconnected, &m_context, [this] { --open; });
        connect(socket, &QSslSocket::readyRead, &m_context, [this, socket] { serve(*socket); });
        if (!isProxy)
            encrypt(*socket);
    }

    void encrypt(QSslSocket& socket)
    {
        if (!tls)
            return;
        socket.setLocalCertificate(tls->certificate);
        socket.setPrivateKey(tls->key, QSsl::Ec);
        socket.startServerEncryption();
    }

    void serve(QSslSocket& socket)
    {
        const QByteArray request = socket.peek(socket.bytesAvailable());
        const bool asksForTunnel = request.startsWith("CONNECT");
        if (!request.endsWith(asksForTunnel ? "\r\n\r\n" : "\r\n\r\nbody"))
            return;
        heads << socket.readAll();
        if (asksForTunnel && !request.contains(QByteArray("me:secret").toBase64())) {
            socket.write("HTTP/1.1 407 No\r\nProxy-Authenticate: Basic realm=\"x\"\r\nContent-Length: 0\r\n\r\n");
        } else if (asksForTunnel) {
            socket.write("HTTP/1.1 200 Open\r\n\r\n");
            socket.flush();
            encrypt(socket);
        } else {
            const QByteArray answer = answers.takeFirst();
            socket.write(answer);
            if (answer.contains("Connection: close"))
                socket.disconnectFromHost();
        }
    }

    QObject m_context; ///< Goes before the sockets, which signal as they are deleted.
};

struct Posted
{
    int status = 0;
    QByteArray body;
    std::optional<StreamedPost::Breakdown> breakdown;
};

Posted post(SocketPool& pool, const QString& url)
{
    StreamedPost sent(pool, QNetworkRequest(QUrl(url)), "body");
    if (!waitUntil([&] { return sent.isFinished(); }))
        abortTest("The request never ended.");
    return {sent.response().status(), sent.response().takeBody(), sent.breakdown()};
}

QAbstractSocket::SocketError errorOf(const Posted& posted)
{
    return posted.breakdown.value_or(StreamedPost::Breakdown()).error;
}

QProcessEnvironment trusting(const Authority& authority)
{
    QProcessEnvironment environment;
    environment.insert("SSL_CERT_FILE", authority.certificate());
    return environment;
}

} // namespace

class StreamedPostTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QTest::failOnWarning(QRegularExpression(".")); }

    void aResponseIsReadHoweverItIsSplit()
    {
        const QByteArray bytes = "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 429 Slow\r\nRetry-After: 3\r\n"
                                 "Transfer-Encoding: chunked\r\n\r\n3\r\none\r\n4;x=y\r\n two\r\n0\r\nEnd: 1\r\n\r\n";
        for (qsizetype size = 1; size <= bytes.size(); ++size) {
            ResponseParser parser;
            QByteArray body;
            for (qsizetype at = 0; at < bytes.size(); at += size) {
                QVERIFY(!parser.isDone());
                VERIFY_OK(parser.feed(bytes.mid(at, size)));
                body += parser.takeBody();
            }
            QCOMPARE(body, "one two");
            QCOMPARE(parser.status(), 429);
            QCOMPARE(parser.headers().at("retry-after"), "3");
            QVERIFY(parser.leavesConnectionUsable());
        }
    }

    void whatIsNoResponseIsRefused()
    {
        VERIFY_ERROR(ResponseParser().feed("220 mail.test ESMTP\r\n\r\n"), ErrorCode::Invalid, "not HTTP");
        const QByteArray start = "HTTP/1.1 200 OK\r\n";
        for (const QByteArray& endless :
             QByteArrayList{start + "A: " + QByteArray(100'000, 'a'), start + QByteArray("A: b\r\n").repeated(20'000),
                            start + "Transfer-Encoding: chunked\r\n\r\n1;" + QByteArray(100'000, 'a'),
                            QByteArray("HTTP/1.1 102 Wait\r\n\r\n").repeated(5'000)})
            VERIFY_ERROR(ResponseParser().feed(endless), ErrorCode::LimitExceeded, "60 KiB");
    }

    void onlyAConnectionThatEndedWellIsUsedAgain()
    {
        ScriptedServer server({plainAnswer, plainAnswer, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nto the end",
                               QByteArray(plainAnswer) + "stray", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf",
                               plainAnswer});
        SocketPool pool({});
        const QString url = "http://" + server.address();
        QCOMPARE(post(pool, url + "/a%20b?c=d#e").body, "ok");
        QVERIFY(server.heads.last().startsWith("POST /a%20b?c=d HTTP/1.1\r\nHost: " + server.address().toUtf8()));
        QCOMPARE(post(pool, url).body, "ok");
        QCOMPARE(post(pool, url).body, "to the end");
        QCOMPARE(server.accepted, 1);

        QCOMPARE(post(pool, url).body, "ok");
        {
            StreamedPost given(pool, QNetworkRequest(QUrl(url)), "body");
            QVERIFY(waitUntil([&] { return given.response().status() == 200; }));
        }
        QVERIFY(waitUntil([&] { return server.open == 0; }));
        QCOMPARE(post(pool, url).body, "ok");
        QCOMPARE(server.accepted, 4);
    }

    void nothingIsSentToAServerThatIsNotTrusted()
    {
        Authority authority;
        const QByteArray large(3'000'000, 'x');
        ScriptedServer server({plainAnswer, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + large});
        const QString url = "https://" + server.address();
        SocketPool stranger({});
        SocketPool pool(trusting(authority));

        server.tls = authority.issue("DNS:other.test");
        QCOMPARE(errorOf(post(pool, url)), QAbstractSocket::SslHandshakeFailedError);
        server.tls = authority.issue("IP:127.0.0.1");
        QCOMPARE(errorOf(post(stranger, url)), QAbstractSocket::SslHandshakeFailedError);
        QVERIFY(server.heads.isEmpty());

        QCOMPARE(post(pool, url).body, "ok");
        QVERIFY(post(pool, url).body == large);
        QCOMPARE(server.accepted, 3);
    }

    void tlsGoesThroughAProxysTunnel()
    {
        // The proxy answers for the server, whose name is never looked up.
        Authority authority;
        ScriptedServer proxy({plainAnswer});
        proxy.isProxy = true;
        proxy.tls = authority.issue("DNS:model.test");
        const auto postAs = [&](const QString& login) {
            QProcessEnvironment environment = trusting(authority);
            environment.insert("https_proxy", "http://" + login + '@' + proxy.address());
            SocketPool pool(environment);
            return post(pool, "https://model.test/v1");
        };
        QCOMPARE(errorOf(postAs("me:wrong")), QAbstractSocket::ProxyAuthenticationRequiredError);
        QCOMPARE(postAs("me:secret").body, "ok");
        QVERIFY(proxy.heads.first().startsWith("CONNECT model.test:443 "));
        QVERIFY(proxy.heads.last().startsWith("POST /v1 ") && !proxy.heads.last().contains("Proxy"));
    }
};

BELAY_TEST(StreamedPostTest)
#include "streamed_post_test.moc"
