#include "app/engine/rules/budget.h"

#include "models/base/text.h"

namespace belay::rules {
namespace {

bool countsAsRows(const Action& action)
{
    return traitsOf(action.kind).hasRows && !action.sessionId.isEmpty();
}

qint64 rowsUnderWay(const State& state, const Session& session)
{
    qint64 rows = 0;
    for (const AgentId& agent : agentsOf(session)) {
        for (const OpenCall& open : state.find(agent)->calls) {
            const ActionRecord* record = state.find(open.actionId);
            if (record && countsAsRows(record->action) && record->action.status != ActionStatus::Proposed)
                rows += record->action.changeCount;
        }
    }
    return rows;
}

qint64 countedTokens(const Session& session)
{
    return session.usage.inputTokens + session.usage.outputTokens;
}

} // namespace

Result<> checkBudget(const Budget& budget)
{
    const auto negative = [](const char* key) {
        return Error{ErrorCode::Invalid, QString("The budget's \"%1\" must not be negative.").arg(key)};
    };
    if (budget.tokens.value_or(0) < 0)
        return negative("tokens");
    if (budget.cost.value_or(0) < 0)
        return negative("cost");
    if (budget.modelCalls.value_or(0) < 0)
        return negative("model_calls");
    if (budget.rows.value_or(0) < 0)
        return negative("rows");
    return Done{};
}

Usage priced(Usage usage, const std::optional<Price>& price)
{
    usage.cost.reset();
    if (!price || usage.uncountedCalls > 0)
        return usage;
    const auto charge = [](qint64 tokens, double perMillion) { return static_cast<double>(tokens) * perMillion / 1e6; };
    const qint64 uncached = std::max<qint64>(0, usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens);
    usage.cost = charge(uncached, price->input) + charge(usage.outputTokens, price->output)
        + charge(usage.cacheReadTokens, price->cacheRead.value_or(price->input))
        + charge(usage.cacheWriteTokens, price->cacheWrite.value_or(price->input));
    return usage;
}

QString budgetObjection(const Session& session)
{
    const Budget& budget = session.budget;
    const Usage& usage = session.usage;
    const QString spent = "The session has reached its budget of %1. Raise the budget to go on.";
    // Turns count the calls under way too, so that many subagents cannot overrun this one together.
    if (budget.modelCalls && session.currentTurn >= *budget.modelCalls)
        return spent.arg(counted(*budget.modelCalls, "model call"));
    if (budget.tokens && countedTokens(session) >= *budget.tokens)
        return spent.arg(counted(*budget.tokens, "token"));
    if (budget.cost && usage.cost && *usage.cost >= *budget.cost)
        return spent.arg(QString("%1 in cost").arg(*budget.cost));
    if ((budget.tokens || budget.cost) && usage.uncountedCalls > 0)
        return "A model did not report its tokens, so the budget cannot be kept. Budget by model calls instead to go "
               "on.";
    if (budget.cost && !usage.cost) {
        return "A model has no price, so the budget's cost cannot be kept. Remove that part of the budget to go on, "
               "and add the model under \"prices\" in belay.json for later sessions.";
    }
    return {};
}

QString requestObjection(const Session& session, const Limits& limits)
{
    const QString reached =
        "This request has reached the limit of %1 with all of its agents. Resume to allow as many again.";
    // Whoever gave the session a budget has said how much it may spend, so there the default gives way.
    if (const int calls = limits.requestCalls.value_or(defaultRequestCalls);
        (limits.requestCalls || !session.budget.modelCalls)
        && session.currentTurn - session.turnsBeforeRequest >= calls)
        return reached.arg(counted(calls, "model call"));
    if (const qint64 tokens = limits.requestTokens.value_or(defaultRequestTokens);
        (limits.requestTokens || !session.budget.tokens)
        && countedTokens(session) - session.tokensBeforeRequest >= tokens)
        return reached.arg(counted(tokens, "token"));
    return {};
}

void beginRequest(Session& session)
{
    session.turnsBeforeRequest = session.currentTurn;
    session.tokensBeforeRequest = countedTokens(session);
}

Result<> checkRowBudget(const State& state, const Action& action)
{
    const Session* session = countsAsRows(action) ? state.find(action.sessionId) : nullptr;
    if (!session || !session->budget.rows)
        return Done{};
    const qint64 total = session->changedRows + rowsUnderWay(state, *session) + action.changeCount;
    if (total <= *session->budget.rows)
        return Done{};
    return Error{
        ErrorCode::LimitExceeded,
        QString("Action %1 would take the session %2 to %3, past its budget of %4. Raise the budget, or reject "
                "the action.")
            .arg(action.id.text, session->id.text, counted(total, "row"),
                 counted(*session->budget.rows, "changed row"))};
}

void spendRows(Draft& draft, const Action& action, qint64 rows)
{
    if (countsAsRows(action) && draft.find(action.sessionId))
        draft.edit(action.sessionId).changedRows += rows;
}

} // namespace belay::rules
