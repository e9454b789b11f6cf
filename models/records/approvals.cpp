#include "models/records/approvals.h"

#include "models/base/enum_names.h"
#include "models/records/action.h"

#include <algorithm>

namespace belay {
namespace {

bool isBarredFrom(const Action& action, const Person& person)
{
    return std::ranges::any_of(
        person.aliases(), [&action](const QString& name) { return action.barred.contains(name, Qt::CaseInsensitive); });
}

/// An approval by a road that a later rule has barred no longer counts, so that its person can give it again.
bool stillCounts(const Action& action, const Approval& approval)
{
    return !needBarring(action, approval.via);
}

bool hasApproved(const Action& action, const Person& person)
{
    return std::ranges::any_of(action.approvals, [&](const Approval& approval) {
        return approval.by.isSameAs(person) && stillCounts(action, approval);
    });
}

bool qualifiesFor(const Action& action, const ApprovalNeed& need, const Person& person)
{
    return !isBarredFrom(action, person) && (need.from.isEmpty() || person.isIn(need.from));
}

/// A rule without a name is known only by its place in belay.json.
QString ruleBehind(const ApprovalNeed& need)
{
    return need.rule.startsWith("rules[") ? QString("a rule") : QString("the rule \"%1\"").arg(need.rule);
}

Error mayNotApprove(const Person& person, const Action& action, const QString& why)
{
    return {ErrorCode::Forbidden, QString("%1 cannot approve %2: %3.").arg(person.name, action.id.text, why)};
}

} // namespace

const ApprovalNeed* needBarring(const Action& action, Road road)
{
    const auto found = std::ranges::find_if(action.needs, [road](const ApprovalNeed& need) {
        return !need.via.empty() && std::ranges::find(need.via, road) == need.via.end();
    });
    return found == action.needs.end() ? nullptr : &*found;
}

int missingFor(const Action& action, const ApprovalNeed& need)
{
    const auto given = std::ranges::count_if(action.approvals, [&](const Approval& approval) {
        return stillCounts(action, approval) && qualifiesFor(action, need, approval.by);
    });
    return std::max(0, need.count - static_cast<int>(given));
}

bool hasItsApprovals(const Action& action)
{
    return std::ranges::any_of(action.approvals, [&](const Approval& given) { return stillCounts(action, given); })
        && std::ranges::all_of(action.needs, [&](const ApprovalNeed& need) { return missingFor(action, need) == 0; });
}

bool wouldCountFor(const Action& action, const ApprovalNeed& need, const Actor& actor)
{
    const Person person = personOf(actor);
    return allows(actor.role, Permission::Operate) && actor.since < action.number && !needBarring(action, actor.via)
        && missingFor(action, need) > 0 && qualifiesFor(action, need, person) && !hasApproved(action, person);
}

Result<> checkMayApprove(const Action& action, const Actor& actor)
{
    const Person person = personOf(actor);
    if (const ApprovalNeed* need = needBarring(action, actor.via)) {
        QStringList roads;
        for (const Road road : need->via)
            roads << roadInWords(road);
        return mayNotApprove(person, action,
                             QString("%1 takes approvals only %2").arg(ruleBehind(*need), roads.join(" or ")));
    }
    const auto open =
        std::ranges::find_if(action.needs, [&](const ApprovalNeed& need) { return missingFor(action, need) > 0; });
    const auto counts = [&](const ApprovalNeed& need) { return wouldCountFor(action, need, actor); };
    if (open == action.needs.end() || std::ranges::any_of(action.needs, counts))
        return Done{};
    if (isBarredFrom(action, person)) {
        return mayNotApprove(
            person, action,
            QString("%1 needs somebody who did not ask for it, steer its agent or edit it").arg(ruleBehind(*open)));
    }
    if (hasApproved(action, person))
        return mayNotApprove(person, action, "they have approved it already, and it needs another person");
    if (actor.since >= action.number)
        return mayNotApprove(person, action, "they got these rights only after the card was made");
    return mayNotApprove(person, action, QString("%1 needs one of %2").arg(ruleBehind(*open), open->from));
}

} // namespace belay
