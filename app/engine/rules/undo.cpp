#include "app/engine/rules/undo.h"

#include "app/engine/rules/proposals.h"

namespace belay::rules {
namespace {

/// Two undos of one delete would each bring back a row that has no key.
const Action* openUndoOf(const State& state, const ActionId& id)
{
    for (const State* layer = &state; layer; layer = layer->below) {
        for (const auto& entry : layer->actions) {
            const Action& action = state.find(entry.first)->action;
            if (action.undoes == id && isOpen(action.status))
                return &action;
        }
    }
    return nullptr;
}

} // namespace

Result<const Action*> undoable(const State& state, const ActionId& id)
{
    const ActionRecord* record = state.find(id);
    if (!record)
        return noSuch(id);
    const Action& action = record->action;
    const auto conflict = [&id](const QString& problem) {
        return Error{ErrorCode::Conflict, QString("Action %1 %2").arg(id.text, problem)};
    };
    if (action.status != ActionStatus::Executed)
        return conflict(QString("is %1. Only an executed action can be undone.").arg(nameOf(action.status)));
    if (!action.undoneBy.isEmpty())
        return conflict(QString("has already been undone by %1. Undo that to redo it.").arg(action.undoneBy.text));
    if (const Action* undo = openUndoOf(state, id))
        return conflict(QString("already has an undo, %1, which is %2.").arg(undo->id.text, nameOf(undo->status)));
    if (!action.whyIrreversible.isEmpty())
        return conflict("cannot be undone. " + action.whyIrreversible);
    if (!action.reversible)
        return conflict("cannot be undone: Belay has no record of what it wrote, or no way to write it back.");
    return &action;
}

Result<Subject> handle(Draft& draft, const UndoAction& command, const Proposal& proposal)
{
    const Result<const Action*> original = undoable(draft.records(), command.id);
    if (!original)
        return original.error();
    const Action origin{
        .reason = command.reason, .proposedBy = draft.actor(), .agent = (*original)->agent, .undoes = command.id};
    return Subject(addProposal(draft, proposal, {.action = origin}, draft.actor()).action.id);
}

void noteUndone(Draft& draft, const Action& executed)
{
    if (executed.undoes.isEmpty() || !draft.find(executed.undoes))
        return;
    Action& original = draft.edit(executed.undoes).action;
    original.undoneBy = executed.id;
    Event& event = draft.log(original, EventType::ActionUndone, Severity::Info, "by " + executed.id.text);
    event.details["undone_by"] = executed.id.text;
    event.details["approved_by"] = executed.decidedBy;
}

} // namespace belay::rules
