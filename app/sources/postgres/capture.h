#pragma once

#include "app/sources/postgres/statement.h"
#include "app/sources/postgres/versions.h"

namespace belay::postgres {

/// The name in a RowChange's key for a row that has no primary key.
constexpr auto placeColumn = "ctid";

/// The net change to one row, which may be none.
struct CapturedRow
{
    const Table* table = nullptr;
    Json key;
    Json before;
    Json after;
    std::set<std::size_t> effects; ///< Those that wrote it themselves, and not through a trigger or a foreign key.
    std::set<QString> setWhenRun;
    std::set<QString> mayHoldHidden;

    /// Whether the row now has a value there that it did not have before.
    [[nodiscard]] bool gained(const QString& column) const;
};

/// Finds every row that a transaction writes from now on, with no more rights than SELECT and with no table lock.
/// The writer's isolation must be REPEATABLE READ or more, and the witness must be in no transaction.
class Capture
{
public:
    Capture(Connection& writer, Connection& witness, const Schema& schema, int maxRows);

    void run(const Statement& effect);
    /// Counts the row that was or is there as written directly, by a statement that did not go through `run`.
    void claim(Oid heap, const Place& place) { m_effectsByPlace[heap][place].insert(0); }

    /// In the order of the effects, with the indirect rows last; then by table and key.
    std::vector<CapturedRow> finish();

    /// After `finish`: the tables, partitions and views whose triggers may have fired.
    [[nodiscard]] const std::set<Oid>& relations() const { return m_relations; }

private:
    using Counts = std::map<Oid, std::pair<qint64, qint64>>;
    using Effects = std::set<std::size_t>;

    void claimTablesBehind(Oid relation, std::size_t effect);
    std::vector<Heap> writtenHeaps();
    void collectRows(const Heap& heap, std::vector<CapturedRow>& rows);

    Connection& m_writer;
    const Schema& m_schema;
    int m_maxRows;
    VersionFinder m_finder;
    Counts m_countsBefore;
    std::size_t m_effects = 0;
    std::map<Oid, std::map<Place, Effects>> m_effectsByPlace;
    std::map<std::pair<Oid, Json>, Effects> m_effectsByKey;
    std::map<Oid, Effects> m_effectsByTable;
    std::map<Oid, std::map<Place, std::size_t>> m_updates; ///< The places that an UPDATE returned, with its effect.
    std::map<const Table*, std::size_t> m_untraced; ///< Where an UPDATE wrote a row whose first version is not known.
    std::set<Oid> m_relations;
};

} // namespace belay::postgres
