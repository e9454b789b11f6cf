#include "app/platform/http/exchange.h"

#include "app/platform/http/client_socket.h"

namespace belay::http {

Exchange::Exchange(Request request, ClientSocket& client)
    : QObject(&client), m_request(std::move(request)), m_client(client)
{ }

const Json& Exchange::introduction() const
{
    return m_client.introduction();
}

QHostAddress Exchange::peer() const
{
    return m_client.peer();
}

std::pair<quint16, quint16> Exchange::ports() const
{
    return m_client.ports();
}

Result<> Exchange::holdFor(const Holder& holder)
{
    return m_client.isServing(*this) ? m_client.holdFor(holder) : Done{};
}

void Exchange::readBody(BodyHandler done)
{
    if (m_client.isServing(*this))
        m_client.readBody(std::move(done));
}

void Exchange::respond(const Response& response)
{
    if (m_client.isServing(*this))
        m_client.respond(response);
}

void Exchange::beginStream(const Response& head)
{
    if (m_client.isServing(*this))
        m_client.beginStream(head);
}

void Exchange::stream(const QByteArray& piece)
{
    if (m_client.isServing(*this))
        m_client.stream(piece);
}

void Exchange::upgrade(SocketHandler done)
{
    if (m_client.isServing(*this))
        m_client.upgrade(std::move(done));
}

QTcpSocket* Exchange::handOver()
{
    return m_client.handOver();
}

} // namespace belay::http
