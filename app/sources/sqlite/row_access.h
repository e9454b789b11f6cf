#pragma once

#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// Reads and writes single rows with SQL of Belay's own. A row maps column names to cells, and holds the rowid
/// too where no column does.
class RowAccess
{
public:
    explicit RowAccess(Database& database) : m_database(database) { }

    /// Runs `sql`, which is compiled only once, and returns up to `limit` lists of cells.
    std::vector<Json> run(const QString& sql, const Json& cells, std::size_t limit = SIZE_MAX);

    /// The rows whose columns equal these, where NULL equals NULL.
    std::vector<Json> find(const Table& table, const Json& columns, std::size_t limit = SIZE_MAX);

    void insert(const Table& table, const Json& row);
    void update(const Table& table, const Json& row, const Json& columns);
    void remove(const Table& table, const Json& row);

private:
    Database& m_database;
    std::map<QString, Statement> m_statements;
};

/// The name under which a row holds a rowid that is no column; empty if it holds none.
QString spareRowid(const Table& table);

/// The condition that finds one row of the table called `alias`, and the cells for its parameters.
QString addressCondition(const Table& table, const QString& alias);
Json addressOf(const Table& table, const Json& row);

QStringList namesOf(const Table& table, const std::vector<int>& columns);
QStringList hiddenNames(const Table& table);

} // namespace belay::sqlite
