#include "app/engine/rules/choices.h"

#include "app/engine/rules/decide.h"
#include "models/base/enum_names.h"
#include "models/records/action_title.h"
#include "models/records/shell_command.h"

namespace belay::rules {
namespace {

Error conflictOver(const Action& action, const QString& problem)
{
    return {ErrorCode::Conflict, QString("Action %1 %2").arg(action.id.text, problem)};
}

Error alreadyDecided(const Action& action)
{
    QString problem = "is already " + nameOf(action.status);
    if (!action.decidedBy().isEmpty())
        problem += QString(" (decided by %1)").arg(action.decidedBy());
    problem += action.note.isEmpty() ? "." : ": " + action.note;
    if (!action.replacedBy.isEmpty())
        problem += QString(" It was replaced by %1.").arg(action.replacedBy.text);
    return conflictOver(action, problem);
}

Result<> checkUndecided(const Action& action)
{
    if (action.status != ActionStatus::Proposed)
        return alreadyDecided(action);
    return Done{};
}

/// In a rule, a star would stand for any text.
bool fitsInRule(const Json& argument)
{
    constexpr qsizetype longest = 2'000;
    const QString text = stringIn(argument);
    return (argument.is_null() || argument.is_string()) && !text.contains('*') && text.size() <= longest;
}

Result<> checkAllowing(const ActionRecord& record, bool forSession)
{
    if (!record.action.needs.empty()) {
        return Error{ErrorCode::Conflict,
                     QString("The rule \"%1\" says to ask each time, and would win. Approve this call alone.")
                         .arg(record.action.needs.front().rule)};
    }
    if (!record.party)
        return Error{ErrorCode::Invalid, "A card makes rules only for agents, and a person proposed this action."};
    if (!record.action.undoes.isEmpty())
        return Error{ErrorCode::Invalid, "No rule allows an undo. Approve it alone."};
    if (forSession && record.action.sessionId.isEmpty())
        return Error{ErrorCode::Invalid, "This action was not proposed in a session."};
    const Json& params = record.action.params;
    if (runsCommand(record.action) && !(fitsInRule(member(params, "command")) && fitsInRule(member(params, "cwd")))) {
        return Error{ErrorCode::Invalid,
                     "No rule can name exactly this command, since it holds a * or is too long. Approve it alone."};
    }
    return Done{};
}

Result<> checkBreakingGlass(const Action& action)
{
    if (action.needs.empty())
        return conflictOver(action, "needs nobody in particular, so there is no glass to break. Approve it.");
    return Done{};
}

Result<> checkIgnoring(const Action& action)
{
    if (!action.approvals.empty())
        return conflictOver(action, "has been approved as it is, so nobody can loosen it now.");
    if (!action.changedByOthers.isEmpty())
        return Done{};
    return Error{ErrorCode::Invalid,
                 QString("Action %1 has no columns to ignore. Only the replacement of a card that went stale through "
                         "columns which it does not write has them.")
                     .arg(action.id.text)};
}

Result<> checkEditing(const Action& action)
{
    if (traitsOf(action.kind).runsAtItsAgent || isRuledRead(action))
        return Error{ErrorCode::Conflict, "This call cannot be edited. Reject it, and say what to do instead."};
    if (!action.undoes.isEmpty())
        return Error{ErrorCode::Invalid, "An undo has nothing to edit. Approve or reject it."};
    if (action.leftOut > 0) {
        return Error{ErrorCode::Invalid,
                     "Rows were left out of this proposal, and an edit would bring them back. Leave out more of them, "
                     "or reject it."};
    }
    return Done{};
}

Result<> checkExcluding(const ActionRecord& record)
{
    const Action& action = record.action;
    if (!traitsOf(action.kind).hasRows)
        return Error{ErrorCode::Invalid, "Only a change of rows has rows to leave out."};
    if (!record.divisible) {
        return Error{ErrorCode::Invalid,
                     action.undoes.isEmpty()
                         ? "A declared action cannot be cut, since its checks cover the whole. Edit its parameters, "
                           "or reject it."
                         : "This undo cannot be cut: it also puts back what triggers or foreign keys did, and Belay "
                           "cannot tell each row's share of that."};
    }
    qint64 own = action.changeCount;
    for (const TableTally& table : record.tally)
        own -= table.indirect;
    if (own < 2)
        return Error{ErrorCode::Invalid, "It has only one row of its own, so nothing would be left. Reject it."};
    return Done{};
}

/// One that is held only because its agent is paused goes on when that is resumed, and not before.
Result<> checkRetrying(const ActionRecord& record)
{
    if (record.action.phase == Phase::Held && (record.failedAttempts > 0 || record.paused))
        return Done{};
    return alreadyDecided(record.action);
}

Result<> checkCommenting(const Action& action)
{
    if (action.erased)
        return conflictOver(action, "has been erased.");
    if (action.replacedBy.isEmpty())
        return Done{};
    return conflictOver(action,
                        QString("was replaced by %1, where its discussion goes on.").arg(action.replacedBy.text));
}

Result<> checkAsking(const ActionRecord& record)
{
    if (record.agentId.isEmpty() && !record.party)
        return conflictOver(record.action, "was proposed by a person, so there is no agent to ask. Leave a comment.");
    if (record.action.agent.startsWith(automationActor({})))
        return conflictOver(record.action, "is a step of an automation, so there is no agent to ask. Leave a comment.");
    if (traitsOf(record.action.kind).runsAtItsAgent)
        return conflictOver(
            record.action,
            "is a coding agent's call, which hears only a decision. Reject it with your question as the reason.");
    return Done{};
}

Result<> checkResolving(const Action& action)
{
    if (action.status == ActionStatus::Unknown)
        return Done{};
    return conflictOver(action, QString("is %1. Only an unknown outcome can be resolved.").arg(nameOf(action.status)));
}

Result<> checkUndoing(const Action& action)
{
    if (action.status != ActionStatus::Executed)
        return conflictOver(action,
                            QString("is %1. Only an executed action can be undone.").arg(nameOf(action.status)));
    if (!action.undoneBy.isEmpty()) {
        return conflictOver(action,
                            QString("has already been undone by %1. Undo that to redo it.").arg(action.undoneBy.text));
    }
    if (!action.whyIrreversible.isEmpty())
        return conflictOver(action, "cannot be undone. " + action.whyIrreversible);
    if (!action.reversible)
        return conflictOver(action,
                            "cannot be undone: Belay has no record of what it wrote, or no way to write it back.");
    return Done{};
}

Result<> checkErasing(const Action& action)
{
    if (action.erased)
        return conflictOver(action, "has already been erased.");
    if (action.status == ActionStatus::Unknown)
        return conflictOver(action, "has an unknown outcome. Resolve it before you erase it.");
    if (isOpen(action.status))
        return conflictOver(action, QString("is %1. Erase it once it has ended.").arg(nameOf(action.status)));
    return Done{};
}

} // namespace

Result<> checkChoice(const ActionRecord& record, CardChoice choice)
{
    const Action& action = record.action;
    const bool isProposed = action.status == ActionStatus::Proposed;
    const bool canBeCalledOff =
        action.status == ActionStatus::Approved && (isHeld(action.phase) || awaitsToken(action.phase));
    switch (choice) {
    case CardChoice::Approve:
        break;
    case CardChoice::BreakGlass:
        if (isProposed)
            return checkBreakingGlass(action);
        break;
    case CardChoice::AllowSession:
    case CardChoice::AllowAlways:
        if (isProposed)
            return checkAllowing(record, choice == CardChoice::AllowSession);
        break;
    case CardChoice::IgnoreCard:
    case CardChoice::IgnoreAlways:
        if (isProposed)
            return checkIgnoring(action);
        break;
    case CardChoice::Reject:
        if (canBeCalledOff)
            return Done{};
        break;
    case CardChoice::Edit:
        if (isProposed)
            return checkEditing(action);
        break;
    case CardChoice::Exclude:
        if (isProposed)
            return checkExcluding(record);
        break;
    case CardChoice::Comment:
        return checkCommenting(action);
    case CardChoice::Ask:
        if (isProposed)
            return checkAsking(record);
        break;
    case CardChoice::Retry:
        return checkRetrying(record);
    case CardChoice::Resolve:
        return checkResolving(action);
    case CardChoice::Undo:
        return checkUndoing(action);
    case CardChoice::Erase:
        return checkErasing(action);
    }
    return checkUndecided(action);
}

Result<const ActionRecord*> cardOpenTo(const State& state, const ActionId& id, CardChoice choice, Timestamp now)
{
    const ActionRecord* record = state.find(id);
    if (!record)
        return noSuch(id);
    if (const Result<> open = checkChoice(*record, choice); !open)
        return open.error();
    if (record->action.status == ActionStatus::Proposed && now >= record->action.expiresAt)
        return conflictOver(record->action, "has expired. Propose it again.");
    return record;
}

Permission permissionFor(CardChoice choice)
{
    switch (choice) {
    case CardChoice::Approve:
    case CardChoice::AllowSession:
    case CardChoice::IgnoreCard:
    case CardChoice::Retry:
        return ApproveAction::permission;
    case CardChoice::Reject:
        return RejectAction::permission;
    case CardChoice::Edit:
    case CardChoice::Exclude:
        return EditAction::permission;
    case CardChoice::Resolve:
        return ResolveAction::permission;
    case CardChoice::Undo:
        return UndoAction::permission;
    case CardChoice::Comment:
    case CardChoice::Ask:
        return CommentOnAction::permission;
    case CardChoice::BreakGlass:
    case CardChoice::AllowAlways:
    case CardChoice::IgnoreAlways:
    case CardChoice::Erase:
        break;
    }
    return Permission::Administer;
}

std::vector<CardChoice> choicesOn(const ActionRecord& record)
{
    std::vector<CardChoice> open;
    for (std::size_t index = 0; index < enumNames(CardChoice{}).size(); ++index) {
        if (const auto choice = static_cast<CardChoice>(index); checkChoice(record, choice))
            open.push_back(choice);
    }
    return open;
}

Action withChoices(const ActionRecord& record)
{
    Action action = record.action;
    action.choices = choicesOn(record);
    return action;
}

Action withoutRemarks(Action action)
{
    std::erase_if(action.comments, [](const Comment& comment) { return comment.kind == Comment::Kind::Remark; });
    return action;
}

Action shownTo(const Actor& actor, Action action)
{
    // The store's format 1 kept none, and an erasure leaves none.
    if (action.title.isEmpty())
        action.title = action.computedTitle = cardTitle(action);
    action.may = action.choices;
    std::erase_if(action.may, [&actor](CardChoice choice) { return !allows(actor.role, permissionFor(choice)); });
    if (isMine(action) && !checkMayApprove(action, actor)) {
        for (const CardChoice choice : {CardChoice::Approve, CardChoice::IgnoreCard, CardChoice::IgnoreAlways})
            std::erase(action.may, choice);
    }
    if (actor.role != Role::Agent)
        return action;
    std::erase(action.may, CardChoice::Ask);
    return withoutRemarks(std::move(action));
}

} // namespace belay::rules
