#pragma once

#include "app/sources/postgres/versions.h"
#include "app/sources/relational/session.h"

namespace belay::postgres {

/// Finds every row that a transaction writes from now on, with no more rights than SELECT and with no table lock.
/// Its isolation must be REPEATABLE READ or more.
class Capture
{
public:
    /// The server's counts of the versions that its process has added to each heap, and removed from it.
    using Counts = std::map<Oid, std::pair<qint64, qint64>>;

    /// Asking for the counts takes time for every table, so those that the last capture ended with can be passed on.
    Capture(Connection& writer, const Schema& schema, int maxRows, std::optional<Counts> counts);

    /// The rows that are claimed from now on are another statement's.
    void nextStatement() { ++m_statement; }
    /// What a statement returns for each row, so that it can be claimed. `label` is the table's name there.
    static QStringList whereabouts(const Table& target, const QString& label);
    /// Counts the row, which starts with its `whereabouts`, as the statement's own and no trigger's.
    void claim(const Table& target, RowOperation operation, const Json& returned);
    /// For a statement that cannot say which rows it wrote.
    void claimAll(const Table& table) { m_claimsByTable[table.oid].insert(m_statement); }

    /// In the order of the statements, with the indirect rows last; then by table and key.
    std::vector<CapturedRow> finish();
    [[nodiscard]] const Counts& counts() const { return m_counts; }

private:
    using Claims = std::set<std::size_t>;
    struct Found
    {
        CapturedRow row;
        Claims claims;
    };

    std::vector<Heap> writtenHeaps();
    void addCascadedPlaces(const Heap& heap, const std::vector<Found>& rows, Places& hints);
    void collectRows(const Heap& heap, std::vector<Found>& rows);

    Connection& m_writer;
    const Schema& m_schema;
    int m_maxRows;
    VersionFinder m_finder;
    Counts m_counts;
    std::vector<Heap> m_heaps; ///< Those that were written, parents before their children.
    std::size_t m_statement = 0;
    std::map<Oid, std::map<Place, Claims>> m_claimsByPlace;
    std::map<std::pair<Oid, Json>, Claims> m_claimsByKey;
    std::map<Oid, Claims> m_claimsByTable;
    std::map<Oid, std::map<Place, std::size_t>> m_updates; ///< The places that an UPDATE returned, with its number.
    std::map<QString, std::size_t> m_untraced; ///< Where an UPDATE wrote a row whose first version is not known.
};

} // namespace belay::postgres
