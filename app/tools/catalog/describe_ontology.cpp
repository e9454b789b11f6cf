#include "app/tools/catalog/describe_ontology.h"

#include "app/sources/driver.h"
#include "app/tools/catalog/close_names.h"
#include "app/tools/catalog/type_description.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QDateTime>
#include <QLocale>

#include <algorithm>

namespace belay {
namespace {

using namespace arguments;
using TypeList = std::vector<const ObjectType*>;

/// More would crowd a small model's context. Samples and checks come on top of it.
constexpr qsizetype roomForTypes = 20 * kibibyte;
constexpr qsizetype roomForViews = 3 * kibibyte;
constexpr qsizetype roomForMatches = 8 * kibibyte;
constexpr int percentOfTimeForDetails = 20;
constexpr int noRank = 10;

/// Lower is better: a word in the type's name counts for more than one in a field's, and that for more than a comment.
int rankOfType(const ObjectType& type, const QString& word)
{
    const QString name = plainWords(type.name).remove(' ');
    if (name.contains(word))
        return name == word ? 0 : 1;
    QString prose = type.comment;
    for (const Field& field : type.columns) {
        if (plainWords(field.name).remove(' ').contains(word))
            return 3;
        prose += ' ' + field.comment + ' ' + field.enumLabels.join(' ');
    }
    if (plainWords(prose).contains(word))
        return 4;
    return NameMatcher(word).distanceTo(type.name) ? noRank - 1 : noRank;
}

/// Those that have all of the words, or else any, the best first.
TypeList typesMatching(const TypeList& types, const QString& search)
{
    constexpr qsizetype mostWords = 8;
    const QStringList words = plainWords(search.left(NameMatcher::longestName)).split(' ', Qt::SkipEmptyParts);
    std::multimap<std::pair<int, qsizetype>, const ObjectType*> withAll;
    std::multimap<std::pair<int, qsizetype>, const ObjectType*> withSome;
    for (const ObjectType* type : types) {
        int total = 0;
        qsizetype found = 0;
        for (const QString& word : words.mid(0, mostWords)) {
            const int rank = rankOfType(*type, word);
            total += rank;
            found += rank < noRank ? 1 : 0;
        }
        if (found > 0) {
            const int rank = plainWords(type->name) == words.join(' ') ? -1 : total;
            (found == std::min(words.size(), mostWords) ? withAll : withSome)
                .emplace(std::pair(rank, type->name.size()), type);
        }
    }
    // Words that are each a type's whole name ask for several types.
    const auto isNamed = [&words](const auto& entry) { return words.contains(plainWords(entry.second->name)); };
    if (withAll.empty() || std::ranges::any_of(withSome, isNamed))
        withAll.merge(withSome);
    TypeList matches;
    matches.reserve(withAll.size());
    for (const auto& [rank, type] : withAll)
        matches.push_back(type);
    return matches;
}

TypeList typesAskedFor(const Ontology& ontology, const DescribeOntologyTool& given)
{
    TypeList types;
    for (const Json& name : itemsOf(given.types)) {
        if (!name.is_string())
            refuseValue("type", "the name of a type, or a list of names", given.types);
        if (const ObjectType* type = &typeNamed(ontology, stringIn(name)); std::ranges::count(types, type) == 0)
            types.push_back(type);
    }
    if (types.empty()) {
        for (const ObjectType& type : ontology.types)
            types.push_back(&type);
    }
    return given.search.isEmpty() ? types : typesMatching(types, given.search);
}

/// One source's part of the answer.
class SourceDescription
{
public:
    SourceDescription(Source& source, const Ontology& ontology, const DescribeOntologyTool& given)
        : m_source(source),
          m_links(ontology),
          m_types(typesAskedFor(ontology, given)),
          m_isOverview(given.search.isEmpty() && itemsOf(given.types).empty())
    {
        // A part of an overview would be taken for all of it, so that has every type in full or none.
        const std::size_t fitting = countFitting(given.search.isEmpty() ? roomForTypes : roomForMatches);
        const std::size_t full = m_isOverview && fitting < m_types.size() ? 0 : fitting;
        const qint64 page = positiveNumberIn(given.page, "page").value_or(1);
        if (page == 1)
            describeInFull({m_types.begin(), m_types.begin() + static_cast<std::ptrdiff_t>(full)});
        listByName(full, page);
        if (m_types.empty() && !given.search.isEmpty())
            m_notes << "No type, field or comment has those words. Try others, or leave search out.";
        if (!ontology.about.isEmpty())
            m_result["about"] = shortened(ontology.about, roomForMatches);
        if (!m_notes.isEmpty())
            m_result["note"] = m_notes.join(' ');
    }

    [[nodiscard]] const Json& json() const { return m_result; }

private:
    [[nodiscard]] std::size_t countFitting(qsizetype room) const
    {
        std::size_t count = 0;
        for (const ObjectType* type : m_types) {
            const bool mayBeOutlined = m_isOverview && type->isView;
            room -= type->name.size()
                + (mayBeOutlined ? outlineOfView(*type).size() : toBytes(describeType(*type, m_links)).size());
            if (room < 0 && (count > 0 || m_isOverview))
                break;
            ++count;
        }
        return count;
    }

    void describeInFull(const TypeList& types)
    {
        const std::map<const ObjectType*, TypeDetails> details = detailsOf(types);
        qsizetype viewBytes = 0;
        for (const ObjectType* type : types) {
            Json& described = m_result["types"][type->name.toStdString()];
            described = describeType(*type, m_links, details.at(type));
            if (Json referrers = describeReferrers(*type, m_links); !m_isOverview && !referrers.empty())
                described["referred_by"] = std::move(referrers);
            viewBytes += type->isView ? toBytes(described).size() : 0;
        }
        if (viewBytes <= (m_isOverview ? roomForViews : roomForTypes) || types.size() == 1)
            return;
        for (const ObjectType* type : types) {
            if (!type->isView)
                continue;
            m_result["types"].erase(type->name.toStdString());
            m_result["views"][type->name.toStdString()] = outlineOfView(*type);
        }
        m_notes << "Before you use a view, get its SQL with type.";
    }

    /// The cheapest first, so that a slow table costs the others little.
    std::map<const ObjectType*, TypeDetails> detailsOf(const TypeList& types)
    {
        const std::unique_ptr<BatchReader> reader = m_source.batch(percentOfTimeForDetails, {});
        std::map<const ObjectType*, TypeDetails> details;
        TypeList sampled;
        QStringList unread;
        for (const ObjectType* type : types) {
            const Result<Definition> definition = reader->definitionOf(type->name);
            details[type].definition = definition ? *definition : Definition();
            if (!definition)
                unread << type->name;
        }
        for (const ObjectType* type : types) {
            if (!type->isStored)
                continue;
            QStringList references;
            for (const Link* link : m_links.from(*type))
                references << link->fromFields;
            Result<Sample> sample = sampleOf(*reader, *type, references);
            if (sample) {
                details[type].sample = *std::move(sample);
                sampled.push_back(type);
            } else if (!unread.contains(type->name)) {
                unread << type->name;
            }
        }
        for (const ObjectType* type : sampled)
            details[type].rows = roughRowCount(*reader, *type, details[type].sample);
        if (!unread.isEmpty()) {
            m_notes << QString("The checks, values or count of %1 could not be read just now.")
                           .arg(unread.size() > 5 ? counted(unread.size(), "type") : unread.join(", "));
        }
        return details;
    }

    void listByName(std::size_t first, qint64 wantedPage)
    {
        qint64 page = 1;
        qsizetype bytes = 0;
        for (std::size_t index = first; index < m_types.size(); ++index) {
            const ObjectType& type = *m_types[index];
            Json mention = mentionOf(type);
            const qsizetype size = toBytes(type.name).size() + toBytes(mention).size() + 2;
            bytes += size;
            if (bytes > (m_isOverview ? roomForTypes : roomForMatches)) {
                ++page;
                bytes = size;
            }
            if (page == wantedPage)
                m_result["types"][type.name.toStdString()] = std::move(mention);
        }
        if (first == m_types.size())
            return;
        m_notes << QString("There %1, too many to describe at once. Give type for the fields of those that have none "
                           "here, or narrow with search.")
                       .arg((m_types.size() == 1 ? "is " : "are ") + counted(std::ssize(m_types), "type"));
        if (page > 1 || wantedPage > 1)
            m_notes << QString("This is page %1 of %2.").arg(wantedPage).arg(page);
        if (wantedPage < page)
            m_result["next_page"] = wantedPage + 1;
    }

    Source& m_source;
    const LinkIndex m_links;
    const TypeList m_types;
    const bool m_isOverview;
    Json m_result = {{"types", Json::object()}};
    QStringList m_notes;
};

} // namespace

ToolOutput describeOntology(const Catalog& catalog, const DescribeOntologyTool& given, const QString& asker)
{
    const bool wantsAll = itemsOf(given.types).empty() && given.source.isEmpty() && catalog.sources().size() > 1;
    Json description = {{"today", dayInWords(currentTime())}};
    if (!asker.isEmpty())
        description["asked_by"] = asker;
    qint64 typeCount = 0;
    for (const Catalog::Entry& entry :
         wantsAll ? catalog.sources() : std::vector{*need(catalog.source(given.source))}) {
        Result<Ontology> ontology = entry.source->describe();
        // One source that is down must not hide the others.
        Json source = {{"types", Json::object()}};
        if (!ontology && wantsAll)
            source["error"] = ontology.error().message;
        else
            source = SourceDescription(*entry.source, need(std::move(ontology)), given).json();
        source["name"] = entry.config.name;
        if (const QString& dialect = driverFor(entry.config.url).traits().dialect; !dialect.isEmpty())
            source["dialect"] = dialect;
        typeCount += std::ssize(source["types"]) + std::ssize(member(source, "views"));
        description["sources"].push_back(std::move(source));
    }
    return {toText(description), counted(typeCount, "type")};
}

QString dayInWords(Timestamp time)
{
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count());
    return QLocale::c().toString(local.date(), "dddd yyyy-MM-dd");
}

} // namespace belay
