#include "app/tools/mcp/http_exchange.h"

#include "models/base/text.h"

#include <QNetworkReply>

namespace belay::mcp::client {

HttpExchange::HttpExchange(Sender send, QObject* parent) : QObject(parent), m_send(std::move(send))
{
    start();
}

HttpExchange::~HttpExchange()
{
    if (m_reply) {
        m_reply->disconnect(this);
        m_reply->abort();
        delete m_reply;
    }
}

void HttpExchange::start()
{
    --m_triesLeft;
    m_reply = m_send();
    connect(m_reply, &QNetworkReply::requestSent, this, [this] { m_sent = true; });
    connect(m_reply, &QNetworkReply::metaDataChanged, this, [this] {
        if (isStream())
            emit streamBegan();
    });
    connect(m_reply, &QNetworkReply::readyRead, this, &HttpExchange::read);
    connect(m_reply, &QNetworkReply::finished, this, [this] {
        // When a server ends a response by hanging up, Qt 6.11 can blame that on the next request, before sending it.
        if (wasSent() || m_reply->error() != QNetworkReply::RemoteHostClosedError || m_triesLeft == 0)
            return read();
        m_reply->disconnect(this);
        m_reply->deleteLater();
        start();
    });
}

void HttpExchange::discard()
{
    disconnect();
    m_reply->disconnect(this);
    deleteLater();
}

int HttpExchange::status() const
{
    return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

QByteArray HttpExchange::header(const QByteArray& name) const
{
    return m_reply->rawHeader(name);
}

bool HttpExchange::isStream() const
{
    return status() == 200 && header("content-type").toLower().startsWith("text/event-stream");
}

void HttpExchange::read()
{
    const bool isOver = m_reply->isFinished();
    if (!isStream()) {
        m_document += m_reply->readAll();
        m_overflowed = m_document.size() > maxMessageBytes;
        if (isOver && !m_overflowed && !m_document.isEmpty())
            deliver(m_document);
    } else if (const Result<std::vector<SseEvent>> events = m_events.feed(m_reply->readAll())) {
        for (const SseEvent& event : *events)
            deliver(event.data);
    } else {
        m_overflowed = true;
    }
    if (isOver || m_overflowed) {
        emit finished();
        discard();
    }
}

void HttpExchange::deliver(const QByteArray& text)
{
    const Result<std::vector<RpcMessage>> messages = readMessages(text);
    if (!messages) {
        if (status() < 300)
            m_complaint = text.trimmed().startsWith('<') ? "It sent a web page." : messages.error().message;
        return;
    }
    for (const RpcMessage& message : *messages) {
        if (message.error)
            m_complaint = message.error->message;
        // The modern revision sends errors with 400 and 404. With 401 or 502, the status says more than the body.
        if (status() < 300 || status() == 400 || status() == 404)
            emit received(message);
    }
}

Unanswered HttpExchange::explanation() const
{
    if (m_overflowed) {
        return {{ErrorCode::LimitExceeded,
                 QString("A message is larger than the limit of %1.").arg(counted(maxMessageBytes, "byte"))}};
    }
    if (!wasSent())
        return {{ErrorCode::Unavailable, QString("The server cannot be reached: %1.").arg(m_reply->errorString())},
                false};
    if (status() < 300)
        return {{ErrorCode::Unavailable, ("The connection ended without an answer. " + m_complaint).trimmed()}};
    // Any other status may come from a gateway that had already passed the request on.
    const bool turnedAway = QList{301, 307, 308, 400, 401, 403, 404, 405, 406, 413, 415, 429}.contains(status());
    Error error = refusal();
    error.message = QString("The server answered with status %1. %2 %3")
                        .arg(QString::number(status()), error.message, m_complaint)
                        .simplified();
    if (turnedAway)
        error.code = ErrorCode::Refused;
    return {error, !turnedAway};
}

Error HttpExchange::refusal() const
{
    if (status() == 401 || status() == 403) {
        return {
            ErrorCode::Unavailable,
            R"(Give it a token under "headers", as in "Authorization": "Bearer ${TOKEN}". Belay has no OAuth sign-in.)"};
    }
    if (status() < 400)
        return {ErrorCode::Unavailable, R"(Belay follows no redirect: put the final address in "url".)"};
    if (m_complaint.isEmpty() && (status() == 404 || status() == 405))
        return {ErrorCode::Unavailable, "Check that the URL is for Streamable HTTP, not the older SSE transport."};
    return {ErrorCode::Unavailable, {}};
}

} // namespace belay::mcp::client
