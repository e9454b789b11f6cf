#include "app/engine/loop/answers.h"

#include "app/engine/loop/call_state.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/decide.h"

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
    Result<Session> read(const GetSession& query)
    {
        const Session* live = m_present->live.find(query.id);
        return live ? *live : m_history.session(query.id);
    }
    Result<AuditReport> read(const VerifyAudit& query) { return m_history.verify(query.head); }
    Result<Page<Action>> read(const ListActions& query)
    {
        Result<Page<Action>> page = m_history.page(query, isAgent() ? m_actor.name : QString());
        if (!page)
            return page;
        for (Action& action : page->items) {
            // Only an open card's choices depend on more than the action itself.
            const ActionRecord* open = m_present->live.find(action.id);
            action.choices = open ? rules::choicesOn(*open) : rules::choicesOn({.action = action});
            action = rules::shownTo(m_actor, std::move(action));
        }
        return page;
    }

    Result<Action> read(const GetAction& query)
    {
        Result<ActionRecord> record = m_history.action(query.id);
        if (!record)
            return record.error();
        if (isAgent() && !isOwnedBy(record->action, m_actor))
            return noSuch(query.id);
        return rules::shownTo(m_actor, rules::withChoices(*record));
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

    Result<CallState> read(const GetCall& query) { return readCall(m_history, m_actor, query); }

    Result<Page<Rule>> read(const ListRules& /*query*/)
    {
        Page<Rule> page{m_present->configuration.rules()};
        for (const Rule* rule : m_present->live.allRules()) {
            if (!rule->expiresAt || m_present->now < *rule->expiresAt)
                page.items.push_back(*rule);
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

Result<> checkMayRead(const Actor& actor, const Query& query)
{
    return std::visit(
        [&actor]<class Q>(const Q& /*asked*/) {
            return allows(actor.role, Q::permission) ? Result<>(Done{}) : forbidden(actor, Q::name);
        },
        query);
}

bool isForWorkers(const Query& query)
{
    return std::visit([]<class Q>(const Q& /*asked*/) { return WorkerQuery<Q>; }, query);
}

bool readsChangingRecords(const Query& query)
{
    return isOneOf<GetWorkspace, GetSession, ListSessions, GetAction, ListActions, ListTokens, ListAgents, GetAgent,
                   GetDashboard, ListDashboards, ListRules>(query);
}

Result<Json> answer(History& history, const Actor& actor, const Query& query, const Present* present)
{
    return std::visit(
        [&]<class Q>(const Q& asked) -> Result<Json> {
            if constexpr (WorkerQuery<Q>) {
                return Error{ErrorCode::Invalid, "Only the engine's workers can answer that."};
            } else {
                const Result<typename Q::Reply> reply = Answerer(history, actor, present).read(asked);
                if (!reply)
                    return reply.error();
                return encode(*reply);
            }
        },
        query);
}

std::optional<Update> ownPartOf(const Update& update, const Actor& agent)
{
    Update own{.toolsChanged = update.toolsChanged};
    std::ranges::copy_if(update.actions, std::back_inserter(own.actions),
                         [&agent](const Action& action) { return isOwnedBy(action, agent); });
    std::ranges::copy_if(update.progress, std::back_inserter(own.progress),
                         [&agent](const CallProgress& progress) { return progress.owner == agent.name; });
    for (const Session& session : update.sessions) {
        if (!session.guest || session.guest->owner != agent.name)
            continue;
        std::ranges::copy_if(update.messages, std::back_inserter(own.messages),
                             [&session](const Message& message) { return message.sessionId == session.id; });
    }
    const bool isEmpty = own.actions.empty() && own.progress.empty() && own.messages.empty() && !own.toolsChanged;
    return isEmpty ? std::nullopt : std::optional(std::move(own));
}

} // namespace belay
