#include "tests/support/fakemcp/fake_server.h"

#include <QPointer>
#include <QTcpServer>
#include <QTcpSocket>

namespace belay::test {
namespace {

/// One request a connection. A call's arguments can ask for trouble: `status`, `hangUp` or `forget`.
class HttpFront : public QTcpServer
{
public:
    HttpFront(FakeMcpServer& server, const QCommandLineParser& switches)
        : QTcpServer(qApp), m_server(server), m_switches(switches)
    {
        connect(this, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { read(socket); });
            connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
        });
    }

private:
    void read(QTcpSocket* socket)
    {
        const QByteArray bytes = socket->peek(socket->bytesAvailable());
        const qsizetype headEnd = bytes.indexOf("\r\n\r\n");
        Json headers = Json::object();
        for (const QString& line : QString::fromUtf8(bytes.left(headEnd)).split("\r\n").mid(1))
            headers[line.section(':', 0, 0).toLower().toStdString()] = line.section(':', 1).trimmed();
        if (headEnd < 0 || bytes.size() < headEnd + 4 + stringIn(member(headers, "content-length")).toInt())
            return;
        socket->readAll();

        const QByteArray verb = bytes.left(bytes.indexOf(' '));
        const Json body = verb == "POST" ? *parseJson(bytes.mid(headEnd + 4)) : Json{{"method", verb.constData()}};
        Json entry = body;
        entry["headers"] = headers;
        m_server.record(entry);
        if (m_switches.isSet("status"))
            return finish(socket, m_switches.value("status").toInt());
        if (headers.contains("mcp-session-id") && stringIn(headers["mcp-session-id"]) != session())
            return finish(socket, 404);
        if (verb == "GET")
            return m_server.announceTo(stream(socket));
        if (verb == "DELETE" || !body.contains("id") || !body.contains("method"))
            return finish(socket, 202);
        answer(socket, *mcp::RpcMessage::fromJson(body));
    }

    void answer(QTcpSocket* socket, const mcp::RpcMessage& request)
    {
        const Json& arguments = member(request.params, "arguments");
        if (arguments.contains("status"))
            return finish(socket, member(arguments, "status").get<int>());
        if (arguments.contains("hangUp"))
            return socket->abort();
        if (member(request.params, "name") == "hang")
            connect(socket, &QTcpSocket::disconnected, this, [this] { m_server.record({{"method", "hung up"}}); });
        m_server.handle(request, stream(socket));
        m_generation += arguments.contains("forget") ? 1 : 0;
    }

    [[nodiscard]] QString session() const
    {
        return QString("session-%1-%2").arg(QCoreApplication::applicationPid()).arg(m_generation);
    }

    static void finish(QTcpSocket* socket, int status)
    {
        socket->write("HTTP/1.1 " + QByteArray::number(status)
                      + " Status\r\nConnection: close\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n");
        socket->disconnectFromHost();
    }

    McpSink stream(QTcpSocket* socket) const
    {
        socket->write("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\nMcp-Session-Id: "
                      + session().toUtf8() + "\r\n\r\n");
        socket->flush();
        return [alive = QPointer(socket)](const QByteArray& message) {
            if (!alive)
                return;
            alive->write("data: " + message + "\n\n");
            alive->flush();
            if (!message.contains(R"("method")"))
                alive->disconnectFromHost();
        };
    }

    FakeMcpServer& m_server;
    const QCommandLineParser& m_switches;
    int m_generation = 0;
};

} // namespace

void serveOverHttp(FakeMcpServer& server, const QCommandLineParser& switches)
{
    auto* front = new HttpFront(server, switches);
    front->listen(QHostAddress::LocalHost, switches.value("port").toUShort());
    std::fprintf(stderr, "listening on %d\n", front->serverPort());
}

} // namespace belay::test
