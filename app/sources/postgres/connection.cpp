#include "app/sources/postgres/connection.h"

#include "app/platform/logging/log.h"

#include <libpq-fe.h>

#include <algorithm>
#include <future>
#include <poll.h>
#include <thread>

namespace belay::postgres {
namespace {

/// For the server to say that it has stopped working.
constexpr Milliseconds grace(500);
constexpr Milliseconds betweenLooks(20);
constexpr qsizetype cellOverhead = 8;
/// Twice what a proposal may hold, so that its receipt fits too.
constexpr qsizetype maxRowBytes = 2 * maxChangeBytes;

using Handle = std::unique_ptr<PGconn, void (*)(PGconn*)>;

/// Only libpq's blocking call goes on to the next host when one hangs, so it gets a thread that can be left behind.
Handle connectTo(const QString& url, const Deadline& deadline)
{
    const qint64 hosts = url.count(',') + 1;
    const qint64 seconds = std::chrono::ceil<std::chrono::seconds>(deadline.limit).count();
    std::packaged_task<Handle()> task(
        [address = url.toUtf8(), timeOut = QByteArray::number(hosts > 1 ? seconds / (hosts + 1) + 1 : seconds + 1)] {
            // What comes before the URL is only a default.
            const std::array<const char*, 5> keys{"connect_timeout", "dbname", "client_encoding",
                                                  "fallback_application_name", nullptr};
            const std::array<const char*, 5> values{timeOut.constData(), address.constData(), "UTF8", "Belay", nullptr};
            return Handle(PQconnectdbParams(keys.data(), values.data(), 1), PQfinish);
        });
    std::future<Handle> handle = task.get_future();
    std::thread(std::move(task)).detach();
    while (handle.wait_for(betweenLooks) != std::future_status::ready) {
        if (deadline.stop.stop_requested())
            throw Failure{deadline.error()};
        if (deadline.hasPassed())
            throw unreachable("it did not answer within the time limit.");
    }
    return handle.get();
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

Heading headingOf(const PGresult* reply)
{
    Heading heading;
    for (int column = 0; column < PQnfields(reply); ++column) {
        heading.names << exactText(PQfname(reply, column));
        heading.types.push_back(PQftype(reply, column));
    }
    return heading;
}

} // namespace

QString literal(QString text)
{
    // This form means the same whatever standard_conforming_strings is.
    return "E'" + text.replace('\\', R"(\\)").replace('\'', "''") + '\'';
}

Json arrayOf(const Json& items)
{
    QByteArrayList elements;
    for (const Json& item : items)
        elements << '"' + textOf(item).replace('\\', R"(\\)").replace('"', R"(\")") + '"';
    return ('{' + elements.join(',') + '}').toStdString();
}

Connection::Connection(const QString& url, const Deadline& deadline)
    : m_deadline(deadline), m_patience(deadline.timer + grace), m_handle(connectTo(url, deadline))
{
    require(PQstatus(m_handle.get()) == CONNECTION_OK);
    // libpq would print a trigger's notices, which may quote hidden values.
    const auto ignore = [](void* /*context*/, const PGresult* /*notice*/) {};
    PQsetNoticeReceiver(m_handle.get(), ignore, nullptr);
    require(PQsetnonblocking(m_handle.get(), 1) == 0);
}

void Connection::begin(const Terms& terms)
{
    const qint64 left = std::max<qint64>(m_deadline.timer.remainingTime(), 2);
    // The last of these ends a transaction whose client has vanished.
    const QString timeOuts = QString("SET LOCAL statement_timeout = %1; SET LOCAL lock_timeout = %2; "
                                     "SET LOCAL idle_in_transaction_session_timeout = %3")
                                 .arg(left)
                                 .arg(terms.lockWait ? terms.lockWait->count() : left / 2)
                                 .arg(left + 2 * grace.count());
    QStringList steps{"BEGIN " + terms.mode};
    if (!terms.lockedTables.isEmpty())
        steps << timeOuts << "LOCK " + terms.lockedTables.join(", ") + " IN SHARE ROW EXCLUSIVE MODE";
    for (const auto& [name, value] : terms.settings)
        steps << QString("SELECT set_config(%1, %2, true)").arg(literal(name), literal(value));
    steps << "SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; "
             "SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; "
             "SET LOCAL jit = off"
          << timeOuts;
    run(steps.join("; "));
}

/// Closing rolls back too, but a moment later, when the next call may already want the locks.
void Connection::rollBack() noexcept
{
    m_interrupter = nullptr;
    const PGTransactionStatusType status = PQtransactionStatus(m_handle.get());
    try {
        if ((status == PQTRANS_INTRANS || status == PQTRANS_INERROR) && PQsendQuery(m_handle.get(), "ROLLBACK") == 1)
            collect({});
    } catch (const Failure& failure) {
        qCWarning(lcSources) << "A rollback is left to PostgreSQL:" << failure.error;
    }
}

void Connection::run(const QString& sql)
{
    requireLeave();
    require(PQsendQuery(m_handle.get(), sql.toUtf8().constData()) == 1);
    collect({});
}

void Connection::run(const QString& sql, const std::vector<const char*>& texts)
{
    requireLeave();
    require(PQsendQueryParams(m_handle.get(), sql.toUtf8().constData(), static_cast<int>(texts.size()), nullptr,
                              texts.data(), nullptr, nullptr, 0)
            == 1);
    collect({});
}

void Connection::prepare(const Command& command)
{
    requireLeave();
    require(PQsendPrepare(m_handle.get(), "", command.sql.toUtf8().constData(), static_cast<int>(command.types.size()),
                          command.types.data())
            == 1);
    collect({});
}

Heading Connection::describe(const Command& command)
{
    prepare(command);
    require(PQsendDescribePrepared(m_handle.get(), "") == 1);
    return collect({});
}

Heading Connection::stream(const Command& command, const RowTaker& take)
{
    requireLeave();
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

std::optional<Error> Connection::reasonToEnd() const
{
    if (m_cancelledFor)
        return m_cancelledFor;
    if (m_deadline.hasPassed())
        return m_deadline.error();
    return m_interrupter ? m_interrupter() : std::nullopt;
}

void Connection::requireLeave() const
{
    if (const std::optional<Error> reason = reasonToEnd())
        throw Failure{*reason};
}

Heading Connection::collect(const RowTaker& take)
{
    Heading heading;
    std::optional<Failure> failure;
    while (const Reply reply = nextReply()) {
        const ExecStatusType status = PQresultStatus(reply.get());
        if (status == PGRES_FATAL_ERROR && !failure) {
            failure =
                m_cancelledFor ? Failure{*m_cancelledFor} : failureIn(reply.get(), m_discretion, m_deadline.limit);
            m_lastErrorState = failure->status;
        }
        if (heading.names.isEmpty())
            heading = headingOf(reply.get());
        if (status == PGRES_SINGLE_TUPLE && take && !giveRow(reply.get(), take))
            break;
    }
    if (failure)
        throw Failure(*failure);
    return heading;
}

Connection::Reply Connection::nextReply()
{
    while (PQisBusy(m_handle.get()) == 1) {
        const int unsent = PQflush(m_handle.get());
        require(unsent >= 0);
        if (!waitFor(unsent == 1 ? POLLIN | POLLOUT : POLLIN))
            throw Failure{m_cancelledFor.value_or(m_deadline.error()), connectionFailure};
        require(PQconsumeInput(m_handle.get()) == 1);
    }
    return {PQgetResult(m_handle.get()), PQclear};
}

bool Connection::waitFor(int events)
{
    pollfd socket{PQsocket(m_handle.get()), static_cast<short>(events), 0};
    while (!m_patience.hasExpired()) {
        if (!m_cancelledFor) {
            m_cancelledFor = reasonToEnd();
            if (m_cancelledFor)
                cancel();
        }
        if (poll(&socket, 1, static_cast<int>(betweenLooks.count())) > 0)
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
        throw unreachable(QString::fromUtf8(PQerrorMessage(m_handle.get())).remove("fe_sendauth: "));
}

} // namespace belay::postgres
