#include "models/presentation/team_wording.h"

#include "models/base/text.h"

namespace belay {

QString TeamWording::listed(const QStringList& names, const QString& beforeLast)
{
    constexpr qsizetype mostNamed = 6;
    QStringList shown = names.mid(0, names.size() > mostNamed ? mostNamed - 1 : mostNamed);
    if (shown.size() < names.size())
        shown << tr("%1 others").arg(names.size() - shown.size());
    const QString last = shown.isEmpty() ? QString() : shown.takeLast();
    return revealInvisible(shown.isEmpty() ? last : shown.join(", ") + ' ' + beforeLast + ' ' + last);
}

QString TeamWording::howMany(const Action& action, const ApprovalNeed& need)
{
    const int missing = missingFor(action, need);
    const QString number = missing < need.count ? tr("%1 more").arg(missing) : QString::number(missing);
    if (need.from.isEmpty())
        return (missing == 1 ? tr("%1 approval") : tr("%1 approvals")).arg(number);
    const QString from = revealInvisible(need.from);
    const bool isPerson = need.count == 1 && need.people.contains(need.from, Qt::CaseInsensitive);
    return isPerson ? from : tr("%1 of %2").arg(number, from);
}

QString TeamWording::needs(const Action& action)
{
    QStringList parts;
    for (const ApprovalNeed& need : action.needs) {
        const auto asksAsMuch = [&](const ApprovalNeed& other) {
            const bool isNarrower = need.from.isEmpty() && !other.from.isEmpty();
            return isNarrower ? missingFor(action, other) >= missingFor(action, need)
                              : other.from == need.from && other.count > need.count;
        };
        if (missingFor(action, need) > 0 && std::ranges::none_of(action.needs, asksAsMuch))
            parts << howMany(action, need);
    }
    parts.removeDuplicates();
    const bool waits = action.status == ActionStatus::Proposed && !parts.isEmpty();
    return waits ? tr("Needs %1").arg(parts.join(tr(" and "))) : QString();
}

CardNote TeamWording::waitsFor(const Action& action, const ApprovalNeed& need)
{
    // A rule without a name is known only by its place in belay.json.
    const QString demand = need.rule.startsWith("rules[")
        ? tr("Waits for %1.").arg(howMany(action, need))
        : tr("Waits for %1, by the rule \"%2\".").arg(howMany(action, need), revealInvisible(need.rule));
    const qsizetype missing = missingFor(action, need);
    const QString people = listed(need.people, need.people.size() > missing ? tr("or") : tr("and"));
    if (need.people.size() >= missing)
        return {tr("%1 That can be %2.").arg(demand, people), Severity::Attention};
    const QString lack =
        need.people.isEmpty() ? tr("Nobody is eligible") : tr("Too few are eligible, only %1").arg(people);
    return {tr("%1 %2: whoever asked, steered or edited does not count, nor anybody added since. It waits until it "
               "expires, is rejected, or an admin breaks the glass.")
                .arg(demand, lack),
            Severity::Danger};
}

std::vector<CardNote> TeamWording::lines(const Action& action)
{
    if (!action.brokenGlass.isEmpty()) {
        const QString admin = action.approvals.empty() ? action.decidedBy() : action.approvals.back().by.name;
        return {{tr("%1 broke the glass, and approved it past its rules: %2")
                     .arg(revealInvisible(admin), revealInvisible(action.brokenGlass)),
                 Severity::Danger}};
    }
    if (action.status != ActionStatus::Proposed)
        return {};
    std::vector<CardNote> notes;
    if (!action.approvals.empty())
        notes.push_back({tr("Approved so far by %1.").arg(approvers(action)), Severity::Success});
    for (const ApprovalNeed& need : action.needs) {
        if (missingFor(action, need) > 0)
            notes.push_back(waitsFor(action, need));
        QStringList roads;
        for (const Road road : need.via)
            roads << roadInWords(road);
        if (!roads.isEmpty())
            notes.push_back({tr("It can be approved only %1.").arg(listed(roads, tr("or")))});
    }
    return notes;
}

QString TeamWording::approvers(const Action& action)
{
    QStringList names;
    for (const Approval& approval : action.approvals)
        names << approval.by.name;
    names.removeDuplicates();
    return names.isEmpty() ? action.decidedBy() : listed(names, tr("and"));
}

QString TeamWording::toRequester(const Action& action)
{
    const QString title = cardTitle(action);
    const QString note = revealInvisible(action.note.trimmed());
    QString text;
    if (action.status == ActionStatus::Executed && !action.undoneBy.isEmpty())
        text = tr("\"%1\" has been undone.").arg(title);
    else if (action.status == ActionStatus::Executed)
        text = tr("\"%1\" is done. Approved by %2.").arg(title, approvers(action));
    else if (action.status == ActionStatus::Rejected)
        text = tr("\"%1\" was rejected by %2. %3").arg(title, action.decidedBy(), note);
    else if (!action.replacedBy.isEmpty())
        text = tr("\"%1\" was replaced by a new card. %2").arg(title, note);
    else if (!isOpen(action.status))
        text = tr("\"%1\": %2 %3").arg(title, CardWording::outcome(action, {}), note);
    else if (action.status == ActionStatus::Proposed && !action.approvals.empty())
        text = tr("\"%1\" was approved by %2. %3.").arg(title, approvers(action), needs(action));
    return text.trimmed();
}

QString TeamWording::glassBroken(const Event& event)
{
    return tr("%1 broke the glass to approve %2 past its rules: %3")
        .arg(revealInvisible(event.actor), revealInvisible(stringIn(member(event.details, "action"))),
             revealInvisible(stringIn(member(event.details, "reason"))));
}

} // namespace belay
