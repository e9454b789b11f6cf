#include "app/tools/catalog/get_object.h"

#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/object_query.h"
#include "app/tools/catalog/read_notes.h"
#include "app/tools/catalog/row_output.h"
#include "models/base/name_lookup.h"
#include "models/records/filtered_rows.h"

#include <algorithm>
#include <functional>
#include <map>

namespace belay {
namespace {

using namespace arguments;

constexpr int sampleSize = 5;
constexpr qsizetype roomForNeighbour = 3 * kibibyte;

/// The key's cells, in the order of the type's key fields.
Json keyCells(const ObjectType& type, const Json& given)
{
    if (type.key.isEmpty())
        refuse(inQuotes(type.name) + " has no key. Use query_objects to find its rows.");
    // A single key may well be text that looks like JSON.
    const Json key = type.key.size() > 1 ? unwrapped(given) : given;
    const bool isNamed = key.is_object() && indexOfName(type.key, exactText(key.empty() ? "" : key.begin().key()));

    Json cells = key.is_array() ? key : Json::array({key});
    if (isNamed) {
        std::map<qsizetype, Json> byPosition;
        for (const auto& item : key.items()) {
            const QString name = exactText(item.key());
            const auto position = indexOfName(type.key, name);
            if (!position)
                throw unknownName("key field", name, type.key);
            byPosition[*position] = item.value();
        }
        cells.clear();
        for (const auto& [position, value] : byPosition)
            cells.push_back(value);
    }
    if (key.is_null() || std::ssize(cells) != type.key.size())
        refuseValue("key", "one value for each of " + toText(type.key), given);
    for (qsizetype i = 0; i < type.key.size(); ++i)
        cells[i] = cellFor(fieldNamed(type, type.key[i]), cells[i], "key");
    return cells;
}

ObjectQuery objectsWith(const ObjectType& type, const QStringList& fields, const Json& cells)
{
    ObjectQuery query = allObjects(type);
    for (qsizetype i = 0; i < fields.size(); ++i)
        query.where.push_back({fields[i], cells.at(i).is_null() ? Comparison::IsNull : Comparison::Equal, cells.at(i)});
    return query;
}

/// Follows the links of one object.
class Neighbours
{
public:
    Neighbours(Source& source, const Ontology& ontology, const Rows& object)
        : m_source(source), m_ontology(ontology), m_object(object)
    { }

    Json referredTo(const Link& link)
    {
        return follow(link.to, link, [&] {
            const Rows rows = need(runQuery(m_source, linked(link.to, link.toFields, link.fromFields), 1));
            Json found = {
                {"object",
                 rows.rows.empty() ? Json() : objectForModel(rows.columns, rows.rows.front(), roomForNeighbour)}};
            if (rows.rows.empty() && !rows.filtered.isEmpty())
                found["note"] = noteOnFiltered(rows.filtered);
            return found;
        });
    }

    Json referring(const Link& link)
    {
        return follow(link.from, link, [&] {
            const ObjectQuery query = linked(link.from, link.fromFields, link.toFields);
            const Rows sample = need(runQuery(m_source, query, sampleSize));
            Json found = tableForModel(sample, roomForNeighbour);
            found["count"] = sample.cut ? count(query) : Json(sample.rows.size());
            return found;
        });
    }

private:
    /// A link that cannot be read does not hide the object.
    Json follow(const QString& type, const Link& link, const std::function<Json()>& find)
    {
        Result<Json> found = m_timeout ? *m_timeout : caught(find);
        if (!found && found.error().code == ErrorCode::Timeout)
            m_timeout = found.error();
        Json entry = found ? *std::move(found) : Json{{"error", found.error().message}};
        m_room -= toBytes(entry).size();
        if (m_room < 0 && !entry.contains("error"))
            entry = entry.contains("count") ? Json{{"count", entry["count"]}, {"cut", true}} : Json{{"cut", true}};
        entry["type"] = type;
        entry["via"] = link.fromFields;
        return entry;
    }

    Json count(const ObjectQuery& query)
    {
        const ObjectQuery counting{.type = query.type, .aggregates = {{.name = "count"}}, .where = query.where};
        return need(runQuery(m_source, counting)).rows.at(0).at(0);
    }

    [[nodiscard]] ObjectQuery linked(const QString& type, const QStringList& theirFields,
                                     const QStringList& ourFields) const
    {
        ObjectQuery query = allObjects(typeNamed(m_ontology, type));
        for (qsizetype i = 0; i < std::min(theirFields.size(), ourFields.size()); ++i) {
            const auto ours = indexOfName(m_object.columns, ourFields[i]);
            if (!ours)
                throw unknownName("field", ourFields[i], m_object.columns);
            // Equal never matches NULL, just as a foreign key does not.
            query.where.push_back({theirFields[i], Comparison::Equal, m_object.rows.front().at(*ours)});
        }
        return query;
    }

    Source& m_source;
    const Ontology& m_ontology;
    const Rows& m_object;
    qsizetype m_room = roomForResult / 2;
    std::optional<Error> m_timeout; ///< After one, no link is tried, so that many links cannot multiply the wait.
};

} // namespace

Result<Json> getObject(Source& source, const Ontology& ontology, const ObjectType& type, const Json& key)
{
    return caught([&] {
        const ObjectQuery query = objectsWith(type, type.key, keyCells(type, key));
        const Rows object = need(runQuery(source, query, 1));
        if (object.rows.empty()) {
            throw Error{ErrorCode::NotFound,
                        QString("Nothing in %1 has the key %2. %3 %4")
                            .arg(inQuotes(type.name), shown(key), noteOnComparisons(source, object, comparedIn(query)),
                                 noteOnFiltered(object.filtered))
                            .simplified()};
        }
        if (object.cut)
            refuse(QString("Several objects have the key %1. Use query_objects.").arg(shown(key)));

        Json result = {{"type", type.name},
                       {"object", objectForModel(object.columns, object.rows.front(), roomForResult / 2)},
                       {"refers_to", Json::array()},
                       {"referred_by", Json::array()}};
        Neighbours neighbours(source, ontology, object);
        for (const Link& link : ontology.links) {
            if (link.from == type.name)
                result["refers_to"].push_back(neighbours.referredTo(link));
            if (link.to == type.name)
                result["referred_by"].push_back(neighbours.referring(link));
        }
        return result;
    });
}

} // namespace belay
