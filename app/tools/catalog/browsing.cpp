#include "app/tools/catalog/browsing.h"

#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/object_query.h"
#include "app/tools/catalog/tools.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/text.h"

#include <set>

namespace belay {
namespace {

constexpr int objectsPerPage = 200;
constexpr int mostExportedRows = 200'000;
constexpr qsizetype longestBrowsedValue = 2'000;
constexpr qsizetype longestBrowsedRow = 200'000;

ObjectQuery pageQuery(const ObjectType& type, const BrowseObjects& wanted)
{
    if (!wanted.match.is_object() || wanted.after.value_or(0) < 0)
        throw Error{ErrorCode::Invalid, R"("match" must be an object, and "after" not negative.)"};
    ObjectQuery query = allObjects(type);
    query.skip = wanted.after.value_or(0);
    query.anywhere = wanted.text;
    for (const auto& [field, cell] : wanted.match.items())
        query.where.push_back({.field = arguments::fieldNamed(type, exactText(field)).name, .value = cell});
    if (!wanted.orderBy.isEmpty())
        query.orderBy.insert(query.orderBy.begin(),
                             {arguments::fieldNamed(type, wanted.orderBy).name, wanted.descending, true});
    return query;
}

void excerptLongValues(Json& row)
{
    const qsizetype longest = std::min(longestBrowsedValue, longestBrowsedRow / std::ssize(row));
    for (Json& cell : row) {
        if ((cell.is_string() ? stringIn(cell).size() : toBytes(cell).size()) > longest)
            cell = {{"excerpt", shortened(cellText(cell), longest)}};
    }
}

ObjectPage pageOfObjects(Rows rows, qint64 skipped)
{
    ObjectPage page{.columns = rows.columns, .filtered = rows.filtered};
    qsizetype bytes = 0;
    for (auto row = rows.rows.begin(); row != rows.rows.end() && bytes < mebibyte; ++row) {
        excerptLongValues(*row);
        bytes += toBytes(*row).size();
        page.rows.push_back(std::move(*row));
    }
    if (rows.cut && page.rows.empty()) {
        throw Error{ErrorCode::LimitExceeded,
                    QString("Row %1 is larger than the limit of 16 MiB. Filter it out, or hide its large column.")
                        .arg(skipped + 1)};
    }
    if (rows.cut || page.rows.size() < rows.rows.size())
        page.next = skipped + std::ssize(page.rows);
    return page;
}

/// A name is only a help, so one that cannot be read is left out.
Json labelsOf(Source& source, const Ontology& ontology, const QString& type, const ObjectPage& page)
{
    Json labels = Json::object();
    for (const Link& link : ontology.links) {
        const auto parent = std::ranges::find(ontology.types, link.to, &ObjectType::name);
        if (link.from != type || link.fromFields.size() != 1 || parent == ontology.types.end()
            || parent->label.isEmpty())
            continue;
        std::set<Json> keys;
        for (const Json& row : page.rows) {
            if (const Json& cell = row.at(page.columns.indexOf(link.fromFields[0]));
                cell.is_string() || cell.is_number())
                keys.insert(cell);
        }
        if (keys.empty())
            continue;
        const Result<Rows> named = runQuery(source,
                                            {.type = link.to,
                                             .fields = link.toFields + parent->label,
                                             .where = {{link.toFields[0], Comparison::In, keys}}});
        for (const Json& row : named ? named->rows : std::vector<Json>()) {
            QStringList words;
            for (std::size_t index = 1; index < row.size(); ++index)
                words << (row[index].is_null() ? QString() : cellText(row[index]));
            labels[link.fromFields[0].toStdString()][cellText(row[0]).toStdString()] =
                shortened(words.join(' ').simplified(), 80);
        }
    }
    return labels;
}

ObjectPage wholeOf(Source& source, const ObjectQuery& query)
{
    Rows all = arguments::need(runQuery(source, query, mostExportedRows));
    if (all.cut)
        throw Error{ErrorCode::LimitExceeded,
                    "An export is limited to 200,000 rows and 16 MiB. Filter the rows first."};
    return {.columns = all.columns, .rows = std::move(all.rows), .filtered = all.filtered};
}

/// A service can neither match text in several fields at once, nor skip rows without sending them.
void checkServiceCanAnswer(const ObjectQuery& query)
{
    constexpr qint64 furthestRow = 10'000;
    if (!query.anywhere.isEmpty())
        throw Error{ErrorCode::Refused, "This source is a service, whose rows can be sorted here but not filtered."};
    if (query.skip >= furthestRow)
        throw Error{ErrorCode::LimitExceeded, "Only the first 10,000 rows of a service can be browsed."};
}

} // namespace

Result<CatalogOutline> browse(const Catalog& catalog, const OutlineCatalog& /*query*/)
{
    using arguments::need;
    return arguments::caught([&catalog] {
        // The forms offer exactly what a model is offered.
        const ToolOutput actions = need(runReadTool(catalog, "list_actions", Json::object()));
        auto outline = need(decode<CatalogOutline>(need(parseJson(actions.text.toUtf8()))));
        for (const Catalog::Entry& entry : catalog.sources()) {
            const Result<Ontology> ontology = entry.source->describe();
            outline.sources.push_back(ontology ? SourceOutline{entry.config.name, *ontology, {}, entry.config.edits}
                                               : SourceOutline{entry.config.name, {}, ontology.error().message});
        }
        return outline;
    });
}

Result<ObjectPage> browse(const Catalog& catalog, const BrowseObjects& query)
{
    using arguments::need;
    return arguments::caught([&] {
        const Catalog::Entry& entry = *need(catalog.source(query.source));
        Source& source = *entry.source;
        const Ontology ontology = need(source.describe());
        const ObjectQuery objects = pageQuery(arguments::typeNamed(ontology, query.type), query);
        if (isService(entry.config.url))
            checkServiceCanAnswer(objects);
        if (query.whole)
            return wholeOf(source, objects);
        ObjectPage page = pageOfObjects(need(runQuery(source, objects, objectsPerPage)), objects.skip);
        page.labels = labelsOf(source, ontology, objects.type, page);
        return page;
    });
}

} // namespace belay
