#include "app/sources/postgres/capture.h"

#include "app/sources/postgres/guard.h"
#include "app/sources/postgres/syntax.h"
#include "app/sources/relational/difference.h"

#include <algorithm>

namespace belay::postgres {
namespace {

// The locks add what the counts miss: a foreign table, and a table that is newer than the snapshot.
constexpr auto writtenQuery = R"(
    WITH locked AS (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND mode = 'RowExclusiveLock'
                    AND locktype = 'relation'),
    counted AS MATERIALIZED (
        SELECT oid, pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid) AS added,
               pg_stat_get_xact_tuples_deleted(oid) + pg_stat_get_xact_tuples_updated(oid) AS removed
        FROM (SELECT oid FROM pg_class WHERE relkind IN ('r', 'm') UNION SELECT relation FROM locked) relations)
    SELECT w.oid, w.added, w.removed, c.relkind, coalesce(pg_partition_root(w.oid)::oid, w.oid), c.relname,
           CASE WHEN has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
                THEN quote_ident(n.nspname) || '.' || quote_ident(c.relname) END,
           row_security_active(c.oid), row_security_active(pg_partition_root(c.oid)), n.nspname ~ '^pg_'
    FROM counted w LEFT JOIN pg_class c ON c.oid = w.oid LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE (w.added + w.removed > 0 OR c.relkind = 'f') AND c.relkind IS DISTINCT FROM 't'
    ORDER BY n.nspname ~ '^pg_' DESC, w.oid)";

constexpr auto pastLimitMark = "past the limit of rows";

/// The effect with a RETURNING list that starts with where each row is and its key. The server sends no row before it
/// has changed them all, so the list also counts them, and fails at the first one too many.
Command withPlacesReturned(const Statement& effect, const Table& target, int maxRows)
{
    const Json& relation = member(effect.body(), "relation");
    const Json& alias = memberAt(relation, {"alias", "aliasname"});
    const QString row = quoted(stringIn(alias.is_null() ? member(relation, "relname") : alias)) + '.';
    QStringList items{row + "tableoid", row + "ctid"};
    for (const QString& column : target.key)
        items << row + quoted(column);
    items << QString("(CASE WHEN set_config('belay.rows', (current_setting('belay.rows')::int + 1)::text, true)::int "
                     "> %1 THEN '%2' END)::int")
                 .arg(QString::number(maxRows), pastLimitMark);

    Command command = effect.command;
    if (const Json& own = member(effect.body(), "returningList"); !own.empty()) {
        const auto start = memberAt(own.front(), {"ResTarget", "location"}).get<qsizetype>();
        command.sql = QString::fromUtf8(command.sql.toUtf8().insert(start, (' ' + items.join(", ") + ", ").toUtf8()));
    } else {
        command.sql += "\nRETURNING " + items.join(", ");
    }
    return command;
}

Json keyOf(const Table& table, const Json& row)
{
    Json key = Json::object();
    for (const QString& column : table.key)
        key[column.toStdString()] = row.at(column.toStdString());
    return key;
}

/// A row that is deleted and inserted again under its key, as when it moves between partitions, has been updated.
void joinReplacements(std::vector<CapturedRow>& rows)
{
    std::map<std::pair<const Table*, Json>, CapturedRow*> deleted;
    for (CapturedRow& row : rows) {
        if (row.after.is_null() && !row.table->key.isEmpty())
            deleted[{row.table, row.key}] = &row;
    }
    for (CapturedRow& row : rows) {
        if (!row.before.is_null() || row.after.is_null())
            continue;
        if (const auto old = deleted.extract({row.table, row.key})) {
            row.before = std::exchange(old.mapped()->before, nullptr);
            row.effects.merge(old.mapped()->effects);
        }
    }
    std::erase_if(rows, [](const CapturedRow& row) { return row.before.is_null() && row.after.is_null(); });
}

bool comesFirst(const CapturedRow& left, const CapturedRow& right)
{
    const auto rank = [](const CapturedRow& row) {
        const std::size_t effect = row.effects.empty() ? SIZE_MAX : *row.effects.begin();
        // With the shorter first, ctids of one page come in the order of their numbers.
        const qsizetype length = stringIn(member(row.key, placeColumn)).size();
        return std::tuple(effect, row.table->name, length);
    };
    return rank(left) != rank(right) ? rank(left) < rank(right) : left.key < right.key;
}

} // namespace

bool CapturedRow::gained(const QString& column) const
{
    const QByteArray name = column.toUtf8();
    const Json& cell = member(after, name.constData());
    return !cell.is_null() && !identical(cell, member(before, name.constData()));
}

Capture::Capture(Connection& writer, Connection& witness, const Schema& schema, int maxRows)
    : m_writer(writer), m_schema(schema), m_maxRows(maxRows), m_finder(writer, witness, maxRows)
{
    if (writer.value("SELECT current_setting('track_counts')::boolean") == false) {
        fail(
            ErrorCode::Configuration,
            "The server's track_counts setting is off, so no change can be captured. Turn it on, as it is by default.");
    }
    // The counts may still include the session's earlier transactions, and do include the receipt.
    for (const Json& row : writer.rows(writtenQuery))
        m_countsBefore[row[0].get<Oid>()] = {row[1].get<qint64>(), row[2].get<qint64>()};
}

void Capture::run(const Statement& effect)
{
    const Table& target = targetOf(effect, m_schema);
    const std::size_t number = m_effects++;
    m_relations.insert(target.oid);
    // A view or a rule cannot say which rows it wrote, so those of the tables behind it count as its own.
    if (target.hasRules) {
        claimTablesBehind(target.oid, number);
        m_writer.stream(effect.command, [](const Json& /*row*/, qsizetype /*bytes*/) { return true; });
        return;
    }
    const auto note = [&](const Json& row, qsizetype /*bytes*/) {
        m_effectsByPlace[row[0].get<Oid>()][row[1].get<Place>()].insert(number);
        if (effect.operation() == RowOperation::Update)
            m_updates[row[0].get<Oid>()][row[1].get<Place>()] = number;
        Json key = Json::object();
        for (qsizetype part = 0; part < target.key.size(); ++part)
            key[target.key[part].toStdString()] = row[2 + part];
        if (!key.empty())
            m_effectsByKey[{target.oid, key}].insert(number);
        return true;
    };
    m_writer.run("SET LOCAL belay.rows = 0");
    try {
        m_writer.stream(withPlacesReturned(effect, target, m_maxRows), note);
    } catch (const Failure& failure) {
        if (failure.status == stateOf("22P02") && m_writer.lastErrorHolds(pastLimitMark))
            refuseRowCount(m_maxRows);
        throw;
    }
}

void Capture::claimTablesBehind(Oid relation, std::size_t effect)
{
    const auto view = m_schema.views.find(relation);
    if (!m_effectsByTable[relation].insert(effect).second || view == m_schema.views.end())
        return;
    for (const auto& [input, column] : view->second.columns)
        claimTablesBehind(input, effect);
}

std::vector<CapturedRow> Capture::finish()
{
    // Deferred constraints and triggers would otherwise wait for the commit, which a preview never reaches.
    m_writer.run("SET CONSTRAINTS ALL IMMEDIATE");
    std::vector<CapturedRow> rows;
    for (const Heap& heap : writtenHeaps()) {
        m_relations.insert({heap.oid, heap.table->oid});
        collectRows(heap, rows);
    }
    joinReplacements(rows);
    // The first version of a row that moved to another partition is among these, and an undo must not lose it.
    for (CapturedRow& row : rows) {
        if (row.after.is_null() && row.effects.empty() && m_untraced.contains(row.table))
            row.effects.insert(m_untraced.at(row.table));
    }
    if (std::ssize(rows) > m_maxRows)
        refuseRowCount(m_maxRows);
    std::ranges::sort(rows, comesFirst);
    return rows;
}

std::vector<Heap> Capture::writtenHeaps()
{
    std::vector<Heap> heaps;
    for (const Json& row : m_writer.rows(writtenQuery)) {
        const auto [addedBefore, removedBefore] = m_countsBefore[row[0].get<Oid>()];
        const Heap heap{.oid = row[0].get<Oid>(),
                        .table = m_schema.find(row[4].get<Oid>()),
                        .ownSql = stringIn(row[6]),
                        .isFiltered = row[row[6].is_null() ? 8 : 7] == true,
                        .mostAdded = row[1].get<qint64>() - addedBefore,
                        .mostRemoved = row[2].get<qint64>() - removedBefore};
        if (row[3] == "f")
            refuseCapture(stringIn(row[5]), "it is a foreign table");
        if (heap.mostAdded == 0 && heap.mostRemoved == 0)
            continue;
        if (row[3].is_null())
            throw schemaMoved();
        if (row[9] == true)
            refuseCapture(stringIn(row[5]), "it comes from TRUNCATE, DDL, a temporary table or a large object");
        if (!heap.table)
            fail(ErrorCode::Refused, outsideOntology);
        if (heap.ownSql.isEmpty() && (heap.oid == heap.table->oid || !heap.table->rights.contains("SELECT")))
            refuseWithoutGrant({"SELECT"}, *heap.table, m_schema);
        heaps.push_back(heap);
    }
    return heaps;
}

void Capture::collectRows(const Heap& heap, std::vector<CapturedRow>& rows)
{
    const Table& table = *heap.table;
    std::map<Place, Effects>& effectsAt = m_effectsByPlace[heap.oid];
    std::map<Place, std::size_t>& updates = m_updates[heap.oid];
    Places hints;
    for (const auto& [place, effects] : effectsAt)
        hints.insert(place);
    // A trigger or a later effect may have written the row again.
    for (const auto& [from, to] : followRows(m_writer, heap.oid, hints)) {
        effectsAt[to].insert(effectsAt[from].begin(), effectsAt[from].end());
        hints.insert(to);
        if (const auto update = updates.extract(from))
            updates.emplace(to, update.mapped());
    }
    Versions versions = m_finder.find(heap, hints);

    const auto add = [&](const Place& oldPlace, Json before, const Place& newPlace, Json after) {
        CapturedRow row{.table = &table, .key = keyOf(table, before.is_null() ? after : before)};
        if (table.key.isEmpty())
            row.key[placeColumn] = before.is_null() ? newPlace : oldPlace;
        for (const Effects* effects : {&effectsAt[oldPlace], &effectsAt[newPlace],
                                       &m_effectsByKey[{table.oid, row.key}], &m_effectsByTable[table.oid]})
            row.effects.insert(effects->begin(), effects->end());
        row.before = std::move(before);
        row.after = std::move(after);
        rows.push_back(std::move(row));
    };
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
    if (!updates.empty())
        m_untraced.emplace(&table, updates.begin()->second);
}

} // namespace belay::postgres
