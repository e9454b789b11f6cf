#include "app/engine/loop/answers.h"

#include "app/engine/loop/call_state.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/decide.h"

namespace belay {
namespace {

/// What the store alone can tell.
class StoredAnswers
{
public:
    StoredAnswers(History& history, const Actor& actor) : m_history(history), m_actor(actor) { }

    Result<AuditReport> read(const VerifyAudit& query) { return m_history.verify(query.head); }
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

    Result<Page<Action>> read(const SearchActions& query)
    {
        Result<Page<Action>> page = m_history.page(query);
        if (!page)
            return page;
        for (Action& action : page->items) {
            Result<Action> shown = read(GetAction{action.id});
            if (!shown)
                return shown.error();
            action = *std::move(shown);
        }
        return page;
    }

    Result<CallState> read(const GetCall& query) { return readCall(m_history, m_actor, query); }

    template<class Q>
    Result<typename Q::Reply> read(const Q& query)
    {
        return m_history.page(query);
    }

protected:
    [[nodiscard]] bool isAgent() const { return m_actor.role == Role::Agent; }

    History& m_history;
    const Actor& m_actor;
};

/// What also takes the live state or the configuration.
class PresentAnswers : public StoredAnswers
{
public:
    PresentAnswers(History& history, const Actor& actor, const Present& present)
        : StoredAnswers(history, actor), m_present(present)
    { }

    using StoredAnswers::read;

    Result<WorkspaceInfo> read(const GetWorkspace& /*query*/)
    {
        WorkspaceInfo info = m_present.configuration.describe();
        info.you = m_actor;
        if (!isAgent())
            info.overview = m_present.overview;
        return info;
    }

    Result<Page<AgentInfo>> read(const ListAgents& /*query*/)
    {
        return Page<AgentInfo>{m_present.configuration.agents()};
    }
    Result<AgentInfo> read(const GetAgent& query) { return m_present.configuration.describeAgent(query.agent); }
    Result<Session> read(const GetSession& query)
    {
        const Session* live = m_present.live.find(query.id);
        return live ? *live : m_history.session(query.id);
    }

    Result<Page<Action>> read(const ListActions& query)
    {
        Result<Page<Action>> page = m_history.page(query, isAgent() ? m_actor.name : QString());
        if (!page)
            return page;
        for (Action& action : page->items) {
            // Only an open card's choices depend on more than the action itself.
            const ActionRecord* open = m_present.live.find(action.id);
            action.choices = open ? rules::choicesOn(*open) : rules::choicesOn({.action = action});
            action = rules::shownTo(m_actor, std::move(action));
        }
        return page;
    }

    Result<Page<Rule>> read(const ListRules& /*query*/)
    {
        Page<Rule> page{m_present.configuration.rules()};
        for (const Rule* rule : m_present.live.allRules()) {
            if (!rule->expiresAt || m_present.now < *rule->expiresAt)
                page.items.push_back(*rule);
        }
        return page;
    }

private:
    const Present& m_present;
};

/// Compiles only if `answers` can read every query that names `answerer`.
template<Answerer answerer, class Answers>
Result<Json> answerAs(Answers answers, const Query& query)
{
    return std::visit(
        [&]<class Q>(const Q& asked) -> Result<Json> {
            if constexpr (Q::answerer == answerer) {
                const Result<typename Q::Reply> reply = answers.read(asked);
                if (!reply)
                    return reply.error();
                return encode(*reply);
            } else {
                return Error{ErrorCode::Invalid, QString("%1 has reached the wrong answerer.").arg(Q::name)};
            }
        },
        query);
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

Answerer answererOf(const Query& query)
{
    return std::visit([]<class Q>(const Q& /*asked*/) { return Q::answerer; }, query);
}

Result<Json> answer(History& history, const Actor& actor, const Query& query)
{
    return answerAs<Answerer::Readers>(StoredAnswers(history, actor), query);
}

Result<Json> answer(History& history, const Actor& actor, const Query& query, const Present& present)
{
    return answerAs<Answerer::Engine>(PresentAnswers(history, actor, present), query);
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
