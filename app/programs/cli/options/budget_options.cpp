#include "app/programs/cli/options/budget_options.h"

#include <cmath>

namespace belay {
namespace {

constexpr auto noLimit = "none";

template<class Number>
bool readCountLimit(Invocation& invocation, const QString& option, std::optional<Number>& limit)
{
    std::optional<qint64> given;
    if (invocation.arguments().value(option) == noLimit)
        limit.reset();
    else if (!invocation.readNumber(option, 0, std::numeric_limits<Number>::max(), given))
        return false;
    if (given)
        limit = static_cast<Number>(*given);
    return true;
}

bool readCostLimit(Invocation& invocation, std::optional<double>& limit)
{
    if (!invocation.arguments().has("max-cost"))
        return true;
    const QString text = invocation.arguments().value("max-cost");
    bool isNumber = false;
    const double cost = text.toDouble(&isNumber);
    limit = isNumber && std::isfinite(cost) && cost >= 0 ? std::optional(cost) : std::nullopt;
    if (limit || text == noLimit)
        return true;
    invocation.failUsage("--max-cost must be a number from 0 up, as in 2.50, without a currency sign; or none.");
    return false;
}

} // namespace

std::vector<Option> budgetOptions()
{
    return {{"max-tokens", "N|none", "Pause the session at this many tokens"},
            {"max-cost", "AMOUNT|none", "Pause it at this cost, by the workspace's prices"},
            {"max-calls", "N|none", "Pause it after this many model calls"},
            {"max-rows", "N|none", "Let its approved actions change at most this many rows"}};
}

bool namesABudget(const Arguments& arguments)
{
    return std::ranges::any_of(budgetOptions(),
                               [&arguments](const Option& option) { return arguments.has(option.name); });
}

bool readBudget(Invocation& invocation, Budget& budget)
{
    return readCountLimit(invocation, "max-tokens", budget.tokens) && readCostLimit(invocation, budget.cost)
        && readCountLimit(invocation, "max-calls", budget.modelCalls)
        && readCountLimit(invocation, "max-rows", budget.rows);
}

} // namespace belay
