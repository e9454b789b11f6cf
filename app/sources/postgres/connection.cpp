#include "app/sources/postgres/connection.h"

#include <libpq-fe.h>

#include <algorithm>
#include <poll.h>
#include <thread>

namespace belay::postgres {
namespace {

/// The server's own time-out comes first, so that it stops working and says why.
constexpr Milliseconds grace(500);
constexpr qsizetype cellOverhead = 8;
/// Twice what a proposal may hold, so that its receipt fits too.
constexpr qsizetype maxRowBytes = 2 * maxChangeBytes;

PGconn* startConnecting(const QString& url)
{
    const QByteArray address = url.toUtf8();
    const std::array<const char*, 4> keys{"dbname", "client_encoding", "fallback_application_name", nullptr};
    const std::array<const char*, 4> values{address.constData(), "UTF8", "Belay", nullptr};
    return PQconnectStartParams(keys.data(), values.data(), 1);
}

bool giveRow(const PGresult* reply, const Connection::RowTaker& take)
{
    Json cells = Json::array();
    qsizetype bytes = 0;
    for (int column = 0; column < PQnfields(reply); ++column) {
        const QByteArrayView text(PQgetvalue(reply, 0, column), PQgetlength(reply, 0, column));
        bytes += cellOverhead + text.size();
        if (bytes > maxRowBytes) {
            fail(ErrorCode::LimitExceeded,
                 QString("A row is past the limit of %1 MiB. Leave out its largest value, or ask for its length().")
                     .arg(maxRowBytes / mebibyte));
        }
        cells.push_back(PQgetisnull(reply, 0, column) ? Json() : cellOf(PQftype(reply, column), text));
    }
    return take(std::move(cells), bytes);
}

QStringList columnsOf(const PGresult* reply)
{
    QStringList columns;
    for (int column = 0; column < PQnfields(reply); ++column)
        columns << exactText(PQfname(reply, column));
    return columns;
}

} // namespace

QString quoted(QString name)
{
    return '"' + name.replace('"', R"("")") + '"';
}

Json arrayOf(const Json& items)
{
    QByteArrayList elements;
    for (const Json& item : items)
        elements << '"' + textOf(item).replace('\\', R"(\\)").replace('"', R"(\")") + '"';
    return ('{' + elements.join(',') + '}').toStdString();
}

Connection::Connection(const QString& url, const Deadline& deadline)
    : m_deadline(deadline), m_patience(deadline.timer + grace), m_handle(startConnecting(url), PQfinish)
{
    require(PQstatus(m_handle.get()) != CONNECTION_BAD);
    // libpq would print a trigger's notices, which may quote hidden values.
    const auto ignore = [](void* /*context*/, const PGresult* /*notice*/) {};
    PQsetNoticeReceiver(m_handle.get(), ignore, nullptr);
    for (auto status = PGRES_POLLING_WRITING; status != PGRES_POLLING_OK;) {
        if (!waitFor(status == PGRES_POLLING_READING ? POLLIN : POLLOUT))
            throw unreachable("it did not answer within the time limit.");
        status = PQconnectPoll(m_handle.get());
        require(status != PGRES_POLLING_FAILED);
    }
    require(PQsetnonblocking(m_handle.get(), 1) == 0);
}

Connection::~Connection()
{
    // Closing rolls back too, but a moment later, when the next call may already want the locks.
    if (PQtransactionStatus(m_handle.get()) != PQTRANS_INTRANS)
        return;
    try {
        run("ROLLBACK");
    } catch (const Failure&) {
        return;
    }
}

void Connection::begin(const QString& mode)
{
    const qint64 left = std::max<qint64>(m_deadline.timer.remainingTime(), 2);
    // The last time-out ends a transaction whose client has vanished.
    run(QString("BEGIN %1; SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; "
                "SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; "
                "SET LOCAL jit = off; SET LOCAL statement_timeout = %2; SET LOCAL lock_timeout = %3; "
                "SET LOCAL idle_in_transaction_session_timeout = %4")
            .arg(mode)
            .arg(left)
            .arg(left / 2)
            .arg(left + 2 * grace.count()));
}

void Connection::run(const QString& sql)
{
    require(PQsendQuery(m_handle.get(), sql.toUtf8().constData()) == 1);
    collect({});
}

QStringList Connection::stream(const Command& command, const RowTaker& take)
{
    std::vector<QByteArray> texts;
    std::vector<const char*> values;
    texts.reserve(command.cells.size());
    values.reserve(command.cells.size());
    for (const Json& cell : command.cells)
        values.push_back(cell.is_null() ? nullptr : texts.emplace_back(textOf(cell)).constData());
    // Unlike PQsendQuery, this makes the server itself refuse a second statement.
    require(PQsendQueryParams(m_handle.get(), command.sql.toUtf8().constData(), static_cast<int>(values.size()),
                              command.types.empty() ? nullptr : command.types.data(), values.data(), nullptr, nullptr,
                              0)
            == 1);
    require(PQsetSingleRowMode(m_handle.get()) == 1);
    return collect(take);
}

Json Connection::rows(const QString& sql, const Json& cells)
{
    Json found = Json::array();
    stream({sql, cells}, [&found](Json row, qsizetype /*bytes*/) {
        found.push_back(std::move(row));
        return true;
    });
    return found;
}

QStringList Connection::texts(const QString& sql, const Json& cells)
{
    QStringList found;
    for (const Json& row : rows(sql, cells))
        found << stringIn(row.at(0));
    return found;
}

bool Connection::lastErrorHolds(const char* text) const
{
    return QByteArray(PQerrorMessage(m_handle.get())).contains(text);
}

QStringList Connection::collect(const RowTaker& take)
{
    QStringList columns;
    std::optional<Failure> failure;
    while (const Reply reply = nextReply()) {
        const ExecStatusType status = PQresultStatus(reply.get());
        if (status == PGRES_FATAL_ERROR && !failure)
            failure =
                m_isCancelled ? Failure{m_deadline.error()} : failureIn(reply.get(), m_discretion, m_deadline.limit);
        if (columns.isEmpty())
            columns = columnsOf(reply.get());
        if (status == PGRES_SINGLE_TUPLE && !giveRow(reply.get(), take))
            break;
    }
    if (failure)
        throw Failure(*failure);
    return columns;
}

Connection::Reply Connection::nextReply()
{
    while (PQisBusy(m_handle.get()) == 1) {
        const int unsent = PQflush(m_handle.get());
        require(unsent >= 0);
        if (!waitFor(unsent == 1 ? POLLIN | POLLOUT : POLLIN))
            throw Failure{m_deadline.error(), connectionFailure};
        require(PQconsumeInput(m_handle.get()) == 1);
    }
    return {PQgetResult(m_handle.get()), PQclear};
}

bool Connection::waitFor(int events)
{
    constexpr int millisecondsBetweenLooks = 20;
    pollfd socket{PQsocket(m_handle.get()), static_cast<short>(events), 0};
    while (!m_patience.hasExpired()) {
        if (m_deadline.stop.stop_requested() && !std::exchange(m_isCancelled, true))
            cancel();
        if (poll(&socket, 1, millisecondsBetweenLooks) > 0)
            return true;
    }
    return false;
}

/// libpq sends the request over a new connection and waits for that without a limit, so it gets a thread.
void Connection::cancel()
{
    m_patience.setRemainingTime(grace);
    std::thread([request = PQgetCancel(m_handle.get())] {
        std::array<char, 256> ignored{};
        PQcancel(request, ignored.data(), ignored.size());
        PQfreeCancel(request);
    }).detach();
}

void Connection::require(bool holds) const
{
    if (!holds)
        throw unreachable(QString::fromUtf8(PQerrorMessage(m_handle.get())));
}

} // namespace belay::postgres
