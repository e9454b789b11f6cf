#include "app/engine/answers.h"

#include "app/rules/decide.h"

namespace belay {
namespace {

class Answerer
{
public:
    Answerer(History& history, const Actor& actor, const Present* present)
        : m_history(history), m_actor(actor), m_present(present)
    { }

    Result<WorkspaceInfo> read(const GetWorkspace& /*query*/)
    {
        WorkspaceInfo info = m_present->configuration.describe();
        info.you = m_actor;
        if (!isAgent())
            info.overview = m_present->overview;
        return info;
    }

    Result<Page<AgentInfo>> read(const ListAgents& /*query*/)
    {
        return Page<AgentInfo>{m_present->configuration.agents()};
    }
    Result<AgentInfo> read(const GetAgent& query) { return m_present->configuration.describeAgent(query.agent); }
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

    template<TowerQuery Q>
    Result<typename Q::Reply> read(const Q& /*query*/)
    {
        return Error{ErrorCode::Invalid, "The tower is read through a connection that the host has made."};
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
    const Present* m_present;
};

template<class... Queries>
bool isOneOf(const Query& query)
{
    return (std::holds_alternative<Queries>(query) || ...);
}

} // namespace

bool readsChangingRecords(const Query& query)
{
    return isOneOf<GetWorkspace, GetSession, ListSessions, GetAction, ListActions, ListTokens, ListAgents, GetAgent>(
        query);
}

Result<Json> answer(History& history, const Actor& actor, const Query& query, const Present* present)
{
    return std::visit(
        [&]<class Q>(const Q& asked) -> Result<Json> {
            if (!allows(actor.role, Q::permission))
                return forbidden(actor, Q::name);
            const Result<typename Q::Reply> reply = Answerer(history, actor, present).read(asked);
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
