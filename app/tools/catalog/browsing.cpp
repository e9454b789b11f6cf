#include "app/tools/catalog/browsing.h"

#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/object_query.h"
#include "app/tools/catalog/tools.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/text.h"

namespace belay {
namespace {

constexpr int objectsPerPage = 200;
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
            outline.sources.push_back(ontology ? SourceOutline{entry.config.name, *ontology}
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
        return pageOfObjects(need(runQuery(source, objects, objectsPerPage)), objects.skip);
    });
}

} // namespace belay
