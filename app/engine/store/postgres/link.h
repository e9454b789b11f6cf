#pragma once

#include "app/engine/store/stored.h"

#include <future>
#include <memory>
#include <stop_token>

struct pg_conn;
struct pg_result;

namespace belay::store {

struct Request
{
    QByteArray sql;
    std::vector<QByteArray> values;
    std::optional<Failure> onZeroDivisor;
};

/// A libpq connection that never waits longer than its patience for a sign of life. It keeps nothing on the server
/// between transactions, so a pooler may give it another server process for each.
///
/// Every Failure that it throws has a verdict. After one with the code `lost` it is closed, and what was sent may or
/// may not have been done.
class Link
{
public:
    using Reply = std::unique_ptr<pg_result, void (*)(pg_result*)>;
    static constexpr int lost = 1;

    /// Once `stop` is requested, every wait fails at once.
    Link(const QString& url, Milliseconds patience, std::stop_token stop);

    void setPatience(Milliseconds patience) { m_patience = patience; }

    /// False also if the server has hung up since the last exchange.
    [[nodiscard]] bool isOpen();
    [[nodiscard]] bool isInTransaction() const;
    void open();
    void close() { m_handle.reset(); }

    /// Sends them as one pipeline, and gives the rows of the last. Nothing runs after one that fails.
    Reply exchange(const std::vector<Request>& requests);
    /// Any number of statements.
    void runScript(const QByteArray& sql);

private:
    using Handle = std::unique_ptr<pg_conn, void (*)(pg_conn*)>;

    std::vector<const Request*> send(const std::vector<Request>& requests);
    Reply nextReply();
    Failure failureIn(const pg_result* reply, const Request* request);
    void require(bool holds);
    [[noreturn]] void lose(const QString& why);

    QByteArray m_url;
    Milliseconds m_patience;
    std::stop_token m_stop;
    std::future<Handle> m_connecting; ///< An attempt that outlasted the patience, and may serve the next call.
    Handle m_handle;
};

} // namespace belay::store
