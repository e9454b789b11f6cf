#include "app/engine/store/postgres/link.h"

#include <QDeadlineTimer>
#include <libpq-fe.h>

#include <poll.h>
#include <thread>

namespace belay::store {
namespace {

constexpr Milliseconds betweenLooks(20);

PGconn* connectTo(const QByteArray& url)
{
    // What comes before the URL is only a default. With these the system ends a connection to a host that has gone
    // silent, however long its query may take.
    const std::array<const char*, 10> keys{"connect_timeout",           "keepalives_idle",
                                           "keepalives_interval",       "keepalives_count",
                                           "tcp_user_timeout",          "target_session_attrs",
                                           "fallback_application_name", "dbname",
                                           "client_encoding",           nullptr};
    const std::array<const char*, 10> values{
        "3", "4", "2", "3", "10000", "primary", "Belay's store", url.constData(), "UTF8", nullptr};
    return PQconnectdbParams(keys.data(), values.data(), 1);
}

} // namespace

Link::Link(const QString& url, Milliseconds patience, std::stop_token stop)
    : m_url(url.toUtf8()), m_patience(patience), m_stop(std::move(stop)), m_handle(nullptr, PQfinish)
{ }

bool Link::isOpen()
{
    // All that a server says unasked to an idle client is goodbye.
    if (pollfd socket{PQsocket(m_handle.get()), POLLIN, 0}; m_handle && !isInTransaction() && poll(&socket, 1, 0) != 0)
        close();
    return m_handle != nullptr;
}

bool Link::isInTransaction() const
{
    return m_handle && PQtransactionStatus(m_handle.get()) != PQTRANS_IDLE;
}

void Link::open()
{
    // A failure from some time ago says nothing of the server as it is now.
    if (m_connecting.valid() && m_connecting.wait_for(Milliseconds()) == std::future_status::ready) {
        m_handle = m_connecting.get();
        if (PQstatus(m_handle.get()) != CONNECTION_OK)
            close();
    }
    if (!isOpen()) {
        // Only libpq's blocking call goes on to the next host when one hangs, so it gets a thread that can be left.
        if (!m_connecting.valid()) {
            std::packaged_task<Handle()> task([url = m_url] { return Handle(connectTo(url), PQfinish); });
            m_connecting = task.get_future();
            std::thread(std::move(task)).detach();
        }
        for (const QDeadlineTimer limit(m_patience);
             m_connecting.wait_for(betweenLooks) != std::future_status::ready;) {
            if (limit.hasExpired() || m_stop.stop_requested())
                lose("it does not answer");
        }
        m_handle = m_connecting.get();
    }
    require(PQstatus(m_handle.get()) == CONNECTION_OK && PQsetnonblocking(m_handle.get(), 1) == 0);
    const auto ignore = [](void* /*context*/, const PGresult* /*notice*/) {};
    PQsetNoticeReceiver(m_handle.get(), ignore, nullptr);
}

Link::Reply Link::exchange(const std::vector<Request>& requests)
{
    require(PQenterPipelineMode(m_handle.get()) == 1);
    Reply last(nullptr, PQclear);
    std::optional<Failure> failure;
    for (const Request* request : send(requests)) {
        while (Reply reply = nextReply()) {
            if (PQresultStatus(reply.get()) == PGRES_FATAL_ERROR && !failure)
                failure = failureIn(reply.get(), request);
            last = std::move(reply);
        }
    }
    require(PQresultStatus(nextReply().get()) == PGRES_PIPELINE_SYNC && PQexitPipelineMode(m_handle.get()) == 1);
    if (failure)
        throw Failure(*failure);
    return last;
}

void Link::runScript(const QByteArray& sql)
{
    require(PQsendQuery(m_handle.get(), sql.constData()) == 1);
    std::optional<Failure> failure;
    while (const Reply reply = nextReply()) {
        if (PQresultStatus(reply.get()) == PGRES_FATAL_ERROR && !failure)
            failure = failureIn(reply.get(), nullptr);
    }
    if (failure)
        throw Failure(*failure);
}

/// Gives the request that each of the server's answers will belong to.
std::vector<const Request*> Link::send(const std::vector<Request>& requests)
{
    std::vector<const Request*> answered;
    answered.reserve(2 * requests.size());
    const QByteArray* prepared = nullptr;
    for (const Request& request : requests) {
        // The unnamed statement serves a run of rows, and unlike a named one it needs nothing of a pooler.
        if (!prepared || *prepared != request.sql) {
            require(PQsendPrepare(m_handle.get(), "", request.sql.constData(), 0, nullptr) == 1);
            prepared = &request.sql;
            answered.push_back(&request);
        }
        std::vector<const char*> values;
        values.reserve(request.values.size());
        for (const QByteArray& value : request.values)
            values.push_back(value.constData());
        require(
            PQsendQueryPrepared(m_handle.get(), "", static_cast<int>(values.size()), values.data(), nullptr, nullptr, 0)
            == 1);
        answered.push_back(&request);
    }
    require(PQpipelineSync(m_handle.get()) == 1);
    return answered;
}

Link::Reply Link::nextReply()
{
    QDeadlineTimer silence(m_patience);
    while (PQisBusy(m_handle.get()) == 1) {
        const int unsent = PQflush(m_handle.get());
        require(unsent >= 0);
        // Flushing also reads.
        if (PQisBusy(m_handle.get()) == 0)
            break;
        pollfd socket{PQsocket(m_handle.get()), static_cast<short>(unsent == 1 ? POLLIN | POLLOUT : POLLIN), 0};
        if (poll(&socket, 1, static_cast<int>(betweenLooks.count())) > 0) {
            require(PQconsumeInput(m_handle.get()) == 1);
            silence.setRemainingTime(m_patience);
        } else if (silence.hasExpired() || m_stop.stop_requested()) {
            lose("it does not answer");
        }
    }
    return {PQgetResult(m_handle.get()), PQclear};
}

/// Only the server's first line is used, since its details quote rows.
Failure Link::failureIn(const pg_result* reply, const Request* request)
{
    const QByteArray state(PQresultErrorField(reply, PG_DIAG_SQLSTATE));
    const QString message = QString::fromUtf8(PQresultErrorField(reply, PG_DIAG_MESSAGE_PRIMARY));
    const bool isNoPrimary = state == "25006";
    if (qstrcmp(PQresultErrorField(reply, PG_DIAG_SEVERITY_NONLOCALIZED), "ERROR") != 0 || state.startsWith("08")
        || isNoPrimary)
        lose(message.isEmpty() ? QString::fromUtf8(PQresultErrorMessage(reply)) : message);
    if (state == "22012" && request && request->onZeroDivisor)
        return *request->onZeroDivisor;
    const QString advice = state.startsWith("53") ? "Its server is short of disk space, memory or connections."
        : state == "54000"                        ? "A name or an id is too long."
        : state == "42501"                        ? "Use the role that made the store."
                                                  : "Try again, and restore it from a backup if this persists.";
    return {.detail = message,
            .verdict =
                Error{ErrorCode::Storage, QString("Belay's store on PostgreSQL failed (%1). %2").arg(message, advice)}};
}

void Link::require(bool holds)
{
    if (!holds)
        lose(QString::fromUtf8(PQerrorMessage(m_handle.get())).remove("fe_sendauth: "));
}

void Link::lose(const QString& why)
{
    const QString detail = why.section('\n', 0, 0).simplified();
    close();
    throw Failure{
        lost, detail,
        Error{ErrorCode::Unavailable, QString("Belay's store on PostgreSQL is unreachable (%1).").arg(detail)}};
}

} // namespace belay::store
