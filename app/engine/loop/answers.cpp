#include "app/engine/loop/answers.h"

#include "app/engine/loop/call_state.h"
#include "app/engine/loop/rule_trial.h"
#include "app/engine/rules/automations.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/decide.h"

namespace belay {
namespace {

/// What the store alone can tell.
class StoredAnswers
{
public:
    StoredAnswers(History& history, const Actor& actor) : m_history(history), m_actor(actor) { }

    /// The query as this actor may ask it. Other people's records do not exist for whoever sees only their own.
    template<class Q>
    Result<Q> confined(Q query)
    {
        if (allows(m_actor.role, Permission::Read))
            return query;
        if constexpr (requires { query.onlyOf; })
            query.onlyOf = isAgent() ? QString() : personOf(m_actor).name;
        if constexpr (requires { checkIsOwn(query.id); }) {
            if (const Result<> own = checkIsOwn(query.id); !own)
                return own.error();
        }
        return query;
    }

    Result<> checkIsOwn(const ActionId& id)
    {
        const Result<ActionRecord> record = m_history.action(id);
        if (!record)
            return record.error();
        return isOwnedBy(record->action, m_actor) ? Result<>(Done{}) : noSuch(id);
    }

    /// The agent role names a session only in `GetCall`, which checks its guest.
    Result<> checkIsOwn(const SessionId& id)
    {
        if (isAgent())
            return Done{};
        const Result<Session> session = m_history.session(id);
        if (!session)
            return session.error();
        return isOwnedBy(*session, m_actor) ? Result<>(Done{}) : noSuch(id);
    }

    Result<AuditReport> read(const VerifyAudit& query) { return m_history.verify(query.head); }
    Result<Action> read(const GetAction& query)
    {
        Result<ActionRecord> record = m_history.action(query.id);
        if (!record)
            return record.error();
        return rules::shownTo(m_actor, rules::withChoices(*record));
    }

    Result<Page<RowChange>> read(const ListChanges& query)
    {
        const Result<ActionRecord> record = m_history.action(query.id);
        if (!record)
            return record.error();
        if (record->action.rowsRemovedAt)
            return Page<RowChange>();
        Result<Page<RowChange>> page = query.unusual ? m_history.unusualRows(query) : m_history.page(query);
        if (!page)
            return page;
        for (RowChange& change : page->items) {
            if (!seesHiddenColumns(m_actor.role))
                change = withoutHiddenColumns(std::move(change));
            if (query.narrow && change.op == RowOperation::Update) {
                const QStringList changed = changedColumns(change);
                change = withOnlyColumns(std::move(change), changed);
            }
        }
        return page;
    }

    Result<ChangeTally> read(const TallyChanges& query)
    {
        if (seesHiddenColumns(m_actor.role))
            return m_history.page(query);
        RowChanges rows;
        ListChanges next{.id = query.id};
        do {
            Result<Page<RowChange>> page = read(next);
            if (!page)
                return page.error();
            std::ranges::move(page->items, std::back_inserter(rows));
            next.after = page->next;
        } while (next.after);
        std::vector<Pattern> patterns = markPatterns(rows);
        return ChangeTally{{tallyByTable(rows)}, std::move(patterns)};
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
        info.you.person = personOf(m_actor).name;
        if (!isAgent())
            info.overview = m_present.overview;
        return info;
    }

    Result<Page<AgentInfo>> read(const ListAgents& /*query*/)
    {
        Page<AgentInfo> page{m_present.configuration.agents()};
        // A member needs only enough to choose one.
        for (AgentInfo& agent : page.items) {
            if (!allows(m_actor.role, Permission::Read))
                agent.systemMessage = agent.text = QString();
        }
        return page;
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
        if (query.mine)
            std::erase_if(page->items, [](const Action& action) { return !isMine(action); });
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

    Result<Page<Automation>> read(const ListAutomations& query)
    {
        const AutomationPlans& plans = m_present.configuration.automations();
        qint64 index = std::clamp<qint64>(query.after.value_or(0), 0, std::ssize(plans));
        Page<Automation> page;
        qsizetype bytes = 0;
        for (auto plan = std::next(plans.begin(), index); plan != plans.end() && bytes < mebibyte; ++plan, ++index) {
            page.items.push_back(
                rules::describeAutomation(plan->second, m_present.live.automation(plan->first), m_present.now));
            bytes += toBytes(encode(page.items.back())).size();
        }
        if (index < std::ssize(plans))
            page.next = index;
        return page;
    }

    Result<Page<SlackLink>> read(const ListSlackLinks& /*query*/)
    {
        Page<SlackLink> page;
        for (const auto& [person, account] : m_present.live.allSlackAccounts()) {
            if (account.link)
                page.items.push_back(*account.link);
        }
        return page;
    }

    Result<Page<SlackPost>> read(const ListSlackPosts& /*query*/)
    {
        Page<SlackPost> page;
        for (const SlackPost* post : m_present.live.allSlackPosts())
            page.items.push_back(*post);
        return page;
    }

    Result<RuleTrials> read(const TryRule& query) { return tryRule(m_history, m_present, query); }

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
                const Result<Q> allowed = answers.confined(asked);
                if (!allowed)
                    return allowed.error();
                const Result<typename Q::Reply> reply = answers.read(*allowed);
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

} // namespace belay
