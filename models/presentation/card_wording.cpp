#include "models/presentation/card_wording.h"

#include "models/base/enum_names.h"
#include "models/base/text.h"
#include "models/presentation/team_wording.h"
#include "models/protocol/audit_queries.h"

namespace belay {

CardStatus CardWording::status(const Action& action)
{
    using Mood = CardStatus::Mood;
    if (isHeld(action.phase))
        return {"held", tr("Held"), "paused", Mood::Attention};
    if (!action.undoneBy.isEmpty())
        return {"undone", tr("Undone"), "again"};
    const QString key = nameOf(action.status);
    switch (action.status) {
    case ActionStatus::Proposed:
        return {key, tr("Needs approval"), "attention", Mood::Attention};
    case ActionStatus::Approved:
        return {key, tr("Approved"), "working", Mood::Busy};
    case ActionStatus::Executing:
        return {key, tr("Running"), "working", Mood::Busy};
    case ActionStatus::Executed:
        return {key, tr("Executed"), "done", Mood::Good};
    case ActionStatus::Failed:
        return {key, tr("Failed"), "failed", Mood::Bad};
    case ActionStatus::Stale:
        return {key, tr("Stale"), "again", Mood::Attention};
    case ActionStatus::Unknown:
        return {key, tr("Outcome unknown"), "unknown", Mood::Doubt};
    case ActionStatus::Rejected:
        return {key, tr("Rejected"), "refused"};
    case ActionStatus::Expired:
        return {key, tr("Expired"), "clock"};
    case ActionStatus::Withdrawn:
        return {key, tr("Withdrawn"), "stopped"};
    }
    return {};
}

QString CardWording::authors(const QString& proposedBy, const QStringList& editedBy)
{
    return editedBy.isEmpty() ? proposedBy : tr("%1, edited by %2").arg(proposedBy, editedBy.join(tr(" and ")));
}

QString CardWording::people(const QString& requestedBy, const QString& proposedBy, const QStringList& editedBy)
{
    QStringList parts;
    if (!requestedBy.isEmpty() && requestedBy != proposedBy)
        parts << tr("requested by %1").arg(requestedBy);
    parts << (proposedBy.isEmpty() ? tr("proposer unknown") : tr("proposed by %1").arg(proposedBy));
    if (!editedBy.isEmpty())
        parts << tr("edited by %1").arg(editedBy.join(", "));
    return parts.join(" · ");
}

QString CardWording::reasonCaption(const Action& action)
{
    return tr("Reason given by %1, not checked").arg(revealInvisible(action.proposedBy));
}

QString CardWording::summary(const Action& action)
{
    const QString changes = revealInvisible(action.summary);
    if (action.status == ActionStatus::Executed)
        return tr("Written: %1").arg(changes);
    const bool mayRun = isOpen(action.status) || action.status == ActionStatus::Unknown;
    return (mayRun ? tr("Preview: %1") : tr("Not written: %1")).arg(changes);
}

QStringList CardWording::remarks(const Action& action)
{
    QStringList lines;
    for (const QString& remark : action.remarks)
        lines << revealInvisible(remark);
    if (!action.ignored.isEmpty())
        lines << tr("Others' changes to %1 do not make it stale.").arg(revealInvisible(action.ignored.join(", ")));
    if (action.erased)
        lines << tr("Its rows and values have been erased on request.");
    else if (action.rowsRemovedAt)
        lines << tr("Its rows are older than this workspace keeps them.");
    return lines;
}

CardNote CardWording::guarantee(const Action& action)
{
    switch (action.kind) {
    case ActionKind::Rows:
        if (action.guarantee == Guarantee::ExactlyOnce)
            return {tr("Checked again when approved, then applied exactly once."), Severity::Success};
        return {tr("Checked again when approved, then sent at most once. If no answer comes, a person must look."),
                Severity::Attention};
    case ActionKind::Call:
        if (isRuledRead(action))
            return {tr("Run once. It changes nothing.")};
        return {tr("Its effect cannot be previewed. Sent at most once; if no answer comes, a person must look.")};
    case ActionKind::Shell:
        return {tr("Its effect cannot be previewed. Run at most once; if it is cut short, a person must look.")};
    case ActionKind::File:
        return {tr("Written in one step, only if the file is still as it was."), Severity::Success};
    case ActionKind::Delegated:
        return {tr("The coding agent runs this itself. Belay knows only what it asks for and what it reports.")};
    }
    return {};
}

CardNote CardWording::undoOutlook(const Action& action)
{
    const bool stands = action.status == ActionStatus::Executed && action.undoneBy.isEmpty();
    // A card without a source is that of a read.
    if (!(isOpen(action.status) || stands) || action.source.isEmpty())
        return {};
    if (action.reversible)
        return {tr("Can be undone.")};
    if (action.whyIrreversible.isEmpty())
        return {tr("Belay cannot undo it.")};
    return {tr("Cannot be undone. %1").arg(revealInvisible(action.whyIrreversible)), Severity::Attention};
}

QString CardWording::overlap(qint64 rows, const QStringList& others)
{
    const QString shared = (rows == 1 ? tr("%1 row") : tr("%1 rows")).arg(withCommas(rows));
    return tr("It shares %1 with %2. Whichever runs first may make the rest stale.").arg(shared, others.join(", "));
}

QString CardWording::outcome(const Action& action, const QString& decidedAt)
{
    const QString by = action.status == ActionStatus::Rejected ? action.decidedBy() : TeamWording::approvers(action);
    const bool isPreviewed = traitsOf(action.kind).isPreviewed();
    const QString nothing = isPreviewed ? tr("nothing was written") : tr("it did not run");
    switch (action.status) {
    case ActionStatus::Proposed:
        return {};
    case ActionStatus::Approved:
    case ActionStatus::Executing:
        if (action.phase == Phase::HandedOver)
            return tr("Approved by %1. Its agent has not yet reported the outcome.").arg(by);
        return (isHeld(action.phase) ? tr("Approved by %1, but it cannot run now.") : tr("Approved by %1. Running…"))
            .arg(by);
    case ActionStatus::Executed:
        return (action.undoneBy.isEmpty() ? tr("Executed. Approved by %1 at %2.")
                                          : tr("Executed, and since undone. Approved by %1 at %2."))
            .arg(by, decidedAt);
    case ActionStatus::Failed:
        return isPreviewed ? tr("It failed, and nothing was written.") : tr("It failed.");
    case ActionStatus::Stale:
        return tr("The data changed after this preview, so %1.").arg(nothing);
    case ActionStatus::Unknown:
        return tr("It was sent, but whether it ran is unknown. Look at the source, then resolve it.");
    case ActionStatus::Rejected:
        return tr("Rejected by %1 at %2.").arg(by, decidedAt);
    case ActionStatus::Expired:
        return tr("It expired, and %1.").arg(nothing);
    case ActionStatus::Withdrawn:
        return tr("It was withdrawn, and %1.").arg(nothing);
    }
    return {};
}

QString CardWording::news(const Action& action)
{
    const QString& id = action.id.text;
    if (action.status == ActionStatus::Executed)
        return tr("Executed %1: %2.").arg(id, action.summary);
    if (action.status == ActionStatus::Rejected)
        return tr("Rejected %1. Nothing was written.").arg(id);
    if (action.status == ActionStatus::Proposed && !action.approvals.empty())
        return tr("%1 is approved by %2, and has not run. %3.")
            .arg(id, TeamWording::approvers(action), TeamWording::needs(action));
    if (action.phase == Phase::HandedOver)
        return tr("Approved %1. Its agent runs it, and reports the outcome.").arg(id);
    QString state = isHeld(action.phase)         ? tr("%1 is approved, but held.").arg(id)
        : action.status == ActionStatus::Unknown ? tr("%1 may or may not have run.").arg(id)
        : action.status == ActionStatus::Failed  ? tr("%1 failed.").arg(id)
                                                 : tr("%1 is %2.").arg(id, nameOf(action.status));
    const QString note = action.note.trimmed();
    if (note.isEmpty())
        return state;
    return state + ' ' + note + (QStringView(u".!?").contains(note.back()) ? "" : ".");
}

QString CardWording::removals(const AuditReport& report)
{
    if (report.deletedSessions + report.agedActions + report.erasedActions == 0)
        return {};
    return tr("It records what was removed. Sessions deleted: %1. Actions whose rows aged out: %2. Actions erased: %3.")
        .arg(report.deletedSessions)
        .arg(report.agedActions)
        .arg(report.erasedActions);
}

bool putsForward(const Action& action, CardChoice choice)
{
    if (!isOpenTo(action, choice))
        return false;
    // Rows are what an operator is there to see. A read is on a card only because a rule asks, and that rule would win.
    if (choice == CardChoice::AllowSession || choice == CardChoice::AllowAlways)
        return !traitsOf(action.kind).hasRows && !isRuledRead(action);
    return choice != CardChoice::Edit || !action.params.empty();
}

} // namespace belay
