#include "app/server/rest/handlers.h"

#include "app/platform/remote/wire.h"
#include "app/server/auth/tokens.h"
#include "app/server/heist/heist_call.h"
#include "app/server/heist/heist_handlers.h"
#include "app/server/host/monitor.h"
#include "app/server/pages/pages.h"
#include "app/server/rest/open_api.h"
#include "models/client/replies.h"

namespace belay::handlers {
namespace {

constexpr auto prometheusText = "text/plain; version=0.0.4; charset=utf-8";

void replyWithRows(RestCall& call, int status, const Action& action)
{
    actionAsBytes(*call.connection, action, &call, [&call, status](Result<QByteArray> body) {
        if (!body)
            return call.fail(body.error());
        call.exchange.respond({status, "application/json", std::move(body->append('\n'))});
    });
}

void replyWithOutcome(RestCall& call, const Result<Action>& action)
{
    if (!action)
        return call.fail(action.error());
    if (action->status == ActionStatus::Executed || isOpen(action->status))
        return replyWithRows(call, isOpen(action->status) ? 202 : 200, *action);

    QString message =
        QString("%1 was approved, but ended as %2. %3").arg(action->id.text, nameOf(action->status), action->note);
    if (!action->replacedBy.isEmpty())
        message += QString(" The new proposal is %1.").arg(action->replacedBy.text);
    call.reply(409, {{"error", encode(Error{ErrorCode::Conflict, message.trimmed()})}, {"action", encode(*action)}});
}

void replyWithHomePage(RestCall& call, const std::optional<Tower>& tower)
{
    call.connection->query(GetWorkspace{}, &call, [&call, tower](const Result<WorkspaceInfo>& workspace) {
        if (!workspace)
            return call.fail(workspace.error());
        const ListActions waiting{.statuses = {ActionStatus::Proposed}, .order = Order::OldestFirst, .limit = 20};
        call.connection->query(waiting, &call, [&call, workspace, tower](const Result<Page<Action>>& page) {
            if (!page)
                return call.fail(page.error());
            call.exchange.respond(http::htmlResponse(homePage(*workspace, *page, tower)));
        });
    });
}

} // namespace

void replyWithAction(RestCall& call, int status, const Json& action)
{
    const Result<Action> record = decode<Action>(action);
    if (!record)
        return call.fail(record.error());
    replyWithRows(call, status, *record);
}

void health(RestCall& call)
{
    heist::findActive(call, heist::channel, [&call](const Result<std::vector<Session>>& active) {
        const std::optional<qint64> heists = active ? std::optional<qint64>(std::ssize(*active)) : std::nullopt;
        const bool isHealthy = call.host->monitor().canCommit();
        const bool isStandby = member(call.exchange.introduction(), "is_standby") == true;
        call.reply(
            isHealthy ? 200 : 503,
            encode(Health{isHealthy ? "healthy" : "unhealthy", "belay", currentTime(), call.subscribers.count(), heists,
                          wire::productVersion(), isStandby ? "standby" : "leader", call.host->serversAgree()}));
    });
}

Health unhealthyStandby()
{
    return {"unhealthy", "belay", currentTime(), 0, {}, wire::productVersion(), "standby"};
}

void metrics(RestCall& call)
{
    call.connection->query(GetWorkspace{}, &call, [&call](const Result<WorkspaceInfo>& workspace) {
        if (!workspace)
            return call.fail(workspace.error());
        const ListActions oldest{.statuses = {ActionStatus::Proposed}, .order = Order::OldestFirst, .limit = 1};
        call.connection->query(
            oldest, &call, [&call, overview = workspace->overview](const Result<Page<Action>>& page) {
                // The rest matters most when the store cannot be read.
                if (!page && page.error().code == ErrorCode::Internal)
                    return call.fail(page.error());
                const auto since =
                    page && !page->items.empty() ? std::optional(page->items.front().createdAt) : std::nullopt;
                call.exchange.respond({200, prometheusText, call.host->monitor().metrics(overview, since)});
            });
    });
}

void home(RestCall& call)
{
    if (!allows(call.caller.actor.role, GetTower::permission))
        return replyWithHomePage(call, {});
    call.connection->query(GetTower{}, &call, [&call](const Result<Tower>& tower) {
        return tower ? replyWithHomePage(call, *tower) : call.fail(tower.error());
    });
}

void docs(RestCall& call)
{
    call.exchange.respond(http::htmlResponse(docsPage()));
}

void openApi(RestCall& call)
{
    call.reply(200, openApiDocument());
}

void getAction(RestCall& call)
{
    if (const std::optional query = call.read<GetAction>()) {
        call.connection->fetch(*query, [&call](const Result<Json>& action) {
            return action ? replyWithAction(call, 200, *action) : call.fail(action.error());
        });
    }
}

void listActions(RestCall& call)
{
    if (const std::optional query = call.read<ListActions>())
        actionsAsJson(*call.connection, *query, &call, call.replying(200));
}

void listChanges(RestCall& call)
{
    const std::optional changes = call.read<ListChanges>();
    if (!changes)
        return;
    call.connection->query(GetAction{changes->id}, &call,
                           [&call, query = *changes](const Result<Action>& action) mutable {
                               if (!action)
                                   return call.fail(action.error());
                               if (!call.arguments.contains("set"))
                                   query.set = changesOf(*action).set;
                               call.connection->fetch(query, call.replying(200));
                           });
}

void approve(RestCall& call)
{
    const std::optional approval = call.read<ApproveAction>();
    if (!approval)
        return;
    call.submit(*approval, [&call, id = approval->id](const Json& /*approved*/) {
        const auto answer = [&call](const Result<Action>& action) { replyWithOutcome(call, action); };
        awaitOutcome(*call.connection, id, &call, answer);
        QTimer::singleShot(call.outcomeWait, &call,
                           [&call, id, answer] { call.connection->query(GetAction{id}, &call, answer); });
    });
}

void addToken(RestCall& call)
{
    if (member(call.arguments, "role").is_null()) {
        if (member(call.arguments, "automation").is_null())
            return call.fail({ErrorCode::Invalid, "\"role\" is missing."});
        call.arguments["role"] = nameOf(Role::Hook);
    }
    if (const std::optional wanted = call.read<AddToken>()) {
        belay::addToken(*call.connection, call.commandId, *wanted, &call, [&call](const Result<NewToken>& token) {
            return token ? call.reply(201, encode(*token)) : call.fail(token.error());
        });
    }
}

void attach(RestCall& call)
{
    call.subscribers.attach(call.exchange, call.caller);
}

} // namespace belay::handlers
