#include "app/engine/answers.h"

#include "app/rules/decide.h"

namespace belay {
namespace {

class Answerer
{
public:
    Answerer(History& history, const Actor& actor, const std::function<WorkspaceInfo()>& workspace)
        : m_history(history), m_actor(actor), m_workspace(workspace)
    { }

    Result<WorkspaceInfo> read(const GetWorkspace& /*query*/)
    {
        WorkspaceInfo info = m_workspace();
        info.you = m_actor;
        if (isAgent())
            info.overview = {};
        return info;
    }

    Result<Session> read(const GetSession& query) { return m_history.session(query.id); }
    Result<AuditReport> read(const VerifyAudit& query) { return m_history.verify(query.head); }
    Result<Page<Action>> read(const ListActions& query)
    {
        return m_history.page(query, isAgent() ? m_actor.name : QString());
    }

    Result<Action> read(const GetAction& query)
    {
        Result<ActionRecord> record = m_history.action(query.id);
        if (!record)
            return record.error();
        if (isAgent() && !isOwnedBy(record->action, m_actor))
            return noSuch(query.id);
        return std::move(record->action);
    }

    Result<Page<RowChange>> read(const ListChanges& query)
    {
        if (const Result<Action> action = read(GetAction{query.id}); !action)
            return action.error();
        Result<Page<RowChange>> page = m_history.page(query);
        if (page && isAgent()) {
            for (RowChange& change : page->items)
                change = withoutHiddenColumns(std::move(change));
        }
        return page;
    }

    template<class Q>
    Result<typename Q::Reply> read(const Q& query)
    {
        return m_history.page(query);
    }

private:
    [[nodiscard]] bool isAgent() const { return m_actor.role == Role::Agent; }

    History& m_history;
    const Actor& m_actor;
    const std::function<WorkspaceInfo()>& m_workspace;
};

template<class... Queries>
bool isOneOf(const Query& query)
{
    return (std::holds_alternative<Queries>(query) || ...);
}

} // namespace

bool readsChangingRecords(const Query& query)
{
    return isOneOf<GetWorkspace, GetSession, ListSessions, GetAction, ListActions, ListTokens>(query);
}

Result<Json> answer(History& history, const Actor& actor, const Query& query,
                    const std::function<WorkspaceInfo()>& workspace)
{
    return std::visit(
        [&]<class Q>(const Q& asked) -> Result<Json> {
            if (!allows(actor.role, Q::permission))
                return forbidden(actor, Q::name);
            const Result<typename Q::Reply> reply = Answerer(history, actor, workspace).read(asked);
            if (!reply)
                return reply.error();
            return encode(*reply);
        },
        query);
}

std::optional<Update> ownPartOf(const Update& update, const Actor& agent)
{
    Update own;
    std::ranges::copy_if(update.actions, std::back_inserter(own.actions),
                         [&agent](const Action& action) { return isOwnedBy(action, agent); });
    return own.actions.empty() ? std::nullopt : std::optional(std::move(own));
}

} // namespace belay
