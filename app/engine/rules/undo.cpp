#include "app/engine/rules/undo.h"

#include "app/engine/rules/choices.h"
#include "app/engine/rules/proposals.h"

namespace belay::rules {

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

Result<const Action*> undoable(const State& state, const ActionId& id)
{
    const ActionRecord* record = state.find(id);
    if (!record)
        return noSuch(id);
    if (const Result<> open = checkChoice(*record, CardChoice::Undo); !open)
        return open.error();
    // Two undos of one delete would each bring back a row that has no key.
    if (const Action* undo = openUndoOf(state, id)) {
        return Error{ErrorCode::Conflict,
                     QString("Action %1 already has an undo, %2, which is %3.")
                         .arg(id.text, undo->id.text, nameOf(undo->status))};
    }
    return &record->action;
}

Result<Subject> handle(Draft& draft, const UndoAction& command, const ReviewedProposal& proposal)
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
    Event& event = draft.log(original, EventType::ActionUndone, Severity::Info,
                             (executed.leftOut > 0 ? "in part, by " : "by ") + executed.id.text);
    event.details["undone_by"] = executed.id.text;
    event.details["approved_by"] = executed.decidedBy();
}

} // namespace belay::rules
