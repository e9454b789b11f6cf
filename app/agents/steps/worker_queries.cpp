#include "app/agents/steps/worker_queries.h"

#include "app/agents/steps/settings_trial.h"
#include "app/engine/rules/guests.h"
#include "app/tools/catalog/browsing.h"
#include "app/tools/catalog/client_tools.h"
#include "app/tools/catalog/serving.h"
#include "app/tools/sheets/import_plan.h"
#include "app/tools/workspace/settings.h"

namespace belay {
namespace {

void workOn(ToolRunner& tools, const Actor& /*actor*/, const ListTools& query, const Callback<Page<ToolSpec>>& done)
{
    tools.offer(nameOf(GuestKind::Mcp), rules::toolsForMcpClients(), [query, done](QList<ToolSpec> offered) {
        const QList<ToolSpec> all = asOfferedToMcpClients(std::move(offered));
        qint64 index = query.after.value_or(0);
        if (index < 0 || index > std::ssize(all))
            return done(Error{ErrorCode::Invalid, "That cursor is past the end of the list."});
        Page<ToolSpec> page;
        for (qsizetype bytes = 0; index < std::ssize(all) && bytes < mebibyte; ++index) {
            page.items.push_back(all[index]);
            bytes += toBytes(encode(page.items.back())).size();
        }
        if (index < std::ssize(all))
            page.next = index;
        done(std::move(page));
    });
}

void workOn(ToolRunner& tools, const Actor& actor, const ListToolServers& /*query*/,
            const Callback<Page<ToolServerInfo>>& done)
{
    tools.describeServers(
        [seesLogs = allows(actor.role, Permission::Operate), done](std::vector<ToolServerInfo> servers) {
            for (ToolServerInfo& server : servers) {
                if (!seesLogs)
                    server.log.clear();
            }
            done(Page<ToolServerInfo>{std::move(servers)});
        });
}

template<class Q>
requires std::same_as<Q, DescribeSource> || std::same_as<Q, QuerySource>
void workOn(ToolRunner& tools, const Actor& actor, const Q& query, const Callback<Json>& done)
{
    tools.sources().run<Json>(
        {askerFor(actor), Use::Read, query.source}, [query](const Catalog& catalog) { return serve(catalog, query); },
        done);
}

void workOn(ToolRunner& tools, const Actor& actor, const OutlineCatalog& query, const Callback<CatalogOutline>& done)
{
    tools.sources().run<CatalogOutline>(
        {askerFor(actor), Use::Survey}, [query](const Catalog& catalog) { return browse(catalog, query); }, done);
}

void workOn(ToolRunner& tools, const Actor& actor, const BrowseObjects& query, const Callback<ObjectPage>& done)
{
    tools.sources().run<ObjectPage>(
        {askerFor(actor), Use::Read, query.source}, [query](const Catalog& catalog) { return browse(catalog, query); },
        done);
}

void workOn(ToolRunner& tools, const Actor& actor, const PlanImport& query, const Callback<ImportPlan>& done)
{
    tools.sources().run<ImportPlan>(
        {askerFor(actor), Use::Read, query.source},
        [query](const Catalog& catalog) { return planImport(catalog, query); }, done);
}

void workOn(ToolRunner& tools, const Actor& actor, const GetSettings& /*query*/, const Callback<Json>& done)
{
    done(visibleSettings(tools.configuration().workspace(), actor));
}

void workOn(ToolRunner& tools, const Actor& actor, const TrySettings& query, const Callback<QString>& done)
{
    tools.sources().run<QString>(
        {askerFor(actor), Use::Read},
        [&live = tools.configuration(), query, actor](const Catalog& /*saved*/) {
            return trySettings(live, query, actor);
        },
        done);
}

void workOn(ToolRunner& tools, const Actor& actor, const ReadWidget& query, const Callback<WidgetData>& done)
{
    tools.read(askerFor(actor), query, done);
}

} // namespace

void answerWithTools(ToolRunner& tools, const Actor& actor, const Query& query, const Callback<Json>& done)
{
    std::visit(
        [&]<class Q>(const Q& asked) {
            if constexpr (WorkerQuery<Q>) {
                workOn(tools, actor, asked, [done](const Result<typename Q::Reply>& reply) {
                    done(reply ? Result<Json>(encode(*reply)) : reply.error());
                });
            }
        },
        query);
}

} // namespace belay
