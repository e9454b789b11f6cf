#include "app/engine/loop/rule_trial.h"

#include "app/engine/rules/verdicts.h"

namespace belay {
namespace {

constexpr int maxTrialDays = 3'650;
// No commit is made while a page is read.
constexpr int cardsPerTrialPage = 100;

bool isStricter(const Rule& rule, const Rule& than)
{
    return std::pair(rule.decision, approvalsAskedBy(rule)) > std::pair(than.decision, approvalsAskedBy(than));
}

} // namespace

Result<RuleTrials> tryRule(History& history, const Present& present, const TryRule& query)
{
    if (query.days < 1 || query.days > maxTrialDays)
        return Error{ErrorCode::Invalid, QString("\"days\" must be from 1 to %1.").arg(maxTrialDays)};
    if (const Result<> valid = checkRule(query.rule); !valid)
        return valid.error();
    const Result<Rule> tried = present.configuration.fitted(query.rule);
    if (!tried)
        return tried.error();
    const Result<Page<Action>> cards = history.page(ListActions{.after = query.after, .limit = cardsPerTrialPage}, {});
    if (!cards)
        return cards.error();

    const rules::Rulebook today = rules::rulebookOf(present.configuration, present.live, present.now);
    RuleTrials trials;
    for (const Action& card : cards->items) {
        if (card.createdAt < present.now - std::chrono::days(query.days))
            return trials;
        const Result<ActionRecord> record = history.action(card.id);
        if (!record)
            return record.error();
        ++trials.examined;
        if (rules::rulesFor({present.configuration, {&*tried}, card.createdAt}, *record).empty())
            continue;
        const std::vector<const Rule*> others = tried->decision == Verdict::Allow
            ? rules::rulesAgainstAllowing(today, *record)
            : rules::rulesFor(today, *record);
        const auto stricter = std::ranges::find_if(others, [&](const Rule* rule) { return isStricter(*rule, *tried); });
        trials.items.push_back({card, stricter == others.end() ? QString() : (*stricter)->name});
    }
    trials.next = cards->next;
    return trials;
}

} // namespace belay
