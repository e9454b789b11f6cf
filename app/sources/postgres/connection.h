#pragma once

#include "app/sources/postgres/cells.h"
#include "app/sources/postgres/errors.h"
#include "app/sources/relational/deadline.h"

#include <functional>
#include <memory>

struct pg_conn;

namespace belay::postgres {

/// A name as an identifier.
QString quoted(QString name);

/// A list of strings or numbers as the text of an array.
Json arrayOf(const Json& items);

/// One statement, with what to bind to $1, $2 and so on.
struct Command
{
    QString sql;
    Json cells = Json::array();
    std::vector<Oid> types; ///< One for each cell, or none to have them all inferred.
};

/// A connection that serves one call on one thread, and never waits much past the deadline.
class Connection
{
public:
    Connection(const QString& url, const Deadline& deadline);
    /// Rolls back whatever was not committed.
    ~Connection();
    Q_DISABLE_COPY_MOVE(Connection)

    /// Starts a transaction, such as "READ ONLY", with the time-outs and with settings that make values' text exact.
    void begin(const QString& mode);
    /// Any number of statements of Belay's own.
    void run(const QString& sql);

    /// Takes a row's cells and about how many bytes they hold. False ends the statement, and the connection's use.
    using RowTaker = std::function<bool(Json row, qsizetype bytes)>;
    /// Runs the command, holding one row at a time, and returns the names of its columns.
    QStringList stream(const Command& command, const RowTaker& take);

    /// A list of rows, each a list of cells.
    Json rows(const QString& sql, const Json& cells = Json::array());
    /// The first cell of a query that always has a row.
    Json value(const QString& sql, const Json& cells = Json::array()) { return rows(sql, cells).at(0).at(0); }
    /// The first column, as text.
    QStringList texts(const QString& sql, const Json& cells = Json::array());

    /// Looks at the server's own words, which a Failure may leave out.
    [[nodiscard]] bool lastErrorHolds(const char* text) const;

    void setDiscretion(Discretion discretion) { m_discretion = std::move(discretion); }

private:
    using Reply = std::unique_ptr<pg_result, void (*)(pg_result*)>;

    QStringList collect(const RowTaker& take);
    Reply nextReply();
    [[nodiscard]] bool waitFor(int events);
    void cancel();
    void require(bool holds) const;

    Deadline m_deadline;
    QDeadlineTimer m_patience; ///< How long to wait for the server.
    bool m_isCancelled = false;
    Discretion m_discretion;
    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_handle;
};

} // namespace belay::postgres
