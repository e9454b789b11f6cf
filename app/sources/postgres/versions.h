#pragma once

/// PostgreSQL never overwrites a row: a change hides one version and adds another. So what a transaction did to a
/// table is the versions that only it sees, and those that only a witness from before the change sees.

#include "app/sources/postgres/schema.h"
#include "app/sources/postgres/witness.h"

namespace belay::postgres {

/// A version's ctid, which names it within one heap for as long as the snapshot lasts.
using Place = std::string;
using Places = std::set<Place>;

/// A table or a partition that was written.
struct Heap
{
    Oid oid = 0;
    const Table* table = nullptr;
    QString ownSql;          ///< Its own name; empty for a partition that the role can read only through its table.
    bool isFiltered = false; ///< By row-level security.
    // The server's counts. They are upper bounds: a row may be written twice, or in a block that rolled back.
    qint64 mostAdded = 0;
    qint64 mostRemoved = 0;
};

/// Each row maps column names to cells.
struct Versions
{
    std::map<Place, Json> added;
    std::map<Place, Json> removed;
};

/// Where the writer now has the row that was at each place, for the rows that it has updated. PostgreSQL tells this
/// only to a role that may read the heap itself.
std::map<Place, Place> followRows(Connection& writer, Oid heap, const Places& places);

class VersionFinder
{
public:
    /// Before the first change.
    VersionFinder(Connection& writer, qint64 maxRows);

    /// After the last. `hints` are places to look at first, which spare a scan if they account for the counts.
    Versions find(const Heap& heap, const Places& hints);
    /// Where the rows were, since removed, that referred by `key` to those which `parent` had at these places.
    Places removedChildren(const Heap& heap, const ForeignKey& key, const Heap& parent, const Places& places);
    void finish() { m_witness.dismiss(); }

private:
    enum class Time { Before, Now };

    Places findAdded(const Heap& heap, const Places& hints);
    Places findRemoved(const Heap& heap, const Places& hints, const std::map<Place, Json>& added);
    Places onlyAt(Time time, const Heap& heap, const QString& condition);
    std::map<Place, Json> rowsAt(Time time, const Heap& heap, const Places& places);
    qint64 countAt(Time time, const Heap& heap);
    QStringList ask(Time time, const QString& query);

    Connection& m_writer;
    Witness m_witness;
    qint64 m_maxRows;
    qsizetype m_bytes = 0;
};

} // namespace belay::postgres
