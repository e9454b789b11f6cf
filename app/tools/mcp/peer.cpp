#include "app/tools/mcp/peer.h"

#include "app/platform/json_rpc/revisions.h"
#include "app/platform/logging/guarded.h"

#include <QTimer>

namespace belay::mcp::client {
namespace {

constexpr int timeoutsWithProgress = 10;

qint64 ownId(const Json& id)
{
    return id.is_number_integer() ? id.get<qint64>() : 0;
}

QString inSeconds(Milliseconds duration)
{
    return QString("%1 s").arg(std::chrono::duration<double>(duration).count());
}

} // namespace

Peer::Peer(std::unique_ptr<Transport> transport, QObject* parent) : QObject(parent), m_transport(std::move(transport))
{
    connect(m_transport.get(), &Transport::received, this, &Peer::receive);
    connect(m_transport.get(), &Transport::unanswered, this,
            [this](qint64 id, const Unanswered& why) { answer(id, why); });
    connect(m_transport.get(), &Transport::ended, this, &Peer::end);
}

bool Peer::isModern() const
{
    return m_revision == modernRevision;
}

void Peer::useRevision(const QString& revision)
{
    m_revision = revision;
    m_transport->useRevision(revision);
}

qint64 Peer::request(const QString& method, Json params, RequestOptions options, QObject* context, OnAnswer done)
{
    Q_ASSERT(!m_ended);
    const qint64 id = ++m_lastId;
    if (isModern()) {
        params["_meta"] = {{meta::revision, modernRevision},
                           {meta::clientCapabilities, Json::object()},
                           {meta::clientInfo, belayIdentity()}};
    }
    if (options.onProgress)
        params["_meta"][meta::progressToken] = id;

    Pending& pending = m_pending[id] = {std::move(options), context, std::move(done)};
    if (const std::optional<Milliseconds> timeout = pending.options.timeout) {
        pending.lastChance = QDeadlineTimer(timeoutsWithProgress * *timeout);
        pending.timer = new QTimer(this);
        pending.timer->setSingleShot(true);
        pending.timer->callOnTimeout(this, [this, id] { timeOut(id); });
        pending.timer->start(*timeout);
    }
    m_transport->send(RpcMessage::request(id, method, std::move(params)), pending.options.headers);
    return id;
}

void Peer::cancel(qint64 id, const QString& reason)
{
    if (take(id))
        withdraw(id, reason);
}

void Peer::withdraw(qint64 id, const QString& reason)
{
    if (!m_ended && !m_transport->drop(id))
        m_transport->send(RpcMessage::notification("notifications/cancelled", {{"requestId", id}, {"reason", reason}}),
                          {});
}

void Peer::end(const Error& why)
{
    if (std::exchange(m_ended, true))
        return;
    m_transport->disconnect(this);
    emit ended(why);
    while (!m_pending.empty())
        answer(m_pending.begin()->first, Unanswered{why});
}

void Peer::receive(const RpcMessage& message)
{
    if (message.kind == RpcMessage::Kind::Response) {
        answer(ownId(message.id), message);
    } else if (message.kind == RpcMessage::Kind::Request) {
        m_transport->send(message.method == "ping"
                              ? RpcMessage::success(message.id, Json::object())
                              : RpcMessage::failure(message.id, {code::methodNotFound, "Belay does not offer this."}),
                          {});
    } else if (message.method == "notifications/progress") {
        reportProgress(message.params);
    } else {
        emit notified(message.method);
    }
}

void Peer::reportProgress(const Json& params)
{
    const auto found = m_pending.find(ownId(member(params, meta::progressToken)));
    const Json& done = member(params, "progress");
    if (found == m_pending.end() || !found->second.options.onProgress || !found->second.context || !done.is_number())
        return;
    const Pending& pending = found->second;
    if (pending.lastChance.hasExpired() && pending.timer)
        return timeOut(found->first);
    if (pending.timer)
        pending.timer->start();

    const Json& total = member(params, "total");
    // A copy, since it may cancel the request.
    const auto report = pending.options.onProgress;
    report({done.get<double>(), total.is_number() ? std::optional(total.get<double>()) : std::nullopt,
            stringIn(member(params, "message"))});
}

void Peer::timeOut(qint64 id)
{
    const Pending& pending = m_pending.at(id);
    const Milliseconds timeout = pending.options.timeout.value_or(Milliseconds(0));
    const QString waited = inSeconds(pending.lastChance.hasExpired() ? timeoutsWithProgress * timeout : timeout);
    withdraw(id, "Timed out.");
    answer(id, Unanswered{{ErrorCode::Timeout, QString("The server did not answer within %1.").arg(waited)}});
}

std::optional<Peer::Pending> Peer::take(qint64 id)
{
    auto entry = m_pending.extract(id);
    if (!entry)
        return std::nullopt;
    if (QTimer* timer = entry.mapped().timer) {
        timer->stop();
        timer->deleteLater();
    }
    return std::move(entry.mapped());
}

void Peer::answer(qint64 id, const Answer& answer)
{
    const std::optional<Pending> pending = take(id);
    if (!pending)
        return;
    m_transport->drop(id);
    if (!pending->context)
        return;
    const Result<> taken = guarded("a tool server's answer", [&] { pending->done(answer); });
    if (!taken && pending->context)
        pending->done(Unanswered{taken.error()});
}

const RpcError* errorIn(const Peer::Answer& answer)
{
    const auto* response = std::get_if<RpcMessage>(&answer);
    return response && response->error ? &*response->error : nullptr;
}

Result<Json> resultOf(const Peer::Answer& answer)
{
    if (const auto* unanswered = std::get_if<Unanswered>(&answer))
        return unanswered->error;
    if (const RpcError* error = errorIn(answer)) {
        return Error{
            ErrorCode::Unavailable,
            QString("The server answered with error %1: %2").arg(QString::number(error->code), error->message)};
    }
    return std::get<RpcMessage>(answer).result;
}

} // namespace belay::mcp::client
