#include "tests/support/serving/raw_client.h"

#include "tests/support/testing.h"

namespace belay::test {

Json HttpReply::json() const
{
    return must(parseJson(body));
}

QString HttpReply::message() const
{
    return stringIn(member(member(json(), "error"), "message"));
}

QByteArray httpRequest(const QByteArray& line, const QByteArrayList& headers, const QByteArray& body)
{
    QByteArrayList lines = QByteArrayList{line + " HTTP/1.1"} + headers;
    if (std::ranges::none_of(headers, [](const QByteArray& header) { return header.startsWith("Host:"); }))
        lines << "Host: 127.0.0.1";
    if (!body.isEmpty())
        lines << "Content-Length: " + QByteArray::number(body.size());
    return lines.join("\r\n") + "\r\n\r\n" + body;
}

RawClient::RawClient(int port, const QString& authority)
{
    if (authority.isEmpty()) {
        m_socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
    } else {
        QSslConfiguration tls = m_socket.sslConfiguration();
        tls.setCaCertificates(QSslCertificate::fromPath(authority));
        m_socket.setSslConfiguration(tls);
        m_socket.connectToHostEncrypted("127.0.0.1", static_cast<quint16>(port), "localhost");
    }
    if (!m_socket.waitForConnected())
        abortTest(m_socket.errorString());
}

void RawClient::send(const QByteArray& bytes)
{
    m_socket.write(bytes);
    m_socket.flush();
}

HttpReply RawClient::nextReply(bool hasBody)
{
    const auto isClosed = [this] { return m_socket.state() == QAbstractSocket::UnconnectedState; };
    const auto headEnd = [this] {
        return m_socket.bytesAvailable() > 0 ? m_socket.peek(4096).indexOf("\r\n\r\n") : -1;
    };
    if (!waitUntil([&] { return headEnd() >= 0 || isClosed(); }))
        abortTest("No reply came.");
    if (headEnd() < 0)
        return {};

    QByteArrayList lines = m_socket.read(headEnd() + 4).trimmed().split('\n');
    HttpReply reply{lines.takeFirst().mid(9, 3).toInt()};
    for (const QByteArray& line : lines)
        reply.headers[line.first(line.indexOf(':')).toLower()] = line.sliced(line.indexOf(':') + 1).trimmed();
    const qint64 length = hasBody ? reply.headers["content-length"].toLongLong() : 0;
    if (!waitUntil([&] { return m_socket.bytesAvailable() >= length || isClosed(); }))
        abortTest("The reply's body did not come.");
    reply.body = m_socket.read(length);
    return reply;
}

HttpReply RawClient::ask(const QByteArray& request)
{
    send(request);
    return nextReply();
}

bool RawClient::waitForClose()
{
    m_socket.setReadBufferSize(0);
    return waitUntil([this] {
        if (m_socket.isOpen())
            m_socket.readAll();
        return m_socket.state() == QAbstractSocket::UnconnectedState;
    });
}

SocketClient::SocketClient(int port, const QString& target)
{
    connect(&m_socket, &QWebSocket::textMessageReceived, this,
            [this](const QString& text) { m_messages << text.toUtf8(); });
    connect(&m_socket, &QWebSocket::binaryMessageReceived, this,
            [this](const QByteArray& part) { m_messages << part.mid(1); });
    m_socket.open(QUrl(QString("ws://127.0.0.1:%1%2").arg(QString::number(port), target)));
    if (!waitUntil([this] {
            return m_socket.state() == QAbstractSocket::ConnectedState
                || m_socket.state() == QAbstractSocket::UnconnectedState;
        }))
        abortTest("The WebSocket did not open.");
}

SocketClient::~SocketClient()
{
    m_socket.disconnect(this);
}

Json SocketClient::next()
{
    if (!waitUntil([this] { return !m_messages.isEmpty() || m_socket.state() == QAbstractSocket::UnconnectedState; }))
        abortTest("No message came.");
    return m_messages.isEmpty() ? Json() : must(parseJson(m_messages.takeFirst()));
}

void SocketClient::sendPart(const QByteArray& bytes, bool isLast)
{
    m_socket.sendBinaryMessage((isLast ? '.' : '+') + bytes);
}

bool SocketClient::waitForClose()
{
    return waitUntil([this] { return m_socket.state() == QAbstractSocket::UnconnectedState; });
}

QByteArrayList upgradeHeaders()
{
    return {"Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: " + QByteArray("sixteen bytes...").toBase64()};
}

} // namespace belay::test
