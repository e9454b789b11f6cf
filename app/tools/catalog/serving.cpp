#include "app/tools/catalog/serving.h"

#include "app/sources/service/service_replies.h"
#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/object_query.h"
#include "models/base/codec.h"

namespace belay {
namespace {

/// One more than any of Belay's own queries keeps, so that the other end can tell a result that was cut.
constexpr int mostServedRows = 10'001;

Source& servedSource(const Catalog& catalog, const QString& name)
{
    if (name.isEmpty() && catalog.sources().size() > 1)
        arguments::refuse("This workspace has several sources. Add sources/NAME/ to its link.");
    return *arguments::need(catalog.source(name))->source;
}

} // namespace

Result<Json> serve(const Catalog& catalog, const DescribeSource& query)
{
    return arguments::caught([&] {
        Json description = encode(arguments::need(servedSource(catalog, query.source).describe()));
        description["version"] = service::contractVersion;
        // A change must go through this workspace's own inbox.
        description["actions"] = Json::array();
        return description;
    });
}

Result<Json> serve(const Catalog& catalog, const QuerySource& query)
{
    using arguments::need;
    return arguments::caught([&] {
        Source& source = servedSource(catalog, query.source);
        Rows rows = need(runQuery(source, need(readObjectQuery(need(source.describe()), query.query)), mostServedRows));
        Json page = {{"columns", rows.columns}, {"rows", std::move(rows.rows)}, {"cut", rows.cut}, {"next", nullptr}};
        if (!rows.filtered.isEmpty())
            page["filtered"] = rows.filtered;
        return page;
    });
}

} // namespace belay
