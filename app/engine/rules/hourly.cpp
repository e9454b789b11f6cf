#include "app/engine/rules/hourly.h"

#include "models/base/codec.h"
#include "models/base/digest.h"

namespace belay::rules {
namespace {

/// By what it covers, so that neither a new name nor a new place in `belay.json` starts its count afresh.
QString keyOfUses(const Rule& rule)
{
    return digestOf(toBytes(
        Json::array({rule.tool, rule.agent, rule.who, rule.arguments, encode(rule.effect), rule.sessionId.text})));
}

bool isOverAnHourOld(const RuleUses& uses, Timestamp now)
{
    return now - uses.last >= std::chrono::hours(1);
}

void forgetIdleRules(Draft& draft)
{
    for (const auto& [key, uses] : draft.records().allRuleUses()) {
        if (!uses->empty() && isOverAnHourOld(uses->back(), draft.now()))
            draft.records().ruleUses[key] = {};
    }
}

} // namespace

std::optional<int> hourlyLimit(const Rule& rule, ActionKind kind)
{
    return rule.maxPerHour || !traitsOf(kind).hasRows ? rule.maxPerHour : std::optional(defaultChangesPerHour);
}

bool useRule(Draft& draft, const Rule& rule, ActionKind kind)
{
    const std::optional<int> limit = hourlyLimit(rule, kind);
    if (!limit)
        return true;
    forgetIdleRules(draft);
    const QString key = keyOfUses(rule);
    const auto all = draft.records().allRuleUses();
    std::vector<RuleUses> recent = all.contains(key) ? *all.at(key) : std::vector<RuleUses>();
    std::erase_if(recent, [&draft](const RuleUses& uses) { return isOverAnHourOld(uses, draft.now()); });
    int used = 0;
    for (const RuleUses& uses : recent)
        used += uses.count;
    if (used >= *limit)
        return false;

    const auto minuteOf = [](Timestamp time) { return std::chrono::floor<std::chrono::minutes>(time); };
    if (recent.empty() || minuteOf(recent.back().last) < minuteOf(draft.now()))
        recent.push_back({draft.now()});
    recent.back().last = std::max(recent.back().last, draft.now());
    ++recent.back().count;
    draft.records().ruleUses[key] = std::move(recent);
    return true;
}

} // namespace belay::rules
