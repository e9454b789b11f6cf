#include "app/sources/postgres/versions.h"

#include "app/sources/postgres/row_sql.h"

namespace belay::postgres {
namespace {

constexpr auto atPlaces = "t.ctid = ANY ($1::tid[])";
/// How far from a table's end new rows are looked for before the whole table is.
constexpr int tailPages = 256;

/// What follows SELECT's list, up to a WHERE that more conditions can join.
QString fromHeap(const Heap& heap)
{
    return QString(" FROM %1 t WHERE t.tableoid = %2 AND ")
        .arg(heap.ownSql.isEmpty() ? heap.table->sql() : "ONLY " + heap.ownSql, QString::number(heap.oid));
}

Json bound(const Places& places)
{
    return Json::array({arrayOf(places)});
}

qint64 countRows(Connection& seer, const Heap& heap)
{
    return seer.value("SELECT count(*)" + fromHeap(heap) + "true").get<qint64>();
}

} // namespace

std::map<Place, Place> followRows(Connection& writer, Oid heap, const Places& places)
{
    constexpr auto follow = R"(
        SELECT place, currtid2(c.oid::regclass::text, place) FROM pg_class c, unnest($2::tid[]) place
        WHERE c.oid = $1 AND has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(c.relnamespace, 'USAGE'))";
    std::map<Place, Place> moves;
    for (const Json& row : places.empty() ? Json::array() : writer.rows(follow, Json::array({heap, arrayOf(places)}))) {
        if (row[0] != row[1])
            moves.emplace(row[0].get<Place>(), row[1].get<Place>());
    }
    return moves;
}

VersionFinder::VersionFinder(Connection& writer, Connection& witness, qint64 maxRows)
    : m_writer(writer), m_witness(witness), m_maxRows(maxRows)
{
    const Json start = writer.rows("SELECT pg_export_snapshot(), pg_current_xact_id()::xid").at(0);
    witness.begin(
        QString("ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT '%1'").arg(stringIn(start[0])));
    m_firstId = stringIn(start[1]);
}

Versions VersionFinder::find(const Heap& heap, const Places& hints)
{
    Versions versions;
    versions.added = rowsAt(m_writer, heap, findAdded(heap, hints));
    versions.removed = rowsAt(m_witness, heap, findRemoved(heap, hints, versions.added));
    const bool isAccountedFor =
        std::ssize(versions.added) == heap.mostAdded && std::ssize(versions.removed) == heap.mostRemoved;
    if (heap.isFiltered && !isAccountedFor)
        refuseCapture(heap.table->name, "row-level security may keep some of the changed rows from the role");
    return versions;
}

Places VersionFinder::findAdded(const Heap& heap, const Places& hints)
{
    if (heap.mostAdded == 0)
        return {};
    Places added = onlyIn(m_writer, m_witness, heap, atPlaces, bound(hints));
    if (std::ssize(added) < heap.mostAdded) {
        const Json tail = m_writer.value(
            "SELECT format('(%s,0)', greatest(pg_relation_size($1::oid) / current_setting('block_size')::int - $2, 0))",
            Json::array({heap.oid, tailPages}));
        added.merge(onlyIn(m_writer, m_witness, heap, "t.ctid >= $1::tid AND " + isOurs("xmin"), Json::array({tail})));
    }
    if (std::ssize(added) < heap.mostAdded)
        added = onlyIn(m_writer, m_witness, heap, isOurs("xmin"));
    return added;
}

Places VersionFinder::findRemoved(const Heap& heap, const Places& hints, const std::map<Place, Json>& added)
{
    if (heap.mostRemoved == 0)
        return {};
    Places removed = onlyIn(m_witness, m_writer, heap, atPlaces, bound(hints));
    if (std::ssize(removed) < heap.mostRemoved)
        removed.merge(withSameKeys(heap, added));
    if (std::ssize(removed) == heap.mostRemoved)
        return removed;

    const qint64 expected = countRows(m_witness, heap) - countRows(m_writer, heap) + std::ssize(added);
    // A version that another transaction had locked too bears the id of a group, which could be any number.
    for (const QString& condition : {isOurs("xmax"), QString("NOT t.xmax = 0")}) {
        if (std::ssize(removed) < expected)
            removed = onlyIn(m_witness, m_writer, heap, condition);
    }
    if (std::ssize(removed) != expected)
        refuseCapture(heap.table->name, "the rows that were found do not add up");
    return removed;
}

Places VersionFinder::withSameKeys(const Heap& heap, const std::map<Place, Json>& rows)
{
    const QStringList& key = heap.table->key;
    if (key.isEmpty() || rows.empty())
        return {};
    Json keys = Json::array();
    for (const auto& [place, row] : rows)
        keys.push_back(textsOf(row, key));
    return onlyIn(m_witness, m_writer, heap, isOneOf(*heap.table, key), Json::array({toText(keys)}));
}

Places VersionFinder::onlyIn(Connection& seer, Connection& other, const Heap& heap, const QString& condition,
                             const Json& cells) const
{
    const Json seen = seer.value("SELECT array_agg(t.ctid)" + fromHeap(heap) + condition, cells);
    if (seen.is_null())
        return {};
    Places places;
    for (const Json& row :
         other.rows("SELECT unnest($1::tid[]) EXCEPT SELECT t.ctid" + fromHeap(heap) + atPlaces + " LIMIT $2",
                    Json::array({seen, m_maxRows + 1})))
        places.insert(row[0].get<Place>());
    if (std::ssize(places) > m_maxRows)
        refuseRowCount(m_maxRows);
    return places;
}

std::map<Place, Json> VersionFinder::rowsAt(Connection& seer, const Heap& heap, const Places& places)
{
    if (places.empty())
        return {};
    std::vector<Json> found;
    const QStringList columns =
        seer.stream({"SELECT t.ctid, t.*" + fromHeap(heap) + atPlaces, bound(places)}, [&](Json row, qsizetype bytes) {
            spend(m_bytes, bytes);
            found.push_back(std::move(row));
            return true;
        });
    const QStringList known = heap.table->columnNames();
    if (std::set(columns.begin() + 1, columns.end()) != std::set(known.begin(), known.end()))
        throw schemaMoved();

    std::map<Place, Json> rows;
    for (Json& cells : found) {
        Json& row = rows[cells[0].get<Place>()] = Json::object();
        for (qsizetype column = 1; column < columns.size(); ++column)
            row[columns[column].toStdString()] = std::move(cells[column]);
    }
    return rows;
}

/// A block with an exception handler writes under an id of its own, so the writer has a range of them.
QString VersionFinder::isOurs(const char* column)
{
    if (m_idAfterLast.isEmpty())
        m_idAfterLast = stringIn(m_witness.value("SELECT pg_current_xact_id()::xid"));
    return QString("age(t.%1) BETWEEN age('%2'::xid) AND age('%3'::xid)").arg(column, m_idAfterLast, m_firstId);
}

} // namespace belay::postgres
