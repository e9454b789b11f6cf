#include "app/sources/postgres/capture.h"

#include "app/sources/postgres/row_sql.h"
#include "models/base/sql_text.h"

#include <algorithm>
#include <numeric>

namespace belay::postgres {
namespace {

// A write holds its table's lock until the transaction ends, unless the table is a catalog. The counts may still
// include the server process's earlier transactions, whose tables are not locked yet when a capture starts.
constexpr auto countsQuery = R"(
    SELECT oid, pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid) AS added,
           pg_stat_get_xact_tuples_deleted(oid) + pg_stat_get_xact_tuples_updated(oid) AS removed FROM )";
constexpr auto everyHeap = "pg_class WHERE relkind IN ('r', 'm')";
constexpr auto heapsInUse = R"(
    (SELECT oid FROM pg_class WHERE relkind = 'r' AND oid < 16384 UNION
     SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND mode = 'RowExclusiveLock' AND locktype = 'relation') r)";

constexpr auto writtenQuery = R"(
    WITH counted AS MATERIALIZED (%1)
    SELECT w.oid, w.added, w.removed, c.relkind, coalesce(pg_partition_root(w.oid)::oid, w.oid), c.relname,
           CASE WHEN has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
                THEN quote_ident(n.nspname) || '.' || quote_ident(c.relname) END,
           row_security_active(c.oid), row_security_active(pg_partition_root(c.oid)), n.nspname ~ '^pg_'
    FROM counted w LEFT JOIN pg_class c ON c.oid = w.oid LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE (w.added + w.removed > 0 OR c.relkind = 'f') AND c.relkind IS DISTINCT FROM 't'
    ORDER BY n.nspname ~ '^pg_' DESC, w.oid)";

RowChange changeOf(const Table& table, Json before, Json after, const Place& place)
{
    const bool isNew = before.is_null();
    RowChange change{.table = table.name,
                     .op = isNew           ? RowOperation::Insert
                         : after.is_null() ? RowOperation::Delete
                                           : RowOperation::Update,
                     .key = keyOf(table, isNew ? after : before, place),
                     .before = std::move(before),
                     .after = std::move(after),
                     .columns = table.columnNames(),
                     .hidden = table.hiddenColumns()};
    if (isNew && table.key.isEmpty())
        change.generated << placeColumn;
    return change;
}

/// As far as their foreign keys make no circle.
void putParentsFirst(std::vector<Heap>& heaps)
{
    for (auto next = heaps.begin(); next != heaps.end(); ++next) {
        const auto ready = std::find_if(next, heaps.end(), [&](const Heap& child) {
            return std::none_of(next, heaps.end(), [&child](const Heap& other) {
                return other.table != child.table && other.table->followers.contains(child.table->oid);
            });
        });
        if (ready != heaps.end())
            std::rotate(next, ready, ready + 1);
    }
}

} // namespace

Capture::Capture(Connection& writer, const Schema& schema, int maxRows, std::optional<Counts> counts)
    : m_writer(writer), m_schema(schema), m_maxRows(maxRows), m_finder(writer, maxRows)
{
    if (counts) {
        m_counts = *std::move(counts);
        return;
    }
    // Asking for the transaction's id gives it one, from which age() then counts.
    if (writer.value("SELECT current_setting('track_counts')::boolean, pg_current_xact_id()") == false) {
        fail(
            ErrorCode::Configuration,
            "The server's track_counts setting is off, so no change can be captured. Turn it on, as it is by default.");
    }
    for (const Json& row :
         writer.rows(QString("SELECT * FROM (%1%2 OFFSET 0) c WHERE added + removed > 0").arg(countsQuery, everyHeap)))
        m_counts[row[0].get<Oid>()] = {row[1].get<qint64>(), row[2].get<qint64>()};
}

QStringList Capture::whereabouts(const Table& target, const QString& label)
{
    QStringList items;
    for (const QString& column : QStringList{"tableoid", placeColumn} + target.key)
        items << sqlName(label) + '.' + sqlName(column);
    return items;
}

void Capture::claim(const Table& target, RowOperation operation, const Json& returned)
{
    const Oid heap = returned[0].get<Oid>();
    const Place place = returned[1].get<Place>();
    m_claimsByPlace[heap][place].insert(m_statement);
    if (operation == RowOperation::Update)
        m_updates[heap][place] = m_statement;
    Json key = Json::object();
    for (qsizetype part = 0; part < target.key.size(); ++part)
        key[target.key[part].toStdString()] = returned[2 + part];
    if (!key.empty())
        m_claimsByKey[{target.oid, key}].insert(m_statement);
}

std::vector<CapturedRow> Capture::finish()
{
    std::vector<Found> found;
    m_heaps = writtenHeaps();
    putParentsFirst(m_heaps);
    for (const Heap& heap : m_heaps)
        collectRows(heap, found);
    m_finder.finish();
    qint64 moves = 0;
    for (Found& each : found) {
        // The first version of a row that moved to another partition is among these, and an undo must not lose it.
        const RowChange& change = each.row.change;
        if (change.op == RowOperation::Delete && m_untraced.contains(change.table)) {
            moves += 1;
            if (each.claims.empty())
                each.claims.insert(m_untraced.at(change.table));
        }
    }
    if (std::ssize(found) - moves > m_maxRows)
        refuseRowCount(m_maxRows);
    std::vector<std::tuple<std::size_t, const QString&, std::size_t, const Json&, std::size_t>> ranks;
    ranks.reserve(found.size());
    for (const Found& each : found) {
        const RowChange& change = each.row.change;
        // With the shorter first, ctids of one page come in the order of their numbers.
        ranks.emplace_back(each.claims.empty() ? SIZE_MAX : *each.claims.begin(), change.table,
                           stringIn(member(change.key, placeColumn)).size(), change.key, ranks.size());
    }
    std::vector<std::size_t> order(found.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&ranks](std::size_t left, std::size_t right) { return ranks[left] < ranks[right]; });
    std::vector<CapturedRow> rows;
    rows.reserve(found.size());
    for (const std::size_t index : order) {
        found[index].row.change.indirect = found[index].claims.empty();
        rows.push_back(std::move(found[index].row));
    }
    return rows;
}

std::vector<Heap> Capture::writtenHeaps()
{
    std::vector<Heap> heaps;
    for (const Json& row : m_writer.rows(QString(writtenQuery).arg(countsQuery + QString(heapsInUse)))) {
        const auto [addedBefore, removedBefore] =
            std::exchange(m_counts[row[0].get<Oid>()], {row[1].get<qint64>(), row[2].get<qint64>()});
        const Heap heap{.oid = row[0].get<Oid>(),
                        .table = m_schema.find(row[4].get<Oid>()),
                        .ownSql = stringIn(row[6]),
                        .isFiltered = row[row[6].is_null() ? 8 : 7] == true,
                        .mostAdded = row[1].get<qint64>() - addedBefore,
                        .mostRemoved = row[2].get<qint64>() - removedBefore};
        const QString name = stringIn(row[5]);
        if (row[3] == "f")
            refuseCapture(name, "it is a foreign table");
        if (heap.mostAdded == 0 && heap.mostRemoved == 0)
            continue;
        if (row[9] == true)
            refuseCapture(name, "it comes from TRUNCATE, DDL, a temporary table or a large object");
        if (name == receiptsTable)
            refuseCapture(name, "it is outside the ontology");
        if (!heap.table)
            throw schemaMoved();
        if (heap.ownSql.isEmpty() && (heap.oid == heap.table->oid || !heap.table->rights.contains("SELECT")))
            refuseWithoutGrant({"SELECT"}, *heap.table, m_schema);
        heaps.push_back(heap);
    }
    return heaps;
}

/// Adds the places of the rows that foreign keys have deleted or changed. An index finds these, where it would take
/// scans of the whole table to find them by their transaction.
void Capture::addCascadedPlaces(const Heap& heap, const std::vector<Found>& rows, Places& hints)
{
    const auto isShort = [&] { return std::ssize(hints) < heap.mostRemoved; };
    for (const ForeignKey& key : heap.table->tracedKeys) {
        std::map<Oid, Places> left;
        for (const Found& found : isShort() ? std::span(rows) : std::span<const Found>()) {
            const RowChange& change = found.row.change;
            if (change.table == key.parent && !change.before.is_null()
                && textsOf(change.before, key.to) != textsOf(change.after, key.to))
                left[found.row.oldAddress[0].get<Oid>()].insert(found.row.oldAddress[1].get<Place>());
        }
        for (const auto& [oid, places] : left)
            hints.merge(m_finder.removedChildren(heap, key, *std::ranges::find(m_heaps, oid, &Heap::oid), places));
    }
    // In a tree, each generation leads to the next.
    for (Places parents = isShort() ? hints : Places(); isShort() && !parents.empty();) {
        Places children;
        for (const ForeignKey& key : heap.table->tracedKeys) {
            if (key.parent == heap.table->name)
                children.merge(m_finder.removedChildren(heap, key, heap, parents));
        }
        std::erase_if(children, [&hints](const Place& place) { return !hints.insert(place).second; });
        parents = std::move(children);
    }
}

void Capture::collectRows(const Heap& heap, std::vector<Found>& rows)
{
    const Table& table = *heap.table;
    std::map<Place, Claims>& claimsAt = m_claimsByPlace[heap.oid];
    std::map<Place, std::size_t>& updates = m_updates[heap.oid];
    Places hints;
    for (const auto& [place, claims] : claimsAt)
        hints.insert(place);
    addCascadedPlaces(heap, rows, hints);
    // A trigger or a later statement may have written the row again.
    for (const auto& [from, to] : followRows(m_writer, heap.oid, hints)) {
        claimsAt[to].insert(claimsAt[from].begin(), claimsAt[from].end());
        hints.insert(to);
        if (const auto update = updates.extract(from))
            updates.emplace(to, update.mapped());
    }
    Versions versions = m_finder.find(heap, hints);

    const auto add = [&](const Place& oldPlace, Json before, const Place& newPlace, Json after) {
        Found& found = rows.emplace_back();
        found.row.oldAddress = before.is_null() ? Json() : Json::array({heap.oid, oldPlace});
        found.row.newAddress = after.is_null() ? Json() : Json::array({heap.oid, newPlace});
        found.row.change = changeOf(table, std::move(before), std::move(after), oldPlace.empty() ? newPlace : oldPlace);
        for (const Claims* claims : {&claimsAt[oldPlace], &claimsAt[newPlace],
                                     &m_claimsByKey[{table.oid, found.row.change.key}], &m_claimsByTable[table.oid]})
            found.claims.insert(claims->begin(), claims->end());
    };
    if (rows.empty())
        rows.reserve(std::max(versions.removed.size(), versions.added.size()));
    Places removed;
    for (const auto& [place, row] : versions.removed)
        removed.insert(place);
    std::map<Place, Place> moves = followRows(m_writer, heap.oid, removed);
    for (auto& [place, before] : versions.removed) {
        updates.erase(moves[place]);
        auto successor = versions.added.extract(moves[place]);
        add(place, std::move(before), moves[place], successor ? std::move(successor.mapped()) : Json());
    }
    for (auto& [place, after] : versions.added)
        add({}, nullptr, place, std::move(after));
    if (!updates.empty() && table.kind == Table::Kind::Partitioned)
        m_untraced.emplace(table.name, updates.begin()->second);
}

} // namespace belay::postgres
