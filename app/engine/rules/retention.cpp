#include "app/engine/rules/retention.h"

#include "app/engine/rules/choices.h"
#include "app/engine/rules/discussion.h"
#include "app/engine/rules/standing.h"
#include "app/engine/rules/undo.h"
#include "models/base/codec.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

constexpr auto retentionActor = "retention";

Result<> checkHasEnded(const State& state, const Session& session)
{
    if (isActive(session)) {
        return Error{ErrorCode::Conflict,
                     QString("The session is %1. Stop it before you delete it.").arg(nameOf(session.status))};
    }
    if (state.isLive(session))
        return Error{ErrorCode::Conflict,
                     "One of the session's actions is still running. Delete it once that has ended."};
    return Done{};
}

Event& deleteSession(Draft& draft, const Session& session, const QString& summary)
{
    dropRulesOf(draft, session.id);
    draft.change().erasures.push_back(session.id);
    return draft.log(session, EventType::SessionDeleted, Severity::Info, summary);
}

void removeRows(Draft& draft, ActionRecord& record)
{
    Action& action = record.action;
    action.rowsRemovedAt = action.rowsRemovedAt.value_or(draft.now());
    action.reversible = false;
    action.whyIrreversible = "Its rows are no longer kept.";
    record.patterns.clear();
    draft.change().rowRemovals.push_back(action.id);
}

Event& eraseCard(Draft& draft, ActionRecord& record, Severity severity, const QString& summary)
{
    removeRows(draft, record);
    eraseValues(record);
    record.action.erased = true;
    return draft.log(record.action, EventType::ActionErased, severity, summary);
}

bool hasLongParams(const Action& action)
{
    return toBytes(action.params).size() > 4 * kibibyte;
}

Event& ageOut(Draft& draft, ActionRecord& record, const QString& period)
{
    // Such parameters, an import's above all, spell out the rows.
    if (traitsOf(record.action.kind).hasRows && hasLongParams(record.action))
        return eraseCard(draft, record, Severity::Info, "its rows and values were erased after " + period);
    removeRows(draft, record);
    return draft.log(record.action, EventType::RowsRemoved, Severity::Info, "its rows were removed after " + period);
}

/// The action, and those that hold the same rows because they replace or undo one another, oldest first.
std::vector<const Action*> cardsTiedTo(const State& state, const Action& first)
{
    std::vector<const Action*> tied{&first};
    const std::set<ActionId> loaded = state.actionIds();
    for (std::size_t next = 0; next < tied.size(); ++next) {
        const Action& card = *tied[next];
        for (const ActionId& id : loaded) {
            const Action& other = state.find(id)->action;
            const bool isTied =
                id == card.replaces || id == card.replacedBy || id == card.undoes || other.undoes == card.id;
            if (isTied && std::ranges::count(tied, &other) == 0)
                tied.push_back(&other);
        }
    }
    std::ranges::sort(tied, {}, &Action::number);
    return tied;
}

Result<Erasure> planErasure(const State& state, const ActionRecord& named)
{
    if (const Result<> open = checkChoice(named, CardChoice::Erase); !open)
        return open.error();
    Erasure erasure;
    for (const Action* card : cardsTiedTo(state, named.action)) {
        if (card->erased)
            continue;
        if (const Result<> open = checkChoice(*state.find(card->id), CardChoice::Erase); !open)
            return Error{ErrorCode::Conflict, "Another card has the same rows. " + open.error().message};
        erasure.actions.push_back(card->id);
        // In format 1, which had no titles, every proposal's event held them.
        if (auditsParams(*card) || (card->computedTitle.isEmpty() && card->undoes.isEmpty()))
            erasure.paramsInAudit.push_back(card->id);
        // A later session may have taken a deleted one's id.
        const Session* session = state.find(card->sessionId);
        if (!session || session->number > card->number || std::ranges::count(erasure.sessions, session->id) > 0)
            continue;
        if (const Result<> ended = checkHasEnded(state, *session); !ended) {
            return Error{ErrorCode::Conflict,
                         QString("The transcript of %1 quotes the rows, so it must go too. %2")
                             .arg(session->id.text, ended.error().message)};
        }
        erasure.sessions.push_back(session->id);
    }
    return erasure;
}

} // namespace

bool auditsParams(const Action& action)
{
    return !traitsOf(action.kind).hasRows && !hasLongParams(action);
}

void eraseValues(ActionRecord& record)
{
    Action& action = record.action;
    // An undo's only name what it takes back.
    if (action.undoes.isEmpty())
        action.params = Json::object();
    action.computedTitle.clear();
    action.edits.clear();
    action.remarks.clear();
    action.note.clear();
    action.comments.clear();
    record.undoneParams = {};
    eraseWords(record);
}

Result<Subject> handle(Draft& draft, const DeleteSession& command)
{
    const Session* session = draft.find(command.id);
    if (!session)
        return noSuch(command.id);
    if (const Result<> ended = checkHasEnded(draft.records(), *session); !ended)
        return ended.error();
    deleteSession(draft, *session, "its text was erased");
    return Subject(Json::object());
}

Result<Subject> handle(Draft& draft, const EraseAction& command)
{
    const ActionRecord* named = draft.find(command.id);
    const Result<Erasure> erasure = named ? planErasure(draft.records(), *named) : noSuch(command.id);
    if (!erasure)
        return erasure.error();
    for (const ActionId& id : erasure->actions) {
        eraseCard(draft, draft.edit(id), Severity::Attention,
                  id == command.id ? "its rows and values were erased" : "erased with " + command.id.text);
    }
    for (const SessionId& id : erasure->sessions)
        deleteSession(draft, *draft.find(id), "its text was erased with " + command.id.text);
    return Subject(encode(*erasure));
}

Result<> handle(Draft& draft, const RetentionDue& input)
{
    // They were found a moment ago, and since then the setting may have changed or work have been taken up again.
    const Retention retention = draft.context().setup.problem() ? Retention() : draft.context().setup.retention();
    if (const std::optional<int> days = retention.transcriptDays; days && days == input.retention.transcriptDays) {
        for (const SessionId& id : input.sessions) {
            const Session* session = draft.find(id);
            if (session && checkHasEnded(draft.records(), *session)
                && session->updatedAt < draft.now() - std::chrono::days(*days))
                deleteSession(draft, *session, "its text was erased after " + counted(*days, "day")).actor =
                    retentionActor;
        }
    }
    if (const std::optional<int> days = retention.rowDays; days && days == input.retention.rowDays) {
        for (const ActionId& id : input.actions) {
            const ActionRecord* found = draft.find(id);
            if (!found || found->action.rowsRemovedAt || !checkChoice(*found, CardChoice::Erase)
                || openUndoOf(draft.records(), id))
                continue;
            ageOut(draft, draft.edit(id), counted(*days, "day")).actor = retentionActor;
        }
    }
    return Done{};
}

} // namespace belay::rules
