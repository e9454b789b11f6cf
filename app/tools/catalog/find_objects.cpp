#include "app/tools/catalog/find_objects.h"

#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/close_names.h"
#include "app/tools/catalog/field_kinds.h"
#include "app/tools/catalog/object_query.h"
#include "app/tools/catalog/row_output.h"
#include "models/base/cell.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"
#include "models/records/filtered_rows.h"

#include <algorithm>
#include <set>

namespace belay {
namespace {

using namespace arguments;

constexpr std::size_t mostMatches = 10;
constexpr int percentOfTimeForFinding = 80;
constexpr int rowsAtFirst = 2'000;
constexpr int rowsOfAView = 10'000;
constexpr int allRows = 2'000'000'000;

struct FoundObject
{
    NameDistance distance;
    const ObjectType* type = nullptr;
    Json key; ///< Its cells.
    QString name;

    friend bool operator<(const FoundObject& one, const FoundObject& other)
    {
        if (one.distance != other.distance)
            return one.distance < other.distance;
        return std::tie(one.key, one.name) < std::tie(other.key, other.name);
    }
};

/// A service may name any field in its label.
QStringList visibleLabelOf(const ObjectType& type)
{
    QStringList label = type.label;
    label.removeIf([&type](const QString& name) { return std::ranges::count(type.columns, name, &Field::name) == 0; });
    return label;
}

/// No database that Belay reads has both accents and slips built in, so the names are streamed and compared here.
class NameSearch
{
public:
    NameSearch(Source& source, const QString& text, bool readsAllText)
        : m_reader(source.batch(percentOfTimeForFinding, {})), m_matcher(text), m_readsAllText(readsAllText)
    {
        if (m_matcher.isEmpty())
            refuseValue("text", "a name with a letter or a digit in it", text);
    }

    /// The start of every table comes first, so that one huge table cannot keep the small ones from being searched.
    void run(const std::vector<const ObjectType*>& types)
    {
        const QDeadlineTimer end(m_reader->timeLeft() * 4 / 5);
        std::vector<const ObjectType*> large;
        for (const ObjectType* type : types) {
            if (!scan(*type, type->isStored ? rowsAtFirst : rowsOfAView, end))
                large.push_back(type);
        }
        auto waiting = std::ssize(large);
        for (const ObjectType* type : large) {
            const QDeadlineTimer share(end.remainingTime() / waiting--);
            if (!type->isStored || !scan(*type, allRows, share))
                m_unfinished << type->name;
        }
        if (m_failure && m_rowsRead == 0 && m_unfinished.size() == std::ssize(types))
            throw Error(*m_failure);
    }

    Json result()
    {
        const std::vector<const FoundObject*> matches = ranking();
        Json found = {{"cut", matches.size() > mostMatches}, {"matches", Json::array()}};
        for (std::size_t place = 0; place < std::min(matches.size(), mostMatches); ++place)
            found["matches"].push_back(describeMatch(*matches[place]));
        if (const QString note = noteOn(found); !note.isEmpty())
            found["note"] = note;
        return found;
    }

private:
    /// Each group of fields makes one name.
    [[nodiscard]] std::vector<QStringList> namingFieldsOf(const ObjectType& type) const
    {
        std::vector<QStringList> groups;
        if (const QStringList label = visibleLabelOf(type); !label.isEmpty())
            groups.push_back(label);
        for (const Field& field : type.columns) {
            if (m_readsAllText && holdsText(field) && !type.label.contains(field.name))
                groups.push_back({field.name});
        }
        if (groups.empty())
            refuse(inQuotes(type.name) + " has no field of text. Find what it refers to, or use query_objects.");
        return groups;
    }

    /// False unless it got through every row.
    bool scan(const ObjectType& type, int mostRows, const QDeadlineTimer& until)
    {
        const std::vector<QStringList> groups = namingFieldsOf(type);
        if (until.hasExpired())
            return false;
        ObjectQuery query{.type = type.name, .fields = type.key, .longestText = NameMatcher::longestName};
        for (const QStringList& group : groups)
            query.fields << group;
        query.fields.removeDuplicates();
        for (const Field& field : type.columns) {
            if (holdsText(field) && !type.key.contains(field.name))
                query.shortened << field.name;
        }
        qint64 count = 0;
        Read read = readOf(query, mostRows);
        read.take = [&](const Json& row) {
            consider(type, row, query.fields, groups);
            return ++count % 256 != 0 || !until.hasExpired();
        };
        const Result<Rows> rows = m_reader->read(read);
        m_rowsRead += count;
        if (!rows) {
            m_failure = m_failure.value_or(rows.error());
            return false;
        }
        m_filtered << rows->filtered;
        return !rows->cut && count <= mostRows;
    }

    void consider(const ObjectType& type, const Json& row, const QStringList& fields,
                  const std::vector<QStringList>& groups)
    {
        std::optional<FoundObject> closest;
        for (const QStringList& group : groups) {
            QString name;
            for (const QString& field : group) {
                if (const Json& cell = row.at(fields.indexOf(field)); !cell.is_null())
                    name += name.isEmpty() ? cellText(cell) : ' ' + cellText(cell);
            }
            const std::optional<NameDistance> distance = m_matcher.distanceTo(name);
            if (distance && (!closest || *distance < closest->distance))
                closest = FoundObject{*distance, &type, Json(), name};
        }
        if (!closest)
            return;
        closest->key = Json::array_t(row.begin(), row.begin() + type.key.size());
        std::set<FoundObject>& best = m_best[type.name];
        best.insert(*std::move(closest));
        if (best.size() > mostMatches + 1)
            best.erase(std::prev(best.end()));
    }

    /// Among equals the types take turns, so that a customer is not lost among the orders that repeat its name.
    [[nodiscard]] std::vector<const FoundObject*> ranking() const
    {
        std::multimap<std::pair<NameDistance, int>, const FoundObject*> ranked;
        for (const auto& [type, best] : m_best) {
            int place = 0;
            for (const FoundObject& match : best)
                ranked.emplace(std::pair(match.distance, place++), &match);
        }
        std::vector<const FoundObject*> matches;
        for (const auto& [rank, match] : ranked) {
            if (rank.first.mistakes <= ranked.begin()->first.first.mistakes + 1)
                matches.push_back(match);
        }
        return matches;
    }

    /// With its fields, by which two of one name are told apart.
    Json describeMatch(const FoundObject& match)
    {
        const ObjectType& type = *match.type;
        Json described = {{"type", type.name},
                          {"name", shortened(match.name, NameMatcher::longestName)},
                          {"exact", match.distance == NameDistance()}};
        if (type.key.isEmpty())
            return described;
        described["key"] = type.key.size() == 1 ? match.key.front() : match.key;
        ObjectQuery query = allObjects(type);
        query.limit = 1;
        for (qsizetype part = 0; part < type.key.size(); ++part)
            query.where.push_back({type.key[part], Comparison::Equal, match.key.at(part)});
        if (const Result<Rows> rows = m_reader->read(readOf(query, 1)); rows && !rows->rows.empty())
            described["object"] = objectForModel(query.fields, rows->rows.front(), 2 * kibibyte);
        return described;
    }

    QString noteOn(const Json& found)
    {
        constexpr qsizetype mostNamed = 10;
        QStringList notes;
        if (found["cut"] == true)
            notes << "There are more matches than these.";
        if (found["matches"].empty()) {
            notes << (m_readsAllText
                          ? "Nothing is close to that. Try fewer words."
                          : "No name is close to that. Try fewer words, or give type to search all of its text.");
        }
        if (!m_unfinished.isEmpty()) {
            const qsizetype others = m_unfinished.size() - mostNamed;
            notes << QString("Not every row of %1%2 could be searched, so a match may be missing. %3")
                         .arg(m_unfinished.mid(0, mostNamed).join(", "),
                              others > 0 ? QString(" and %1 more").arg(others) : QString(),
                              m_readsAllText ? "Use query_objects with contains." : "Give type to search one alone.");
        }
        m_filtered.removeDuplicates();
        notes << noteOnFiltered(m_filtered);
        return notes.join(' ').trimmed();
    }

    const std::unique_ptr<BatchReader> m_reader;
    const NameMatcher m_matcher;
    const bool m_readsAllText;
    std::map<QString, std::set<FoundObject>> m_best; ///< By type.
    qint64 m_rowsRead = 0;
    std::optional<Error> m_failure; ///< The first.
    QStringList m_unfinished;
    QStringList m_filtered;
};

} // namespace

Json findObjects(Source& source, const Ontology& ontology, const QString& text, const ObjectType* only)
{
    std::vector<const ObjectType*> types;
    for (const ObjectType& type : ontology.types) {
        if (only ? &type == only : !type.isView && !visibleLabelOf(type).isEmpty())
            types.push_back(&type);
    }
    NameSearch search(source, text, only != nullptr);
    search.run(types);
    return search.result();
}

} // namespace belay
