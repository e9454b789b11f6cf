#include "app/agents/worker_queries.h"

#include "app/rules/guests.h"
#include "app/tools/browsing.h"
#include "app/tools/serving.h"

namespace belay {
namespace {

void workOn(ToolRunner& tools, const Actor& /*actor*/, const ListTools& query, const Callback<Page<ToolSpec>>& done)
{
    tools.offer(nameOf(GuestKind::Mcp), rules::toolsForMcpClients(), [query, done](const QList<ToolSpec>& all) {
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

void workOn(ToolRunner& tools, const Actor& /*actor*/, const DescribeSource& query, const Callback<Json>& done)
{
    tools.query([query, done](const Toolkit& toolkit) { done(serve(toolkit.catalog, query)); });
}

void workOn(ToolRunner& tools, const Actor& /*actor*/, const QuerySource& query, const Callback<Json>& done)
{
    tools.query([query, done](const Toolkit& toolkit) { done(serve(toolkit.catalog, query)); });
}

template<class Q>
requires std::same_as<Q, OutlineCatalog> || std::same_as<Q, BrowseObjects>
void workOn(ToolRunner& tools, const Actor& /*actor*/, const Q& query, const Callback<typename Q::Reply>& done)
{
    tools.query([query, done](const Toolkit& toolkit) { done(browse(toolkit.catalog, query)); });
}

void workOn(ToolRunner& tools, const Actor& /*actor*/, const ReadWidget& query, const Callback<WidgetData>& done)
{
    tools.read(query, done);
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
