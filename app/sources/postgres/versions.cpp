#include "app/sources/postgres/versions.h"

#include "app/sources/postgres/row_sql.h"

namespace belay::postgres {
namespace {

/// How far from a table's end new rows are looked for before the whole table is.
constexpr int tailPages = 256;
/// The witness gives all the rows of one answer at once.
constexpr std::size_t rowsAtOnce = 500;

/// What follows SELECT's list, up to a WHERE that more conditions can join.
QString fromHeap(const Heap& heap)
{
    return QString(" FROM %1 t WHERE t.tableoid = %2 AND ")
        .arg(heap.ownSql.isEmpty() ? heap.table->sql() : "ONLY " + heap.ownSql, QString::number(heap.oid));
}

QString atPlaces(const Json& places)
{
    return places.empty() ? "false" : QString("t.ctid = ANY (%1::tid[])").arg(literal(stringIn(arrayOf(places))));
}

/// A block with an exception handler writes under an id of its own, which is later than the transaction's. So may be
/// another program's, but that one's rows are the same to the witness.
QString isOurs(const char* column)
{
    return QString("age(t.%1) BETWEEN -10000000 AND 0").arg(column);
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

VersionFinder::VersionFinder(Connection& writer, qint64 maxRows)
    : m_writer(writer), m_witness(writer), m_maxRows(maxRows)
{ }

Versions VersionFinder::find(const Heap& heap, const Places& hints)
{
    Versions versions;
    versions.added = rowsAt(Time::Now, heap, findAdded(heap, hints));
    versions.removed = rowsAt(Time::Before, heap, findRemoved(heap, hints, versions.added));
    const bool isAccountedFor =
        std::ssize(versions.added) == heap.mostAdded && std::ssize(versions.removed) == heap.mostRemoved;
    if (heap.isFiltered && !isAccountedFor)
        refuseCapture(heap.table->name, "row-level security may keep some of the changed rows from the role");
    return versions;
}

Places VersionFinder::removedChildren(const Heap& heap, const ForeignKey& key, const Heap& parent, const Places& places)
{
    if (places.empty())
        return {};
    return onlyAt(Time::Before, heap,
                  QString("(%1) IN (SELECT %2%3%4)")
                      .arg(columnsOfT(key.from), columnsOfT(key.to), fromHeap(parent), atPlaces(places)));
}

Places VersionFinder::findAdded(const Heap& heap, const Places& hints)
{
    if (heap.mostAdded == 0)
        return {};
    Places added = hints.empty() ? Places() : onlyAt(Time::Now, heap, atPlaces(hints));
    if (std::ssize(added) < heap.mostAdded) {
        const Json tail = m_writer.value(
            "SELECT format('(%s,0)', greatest(pg_relation_size($1::oid) / current_setting('block_size')::int - $2, 0))",
            Json::array({heap.oid, tailPages}));
        added.merge(onlyAt(Time::Now, heap, QString("t.ctid >= '%1' AND %2").arg(stringIn(tail), isOurs("xmin"))));
    }
    if (std::ssize(added) < heap.mostAdded)
        added = onlyAt(Time::Now, heap, isOurs("xmin"));
    return added;
}

Places VersionFinder::findRemoved(const Heap& heap, const Places& hints, const std::map<Place, Json>& added)
{
    if (heap.mostRemoved == 0)
        return {};
    Places removed = hints.empty() ? Places() : onlyAt(Time::Before, heap, atPlaces(hints));
    if (std::ssize(removed) < heap.mostRemoved && !heap.table->key.isEmpty() && !added.empty()) {
        Json keys = Json::array();
        for (const auto& [place, row] : added)
            keys.push_back(textsOf(row, heap.table->key));
        removed.merge(onlyAt(Time::Before, heap, isOneOf(*heap.table, heap.table->key, literal(toText(keys)))));
    }
    if (std::ssize(removed) == heap.mostRemoved)
        return removed;

    const qint64 expected = countAt(Time::Before, heap) - countAt(Time::Now, heap) + std::ssize(added);
    // A version that another transaction had locked too bears the id of a group, which could be any number.
    for (const QString& condition : {isOurs("xmax"), QString("NOT t.xmax = 0")}) {
        if (std::ssize(removed) < expected)
            removed = onlyAt(Time::Before, heap, condition);
    }
    if (std::ssize(removed) != expected)
        refuseCapture(heap.table->name, "the rows that were found do not add up");
    return removed;
}

Places VersionFinder::onlyAt(Time time, const Heap& heap, const QString& condition)
{
    const QString seen = ask(time, "SELECT array_agg(t.ctid)::text AS v" + fromHeap(heap) + condition).value(0);
    if (seen.isEmpty())
        return {};
    const QString unseen = QString("WITH seen (places) AS (SELECT %1::tid[]) SELECT unnest(places) AS v FROM seen "
                                   "EXCEPT SELECT t.ctid %2 t.ctid = ANY ((TABLE seen)::tid[]) LIMIT %3")
                               .arg(literal(seen), fromHeap(heap), QString::number(m_maxRows + 1));
    Places places;
    for (const QString& place : ask(time == Time::Now ? Time::Before : Time::Now, unseen))
        places.insert(place.toStdString());
    if (std::ssize(places) > m_maxRows)
        refuseRowCount(m_maxRows);
    return places;
}

std::map<Place, Json> VersionFinder::rowsAt(Time time, const Heap& heap, const Places& places)
{
    if (places.empty())
        return {};
    const Heading heading = m_writer.stream({"SELECT t.*" + fromHeap(heap) + "false"});
    const QStringList known = heap.table->columnNames();
    if (std::set(heading.names.begin(), heading.names.end()) != std::set(known.begin(), known.end()))
        throw schemaMoved();

    std::map<Place, Json> rows;
    for (auto next = places.begin(); next != places.end();) {
        Json batch = Json::array();
        while (next != places.end() && batch.size() < rowsAtOnce)
            batch.push_back(*next++);
        for (const QString& record :
             ask(time, "SELECT ROW(t.ctid, t.*)::text AS v" + fromHeap(heap) + atPlaces(batch))) {
            const QByteArray bytes = record.toUtf8();
            spend(m_bytes, bytes.size());
            const std::vector<std::optional<QByteArray>> fields = fieldsOf(bytes);
            Json& row = rows[fields.at(0).value().toStdString()] = Json::object();
            for (qsizetype column = 0; column < heading.names.size(); ++column) {
                const std::optional<QByteArray>& text = fields.at(column + 1);
                row[heading.names[column].toStdString()] = text ? cellOf(heading.types[column], *text) : Json();
            }
        }
    }
    return rows;
}

qint64 VersionFinder::countAt(Time time, const Heap& heap)
{
    return ask(time, "SELECT count(*)::text AS v" + fromHeap(heap) + "true").at(0).toLongLong();
}

QStringList VersionFinder::ask(Time time, const QString& query)
{
    return time == Time::Now ? m_writer.texts(query) : m_witness.texts(query);
}

} // namespace belay::postgres
