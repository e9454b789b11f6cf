#include "app/server/mcp/client_handler.h"

#include "app/server/mcp/revision_forms.h"

namespace belay::mcp {
namespace {

constexpr std::size_t maxBatch = 100;
constexpr int maxOpenRequests = 1'000;

Json invalid(const Json& id, const QString& why)
{
    return RpcMessage::failure(id, {code::invalidRequest, why}).toJson();
}

} // namespace

void Delivery::tell(void (Responder::*order)())
{
    for (Responder* responder : findChildren<Responder*>(Qt::FindDirectChildrenOnly))
        (responder->*order)();
}

void Delivery::collect(const Json& response)
{
    if (!response.is_null())
        m_responses.push_back(response);
    if (--m_awaited == 0)
        emit answered(m_responses.empty() ? Json() : m_isBatch ? m_responses : m_responses.front());
}

ClientHandler::ClientHandler(ClientSetup setup, QObject* parent) : QObject(parent), m_setup(std::move(setup)) { }

void ClientHandler::receive(Json body, const std::function<void(Delivery&)>& listen)
{
    auto* delivery = new Delivery(this);
    listen(*delivery);
    delivery->m_isBatch = body.is_array() && !body.empty() && body.size() <= maxBatch;
    delivery->m_awaited = delivery->m_isBatch ? body.size() : 1;
    if (delivery->m_isBatch) {
        for (Json& item : body)
            take(std::move(item), *delivery);
    } else if (body.is_array()) {
        delivery->collect(invalid({}, QString("A batch must hold 1 to %1 messages.").arg(maxBatch)));
    } else {
        take(std::move(body), *delivery);
    }
    if (delivery->children().isEmpty())
        delivery->deleteLater();
}

void ClientHandler::tell(void (Responder::*order)())
{
    for (Delivery* delivery : findChildren<Delivery*>(Qt::FindDirectChildrenOnly))
        delivery->tell(order);
}

void ClientHandler::take(Json item, Delivery& delivery)
{
    const Json& given = member(item, "id");
    const Json id = given.is_string() || given.is_number_integer() ? given : Json();
    Result<RpcMessage> message = RpcMessage::fromJson(std::move(item));
    if (!message)
        return delivery.collect(invalid(id, message.error().message));
    if (message->kind != RpcMessage::Kind::Request) {
        notice(*message);
        return delivery.collect({});
    }
    if (m_open >= maxOpenRequests)
        return delivery.collect(invalid(id, QString("The limit is %1 open requests.").arg(maxOpenRequests)));
    if (const QString name = clientNameIn(*message); !name.isEmpty())
        m_lastName = name;
    if (message->method == "initialize")
        m_setup.clientName = m_lastName;

    ++m_open;
    auto* responder = new Responder(m_setup, *std::move(message), &delivery);
    connect(responder, &Responder::notified, &delivery, &Delivery::notified);
    connect(responder, &Responder::answered, &delivery, &Delivery::collect);
    // Queued, since the responder is still among the children while it says so.
    connect(
        responder, &QObject::destroyed, this,
        [this, owner = QPointer(&delivery)] {
            if (owner && owner->children().isEmpty())
                owner->deleteLater();
            if (--m_open == 0)
                emit becameIdle();
        },
        Qt::QueuedConnection);
    responder->start();
}

void ClientHandler::notice(const RpcMessage& notification)
{
    if (notification.method == "notifications/initialized")
        emit initialized();
    if (notification.method != "notifications/cancelled" || m_setup.isShared)
        return;
    for (Responder* responder : findChildren<Responder*>()) {
        if (responder->id() == member(notification.params, "requestId"))
            responder->abort();
    }
}

Json unreadable(const Error& error)
{
    return RpcMessage::failure({}, {code::parseError, error.message}).toJson();
}

} // namespace belay::mcp
