#include "app/engine/rules/proposals.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/chains.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/discussion.h"
#include "app/engine/rules/duplicates.h"
#include "app/engine/rules/execution.h"
#include "app/engine/rules/ignoring.h"
#include "app/engine/rules/needs.h"
#include "app/engine/rules/outcomes.h"
#include "app/engine/rules/retention.h"
#include "app/engine/rules/standing.h"
#include "app/engine/rules/titles.h"
#include "app/engine/rules/undo.h"
#include "app/engine/rules/verdicts.h"
#include "app/engine/rules/votes.h"
#include "models/base/digest.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

/// Approved, yet going nowhere until its source is back, all is resumed or this engine takes it up.
bool isStalled(const ActionRecord& record, const Context& context)
{
    return checkChoice(record, CardChoice::Retry) || (record.action.phase == Phase::Due && context.dormant);
}

QString summaryOf(const ReviewedProposal& proposal)
{
    const RowChanges& changes = proposal.rows.changes;
    if (!proposal.summary.isEmpty())
        return proposal.summary;
    if (traitsOf(proposal.kind).hasRows)
        return proposal.rows.summary;
    return changes.empty() ? "one call" : stringIn(member(changes.front().key, "path"));
}

void noteEdit(Draft& draft, ActionRecord& record, const Json& before, const Proposal& after)
{
    Action& action = record.action;
    record.edited = true;
    const QString editor = draft.person().name;
    action.editedBy.removeAll(editor);
    action.editedBy << editor;
    for (const QString& change : parameterChanges(before, after.params))
        action.edits.push_back({editor, draft.now(), action.replaces, change});
    if (!after.omission.isEmpty())
        action.edits.push_back({editor, draft.now(), action.replaces, after.omission});
    // The proposer gave them for something else. They stay on the card that this one replaces.
    if (before != after.params || !after.omission.isEmpty()) {
        action.reason.clear();
        action.title.clear();
    }
}

/// What a reader should know about the rows.
void noteReview(ActionRecord& record, const ReviewedProposal& proposal)
{
    if (!traitsOf(proposal.kind).hasRows)
        return;
    record.patterns = proposal.rows.patterns;
    record.divisible = proposal.preview.divisible;
    std::vector<Concern>& concerns = record.action.concerns = proposal.preview.concerns;
    if (!record.action.reversible)
        concerns.push_back({Concern::Kind::NoUndo});
    concerns.insert(concerns.end(), proposal.rows.concerns.begin(), proposal.rows.concerns.end());
    std::ranges::stable_sort(concerns, {}, &Concern::kind);
    record.action.leftOut = proposal.leftOut;
}

/// Why an action that has not begun must not, now that the configuration is what it is; empty if it may.
QString objectionTo(Draft& draft, const ActionRecord& record)
{
    if (const Rule* rule = denialOf(draft, record))
        return deniedBy(*rule).message;
    if (QString demand = lateDemandOn(draft, record); !demand.isEmpty())
        return demand;
    const Action& action = record.action;
    const QString definition = action.definition.isEmpty() ? QString() : draft.context().readings.definition;
    if (definition == action.definition)
        return {};
    if (!traitsOf(action.kind).hasRows)
        return QString("Its tool was %1 after it was proposed.").arg(definition.isEmpty() ? "removed" : "redefined");
    return definition.isEmpty() ? "The action was removed from belay.json after it was proposed."
                                : "The action or its source was redefined in belay.json after it was proposed.";
}

} // namespace

ActionId newActionId(const Context& context)
{
    return {"act_" + context.randomText(11) + context.tag};
}

ActionRecord& addProposal(Draft& draft, const ReviewedProposal& proposal, ActionRecord origin, const QString& actor)
{
    const ReviewedRows& rows = proposal.rows;
    const ActionId id = rows.ahead ? rows.ahead->action : newActionId(draft.context());
    ActionRecord& record = draft.records().actions[id] = std::move(origin);
    record.effect = proposal.effect;
    record.harmless = proposal.harmless;
    record.tally = rows.tally;
    record.likeness = record.action.undoes.isEmpty() ? proposal.likeness : Likeness();
    record.reasonSalt = draft.context().randomText(24);
    const Agent* agent = record.agentId.isEmpty() ? nullptr : draft.find(record.agentId);
    record.needsPerson = agent && agent->rewound && !proposal.harmless;

    Action& action = record.action;
    action.id = id;
    action.number = draft.context().nextNumber();
    action.kind = proposal.kind;
    action.action = proposal.action;
    action.description = proposal.description;
    action.source = proposal.source;
    action.params = proposal.params;
    action.definition = proposal.definition;
    action.guarantee = proposal.guarantee;
    record.invertible = proposal.reversible;
    action.whyIrreversible = proposal.reversible || !traitsOf(proposal.kind).hasRows
        ? proposal.preview.whyIrreversible
        : "Its service makes the change, so Belay has no way to write it back.";
    action.reversible = proposal.reversible && action.whyIrreversible.isEmpty();
    action.checks = proposal.preview.checks;
    action.changeCount = rows.count;
    action.summary = summaryOf(proposal);
    noteReview(record, proposal);
    giveTitles(draft.records(), action, proposal);
    bindToPeople(draft, record);
    // A card that its agent has replaced is that agent's new proposal, for whoever it is now working for.
    if (action.replaces.isEmpty() || action.requestedBy.isEmpty()) {
        action.requestedBy = agent && !agent->isGuest() ? agent->requestedBy : action.belongsTo;
        action.request = agent ? agent->request : QString();
        record.requestSeq = agent ? agent->requestSeq : 0;
    }
    action.remarks = proposal.remarks;
    if (agent)
        action.remarks = remarksOnOrigin(*draft.find(agent->sessionId)) + action.remarks;
    const ActionId twin = flagDuplicates(draft, record);
    if (const ActionId doubt = draft.records().doubtAbout(record.effect); !doubt.isEmpty())
        action.remarks.prepend(QString("Possible duplicate: %1 is the same, and may have run.").arg(doubt.text));
    action.createdAt = draft.now();
    action.expiresAt = draft.now() + draft.context().setup.limits().proposalLifetime;
    // A proposer sees the digest and knows all else that went into it, so it could test guesses at a hidden value.
    action.digest = rows.hides ? digestOf((record.effect + draft.context().randomText(32)).toLatin1()) : record.effect;

    draft.keepRows(id, ChangeSet::Previewed, rows);
    Event& event = draft.log(action, EventType::ActionProposed, Severity::Attention, action.summary);
    event.actor = actor;
    noteRows(event, rows);
    if (auditsParams(action))
        event.details["params"] = action.params;
    if (!twin.isEmpty())
        event.details["duplicate_of"] = twin.text;
    if (!action.replaces.isEmpty())
        event.details["replaces"] = action.replaces.text;
    if (!action.undoes.isEmpty())
        event.details["undoes"] = action.undoes.text;
    return record;
}

ActionRecord& replace(Draft& draft, ActionRecord& old, const ReviewedProposal& proposal, const QString& notice)
{
    const Action origin{.reason = old.action.reason,
                        .sessionId = old.action.sessionId,
                        .proposedBy = old.action.proposedBy,
                        .agent = old.action.agent,
                        .guestOwner = old.action.guestOwner,
                        .replaces = old.action.id,
                        .undoes = old.action.undoes,
                        .requestedBy = old.action.requestedBy,
                        .editedBy = old.action.editedBy,
                        .title = old.action.titleBy.isEmpty() ? QString() : old.action.title,
                        .request = old.action.request,
                        .edits = old.action.edits,
                        .comments = old.action.comments};
    ActionRecord successor{.action = origin,
                           .agentId = old.agentId,
                           .edited = old.edited,
                           .party = old.party,
                           .requestSeq = old.requestSeq};
    if (old.action.status == ActionStatus::Withdrawn)
        noteEdit(draft, successor, old.action.params, proposal);
    ActionRecord& fresh = addProposal(draft, proposal, std::move(successor), draft.actor());
    old.action.replacedBy = fresh.action.id;
    if (!old.agentId.isEmpty()) {
        Agent& agent = draft.edit(old.agentId);
        moveQuestions(agent, old.action.id, fresh.action.id);
        awaitAction(draft, agent, callAwaiting(agent, old.action.id), fresh.action, notice);
    }
    return fresh;
}

Result<Subject> handle(Draft& draft, const ProposeAction& command, const ReviewedProposal& proposal)
{
    const Action origin{.reason = command.reason, .proposedBy = draft.actor(), .title = command.title};
    const auto party = draft.role() == Role::Agent ? std::optional(Party{{draft.actor()}}) : std::nullopt;
    if (const ActionRecord* same = cardRepeatedBy(draft, proposal, {.action = origin, .party = party}))
        return Subject(same->action.id);
    ActionRecord& record = addProposal(draft, proposal, {.action = origin, .party = party}, draft.actor());
    // A refusal would leave no trace, and a rule's decision belongs in the audit.
    if (const Rule* rule = denialOf(draft, record)) {
        record.action.decisions.push_back({CardDecision::Kind::Rejected, ruleActor(rule->name), draft.now()});
        close(record, ActionStatus::Rejected, deniedBy(*rule).message);
        draft.log(record.action, EventType::ActionRejected, Severity::Attention, "denied").actor =
            record.action.decidedBy();
    } else {
        approveByRule(draft, record);
    }
    return Subject(record.action.id);
}

Result<Subject> handle(Draft& draft, const EditAction& command, const ReviewedProposal& proposal)
{
    if (const auto open = cardOpenTo(draft.records(), command.id, choiceMadeBy(command), draft.now()); !open)
        return open.error();
    ActionRecord& old = draft.edit(command.id);
    old.action.decisions.push_back({CardDecision::Kind::Edited, draft.actor(), draft.now()});
    const QString notice = "Edited by " + draft.actor();
    close(old, ActionStatus::Withdrawn, notice + '.');
    draft.log(old.action, EventType::ActionEdited, Severity::Info, "replaced by a new proposal");
    return Subject(replace(draft, old, proposal, notice).action.id);
}

Result<Subject> handle(Draft& draft, const ApproveAction& command)
{
    if (const auto problem = draft.context().setup.problem())
        return *problem;
    if (const ActionRecord* found = draft.find(command.id);
        found && command.tokenDigest.isEmpty() && isStalled(*found, draft.context())) {
        ActionRecord& record = draft.edit(command.id);
        record.retryAt.reset();
        if (std::exchange(record.paused, false))
            record.action.note.clear();
        record.action.phase = Phase::Due;
        return Subject(command.id);
    }
    if (const auto open = cardOpenTo(draft.records(), command.id, CardChoice::Approve, draft.now()); !open)
        return open.error();
    reviewNeeds(draft, command.id);
    ActionRecord& record = draft.edit(command.id);
    if (const Result<> shown = checkDigestShown(record.action, command.digest); !shown)
        return shown.error();
    if (const Rule* rule = denialOf(draft, record))
        return Error{ErrorCode::Conflict,
                     QString("The rule \"%1\" denies this action. Reject it, or remove that rule.").arg(rule->name)};
    if (const Result<> affordable = checkRowBudget(draft.records(), record.action); !affordable)
        return affordable.error();
    if (const Result<> noted = noteApproval(draft, record, command.note); !noted)
        return noted.error();
    if (const auto allowed = command.allow ? allowFromCard(draft, record, *command.allow) : Done{}; !allowed)
        return allowed.error();
    Action& action = record.action;
    if (const auto ignored = command.ignore ? ignoreOthersChanges(draft, record, *command.ignore) : Done{}; !ignored)
        return ignored.error();
    const Result<bool> isLast = castVote(draft, record, command);
    if (!isLast)
        return isLast.error();
    if (!*isLast)
        return Subject(command.id);
    grantApproval(draft, action, draft.actor());
    if (!command.tokenDigest.isEmpty()) {
        bindToken(draft, record, command.tokenDigest);
        action.phase = Phase::AwaitsToken;
        action.note = "It runs when its token is shown to execute_action.";
    }
    return Subject(command.id);
}

Result<Subject> handle(Draft& draft, const RejectAction& command)
{
    if (const auto open = cardOpenTo(draft.records(), command.id, CardChoice::Reject, draft.now()); !open)
        return open.error();

    ActionRecord& record = draft.edit(command.id);
    if (const Result<> shown = checkDigestShown(record.action, command.digest); !shown)
        return shown.error();
    record.action.decisions.push_back({CardDecision::Kind::Rejected, draft.actor(), draft.now()});
    const QString reason = command.reason.trimmed();
    if (!reason.isEmpty())
        noteAdviser(draft, record);
    close(record, ActionStatus::Rejected, reason);
    draft.log(record.action, EventType::ActionRejected, Severity::Info, reason.isEmpty() ? "no reason given" : reason)
        .details["reason"] = shortened(reason, 2000);
    if (!record.agentId.isEmpty())
        noteSetback(draft.edit(record.agentId), record.effect, shortened(reason, 2000));
    tellAgent(draft, record);
    return Subject(command.id);
}

Result<Subject> handle(Draft& draft, const ResolveAction& command)
{
    if (const auto open = cardOpenTo(draft.records(), command.id, CardChoice::Resolve, draft.now()); !open)
        return open.error();
    if (command.outcome != ActionStatus::Executed && command.outcome != ActionStatus::Failed)
        return Error{ErrorCode::Invalid, "\"outcome\" must be executed or failed."};

    ActionRecord& record = draft.edit(command.id);
    draft.records().doubts[{record.effect, command.id}] = false;
    const QString finding = command.note.trimmed().isEmpty() ? QString(".") : ": " + command.note.trimmed();
    close(record, command.outcome,
          QString("Resolved as %1 by %2%3").arg(nameOf(command.outcome), draft.actor(), finding));
    draft.log(record.action, EventType::ActionResolved, Severity::Info, record.action.note).details["outcome"] =
        nameOf(command.outcome);
    // Only its preview is known, not what it wrote.
    record.action.reversible = false;
    record.action.whyIrreversible = "Its outcome was resolved by hand, so what it wrote was never recorded.";
    if (command.outcome == ActionStatus::Executed)
        noteUndone(draft, record.action);
    return Subject(command.id);
}

Result<> handle(Draft& draft, const ActionReviewed& input)
{
    const ActionRecord* found = draft.find(input.id);
    if (!found || !isOpen(found->action.status))
        return Done{};
    const Action& action = found->action;
    const bool begun = action.status == ActionStatus::Executing || action.phase == Phase::HandedOver;
    if (const QString objection = begun ? QString() : objectionTo(draft, *found); !objection.isEmpty()) {
        withdraw(draft, draft.edit(input.id), objection);
    } else if (action.phase == Phase::HandedOver && draft.now() >= action.expiresAt) {
        markUnknown(draft, draft.edit(input.id), "Its agent never reported the outcome.");
    } else if (awaitsToken(action.phase) && draft.now() >= found->token->expiresAt) {
        expire(draft, draft.edit(input.id), "It was approved, but its token was not used in time.");
    } else if (action.status == ActionStatus::Proposed && draft.now() >= action.expiresAt) {
        expire(draft, draft.edit(input.id), "Nobody decided in time.");
    } else if (found->retryAt && draft.now() >= *found->retryAt && !draft.context().dormant) {
        draft.edit(input.id).retryAt.reset();
    }
    reviewNeeds(draft, input.id);
    return Done{};
}

} // namespace belay::rules
