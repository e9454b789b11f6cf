#include "app/tools/mcp/http_transport.h"

#include "app/platform/json_rpc/revisions.h"

namespace belay::mcp::client {
namespace {

Error sessionExpired()
{
    return {ErrorCode::Unavailable, "The server no longer knows this session."};
}

} // namespace

void HttpTransport::Bookmark::advance(const SseParser& events)
{
    if (!events.lastEventId().isEmpty())
        eventId = events.lastEventId();
    retry = std::max(events.retry().value_or(retry), Milliseconds(100));
}

HttpTransport::~HttpTransport()
{
    // They would otherwise hear of their replies' end as the pool goes.
    qDeleteAll(findChildren<HttpExchange*>(Qt::FindDirectChildrenOnly));
}

bool HttpTransport::isModern() const
{
    return m_revision == modernRevision;
}

QNetworkRequest HttpTransport::requestWith(const Headers& headers) const
{
    QNetworkRequest request(m_spec.url);
    const auto set = [&request](const QByteArray& name, const QByteArray& value) {
        // A null value would remove the header.
        request.setRawHeader(name, value.isNull() ? QByteArray("") : value);
    };
    for (const Headers& group : {m_spec.headers, headers}) {
        for (const auto& [name, value] : group)
            set(name, value);
    }
    if (!m_revision.isEmpty())
        set(header::revision, m_revision.toLatin1());
    if (!m_session.isEmpty())
        set(header::session, m_session);
    return request;
}

HttpExchange* HttpTransport::post(const RpcMessage& message, Headers headers)
{
    headers["content-type"] = "application/json";
    headers["accept"] = "application/json, text/event-stream";
    if (isModern() && !message.method.isEmpty())
        headers[header::method] = encodeHeaderValue(message.method);
    if (isModern() && message.method == "tools/call")
        headers[header::name] = encodeHeaderValue(stringIn(member(message.params, "name")));
    return follow([this, request = requestWith(headers), body = toBytes(message.toJson())] {
        return m_network.post(request, body);
    });
}

HttpExchange* HttpTransport::get(const Bookmark& bookmark)
{
    Headers headers{{"accept", "text/event-stream"}};
    if (!bookmark.eventId.isEmpty())
        headers["last-event-id"] = bookmark.eventId;
    return follow([this, request = requestWith(headers)] { return m_network.get(request); });
}

HttpExchange* HttpTransport::follow(HttpExchange::Sender send)
{
    auto* exchange = new HttpExchange(std::move(send), this);
    connect(exchange, &HttpExchange::received, this, [this, exchange](const RpcMessage& message) {
        // Only `initialize` is sent without a revision.
        if (m_revision.isEmpty())
            m_session = exchange->header(header::session);
        if (!lostSession(*exchange))
            emit received(message);
    });
    return exchange;
}

void HttpTransport::send(const RpcMessage& message, const Headers& headers)
{
    HttpExchange* exchange = post(message, headers);
    if (message.kind == RpcMessage::Kind::Request)
        await(message.id.get<qint64>(), exchange, std::nullopt);
    else
        QTimer::singleShot(m_spec.startTimeout, exchange, &HttpExchange::discard);
}

void HttpTransport::await(qint64 id, HttpExchange* exchange, std::optional<Bookmark> resumed)
{
    m_awaited[id] = exchange;
    connect(exchange, &HttpExchange::finished, this, [this, id, exchange, resumed = std::move(resumed)] {
        if (!m_awaited.contains(id))
            return;
        Bookmark bookmark = resumed.value_or(Bookmark{});
        bookmark.advance(exchange->events());
        if (isModern() || bookmark.eventId.isEmpty() || !exchange->isStream() || exchange->overflowed())
            return fail(id, *exchange, resumed.has_value());
        // This asks for the rest of the answer. It does not repeat the request.
        QTimer::singleShot(bookmark.retry, Qt::PreciseTimer, this, [this, id, bookmark] {
            if (m_awaited.contains(id))
                await(id, get(bookmark), bookmark);
        });
    });
}

void HttpTransport::fail(qint64 id, const HttpExchange& exchange, bool wasResumed)
{
    m_awaited.erase(id);
    Unanswered why = exchange.explanation();
    why.mayHaveRun = why.mayHaveRun || wasResumed;
    const bool expired = !wasResumed && lostSession(exchange);
    if (expired)
        why.error.message.prepend(sessionExpired().message + ' ');
    const bool isGone = expired || (!exchange.wasSent() && m_awaited.empty());
    emit unanswered(id, why);
    if (isGone)
        emit ended(why.error);
}

/// The specification says 404, but the reference server answers 400.
bool HttpTransport::lostSession(const HttpExchange& exchange) const
{
    return !m_session.isEmpty() && (exchange.status() == 404 || exchange.status() == 400);
}

void HttpTransport::confirmHandshake(std::function<void()> ready)
{
    // Requests travel on connections of their own, and could overtake this.
    connect(post(handshakeConfirmation(), {}), &HttpExchange::finished, this, [this, ready = std::move(ready)] {
        listen({}, false);
        ready();
    });
}

void HttpTransport::listen(const Bookmark& bookmark, bool hasListened)
{
    HttpExchange* exchange = get(bookmark);
    if (hasListened)
        connect(exchange, &HttpExchange::streamBegan, this, &Transport::interrupted);
    connect(exchange, &HttpExchange::finished, this, [this, exchange, bookmark, hasListened] {
        // A server need not offer this stream.
        if (!hasListened && !exchange->isStream())
            return;
        if (lostSession(*exchange))
            return emit ended(sessionExpired());
        if (!exchange->wasSent() && m_awaited.empty())
            return emit ended(exchange->explanation().error);
        Bookmark next = bookmark;
        next.advance(exchange->events());
        QTimer::singleShot(exchange->isStream() ? next.retry : 10 * m_spec.firstBackOff, this,
                           [this, next] { listen(next, true); });
    });
}

bool HttpTransport::drop(qint64 id)
{
    if (const auto awaited = m_awaited.extract(id); awaited && awaited.mapped())
        awaited.mapped()->discard();
    return isModern();
}

void HttpTransport::close()
{
    const auto end = [this] { emit ended({ErrorCode::Unavailable, "The connection was closed."}); };
    if (!m_session.isEmpty())
        connect(follow([this] { return m_network.deleteResource(requestWith({})); }), &HttpExchange::finished, this,
                end);
    QTimer::singleShot(m_session.isEmpty() ? Milliseconds(0) : m_spec.stopGrace, this, end);
}

} // namespace belay::mcp::client
