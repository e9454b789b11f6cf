#pragma once

#include "app/sources/postgres/cells.h"
#include "app/sources/postgres/errors.h"
#include "app/sources/relational/deadline.h"

#include <functional>
#include <map>
#include <memory>

struct pg_conn;

namespace belay::postgres {

/// Text as a constant, for where nothing can be bound.
QString literal(QString text);

/// A list of strings or numbers as the text of an array.
Json arrayOf(const Json& items);

/// One statement, with what to bind to $1, $2 and so on.
struct Command
{
    QString sql;
    Json cells = Json::array();
    std::vector<Oid> types; ///< One for each cell, or none to have them all inferred.
};

struct Heading
{
    QStringList names;
    std::vector<Oid> types;
};

/// How a transaction begins.
struct Terms
{
    QString mode = "ISOLATION LEVEL READ COMMITTED READ ONLY";
    std::map<QString, QString> settings;
    std::optional<Milliseconds> lockWait; ///< Half of the time that is left, unless given.
    QStringList lockedTables;             ///< As SQL. Their writers are kept out from before the snapshot.
};

/// A connection that serves one call on one thread, and never waits much past the deadline. It keeps nothing on the
/// server between transactions, so a pooler may give it another server process for each.
class Connection
{
public:
    Connection(const QString& url, const Deadline& deadline);
    ~Connection() { rollBack(); }
    Q_DISABLE_COPY_MOVE(Connection)

    /// Also sets the time-outs, and what makes values' text exact.
    void begin(const Terms& terms);
    void rollBack() noexcept;
    /// Any number of statements of Belay's own.
    void run(const QString& sql);
    /// One, with texts for its parameters that are too long to copy into cells.
    void run(const QString& sql, const std::vector<const char*>& texts);
    /// Has the server check the names and types of a statement, without running it.
    void prepare(const Command& command);
    /// The same, and gives the columns that it would return.
    Heading describe(const Command& command);

    /// Takes a row's cells and about how many bytes they hold. False ends the statement, and the connection's use.
    using RowTaker = std::function<bool(Json row, qsizetype bytes)>;
    /// Runs the command, holding one row at a time.
    Heading stream(const Command& command, const RowTaker& take = {});

    /// A list of rows, each a list of cells.
    Json rows(const QString& sql, const Json& cells = Json::array());
    /// The first cell of a query that always has a row.
    Json value(const QString& sql, const Json& cells = Json::array()) { return rows(sql, cells).at(0).at(0); }
    /// The first column, as text.
    QStringList texts(const QString& sql, const Json& cells = Json::array());

    /// Looks at the server's own words, which a Failure may leave out.
    [[nodiscard]] bool lastErrorHolds(const char* text) const;
    [[nodiscard]] int lastErrorState() const { return m_lastErrorState; }

    void setDiscretion(Discretion discretion) { m_discretion = std::move(discretion); }
    /// It is asked again and again, until the transaction ends. The first error that it gives cancels the work.
    void setInterrupter(std::function<std::optional<Error>()> interrupter) { m_interrupter = std::move(interrupter); }

private:
    using Reply = std::unique_ptr<pg_result, void (*)(pg_result*)>;

    [[nodiscard]] std::optional<Error> reasonToEnd() const;
    void requireLeave() const;
    Heading collect(const RowTaker& take);
    Reply nextReply();
    [[nodiscard]] bool waitFor(int events);
    void cancel();
    void require(bool holds) const;

    Deadline m_deadline;
    QDeadlineTimer m_patience; ///< How long to wait for the server.
    std::function<std::optional<Error>()> m_interrupter;
    std::optional<Error> m_cancelledFor;
    int m_lastErrorState = 0;
    Discretion m_discretion;
    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_handle;
};

} // namespace belay::postgres
