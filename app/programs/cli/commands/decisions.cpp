#include "app/programs/cli/dialogue/asking.h"
#include "app/programs/cli/dialogue/card_output.h"
#include "app/programs/cli/dialogue/conversation.h"
#include "app/programs/cli/dialogue/review.h"
#include "app/programs/cli/dialogue/several_cards.h"

namespace belay {
namespace {

void finishHeld(Invocation& invocation, const Action& action)
{
    const auto report = [&invocation, action](const Session& session) {
        const bool isPaused = session.status == SessionStatus::Paused;
        invocation.console().note("belay: " + outcomeText(invocation, action, isPaused), Style::Danger);
        finishWithAction(invocation, action, ExitStatus::Failed);
    };
    if (action.sessionId.isEmpty())
        return report({});
    invocation.query(GetSession{action.sessionId}, report);
}

/// The exit status tells of the decision alone, since a script must know whether the change was made.
void finishDecision(Invocation& invocation, const Action& action, bool succeeded)
{
    if (succeeded)
        return finishWithAction(invocation, action);
    if (isOpen(action.status))
        return finishHeld(invocation, action);
    const Error error{ErrorCode::Conflict, outcomeText(invocation, action)};
    invocation.console().note("belay: " + error.message, Style::Danger);
    invocation.finish({{"error", encode(error)}, {"action", encode(action)}}, ExitStatus::Failed);
}

/// Reports a decision and, if no other process would, lets the agent that waited for it go on.
void reportDecision(Invocation& invocation, const Action& action, Cursor transcriptEnd, bool succeeded)
{
    if (succeeded)
        printOutcome(invocation, action);
    const bool agentStillWaits = isOpen(action.status) || !action.replacedBy.isEmpty();
    const auto finish = [&invocation, action, succeeded] {
        offerKeptNotes(invocation, action,
                       [&invocation, action, succeeded] { finishDecision(invocation, action, succeeded); });
    };
    if (action.sessionId.isEmpty() || agentStillWaits || !invocation.ownsEngine())
        return finish();
    Conversation::follow(invocation, action.sessionId, transcriptEnd, Decisions::Leave,
                         [&invocation, finish](const Session& session) {
                             noteSessionTrouble(invocation, session);
                             finish();
                         });
}

/// Opens the connection, and notes where the action's session stands before `decide` changes it.
void beforeDecision(Invocation& invocation, const std::function<void(Cursor)>& decide)
{
    if (invocation.openConnection()) {
        invocation.query(GetAction{namedAction(invocation)}, [&invocation, decide](const Action& action) {
            findTranscriptEnd(invocation, action.sessionId, decide);
        });
    }
}

void approveAction(Invocation& invocation)
{
    ApproveAction approval{.id = namedAction(invocation), .note = invocation.arguments().value("note")};
    if (!invocation.readChoice("allow", approval.allow) || !invocation.readChoice("ignore", approval.ignore))
        return;
    if (invocation.arguments().has("break-glass")) {
        approval.breakGlass = invocation.arguments().value("break-glass");
        if (namedActions(invocation).size() > 1)
            return invocation.failUsage("--break-glass takes one action at a time.");
    }
    if (namedActions(invocation).size() > 1) {
        return approval.allow || approval.ignore || !approval.note.isEmpty()
            ? invocation.failUsage("--allow, --ignore and --note take one action at a time.")
            : decideSeveral(invocation, {.approves = true});
    }
    beforeDecision(invocation, [&invocation, approval](Cursor end) {
        invocation.onInterrupt([&invocation, id = approval.id] {
            invocation.fail({ErrorCode::Unavailable,
                             "Interrupted. The change may still be made. To see: "
                                 + invocation.commandLine("actions show " + id.text)});
        });
        approveAndWait(invocation, approval, &invocation,
                       invocation.then<Action>([&invocation, end](const Action& action) {
                           reportDecision(invocation, action, end, wentAsMeant({.approves = true}, action));
                       }));
    });
}

template<class C>
void settleAction(Invocation& invocation, const C& command)
{
    beforeDecision(invocation, [&invocation, command](Cursor end) {
        invocation.send(command,
                        [&invocation, end](const Action& action) { reportDecision(invocation, action, end, true); });
    });
}

void rejectAction(Invocation& invocation)
{
    if (namedActions(invocation).size() > 1)
        return decideSeveral(invocation, {.reason = invocation.arguments().value("reason")});
    settleAction(invocation, RejectAction{namedAction(invocation), invocation.arguments().value("reason")});
}

void resolveAction(Invocation& invocation)
{
    const std::optional<ActionStatus> outcome = enumNamed<ActionStatus>(invocation.arguments().value("outcome"));
    if (outcome != ActionStatus::Executed && outcome != ActionStatus::Failed)
        return invocation.failUsage("Say what you found, with --outcome executed or --outcome failed.");
    settleAction(invocation, ResolveAction{namedAction(invocation), *outcome, invocation.arguments().value("note")});
}

} // namespace

Verbs decisionsVerbs()
{
    return {
        {.name = "actions approve",
         .operands = {"ID..."},
         .summary = "Run proposals, each if it still does what it showed",
         .options = {{"allow", "session|always", "Also allow its tool from now on, in its session or for its agent"},
                     {"ignore", "card|always", "Go on whatever others do to the columns that made it stale"},
                     {"break-glass", "REASON", "As an admin, run it without the approvals that its rules need"},
                     {"note", "TEXT", "For the card and the audit; the agent is told"}},
         .run = approveAction,
         .details = "Several run one after another, each with its own outcome. The exit status is 0 only if all were "
                    "executed, handed to their coding agent, or now wait for another person's approval. For an action "
                    "that is held, it means: try again."},
        {.name = "actions reject",
         .operands = {"ID..."},
         .summary = "Refuse proposals",
         .options = {{"reason", "TEXT", "Why; the agent is told"}},
         .run = rejectAction},
        {.name = "actions resolve",
         .operands = {"ID"},
         .summary = "Record what became of an action whose outcome is unknown",
         .options = {{"outcome", "executed|failed", "What you found in the data"}, {"note", "TEXT", "For the audit"}},
         .run = resolveAction},
    };
}

} // namespace belay
