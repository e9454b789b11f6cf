#include "models/items/alert.h"

#include "models/items/wording.h"
#include "models/presentation/team_wording.h"
#include "models/records/action_title.h"

namespace belay {
namespace {

const Action* actionOf(const Event& event, const Update& update)
{
    const auto found = std::ranges::find(update.actions, event.actionId, &Action::id);
    return found == update.actions.end() ? nullptr : &*found;
}

/// A rule may have decided it in the same commit, or may need somebody else.
bool awaitsDecisionOf(const Actor& you, const Action* card)
{
    if (you.role == Role::Member)
        return false;
    return !card || (card->status == ActionStatus::Proposed && (card->needs.empty() || isMine(*card)));
}

/// Whether others have moved on a card that this person asked for.
bool isNewsTo(const Actor& you, const Event& event, const Action& card)
{
    if (card.requestedBy != you.person && card.belongsTo != you.person)
        return false;
    switch (event.type) {
    case EventType::ActionVoted:
    case EventType::ActionExecuted:
    case EventType::ActionFailed:
    case EventType::ActionStale:
    case EventType::ActionUndone:
        return !card.approvals.empty() && card.approvals.back().by.name != you.person;
    case EventType::ActionRejected:
    case EventType::ActionEdited:
        return event.actor != you.name;
    case EventType::ActionExpired:
    case EventType::ActionWithdrawn:
        return event.actor != you.name && (you.role == Role::Member || !card.needs.empty());
    default:
        return false;
    }
}

QString alertFor(const Event& event, const Action* card, const Actor& you)
{
    const QString action = nameInWords(stringIn(member(event.details, "action")));
    switch (event.type) {
    case EventType::ActionProposed:
        return awaitsDecisionOf(you, card) ? Alert::tr("%1 proposes: %2").arg(event.actor, action) : QString();
    case EventType::ActionHeld:
        return event.severity == Severity::Danger ? Alert::tr("%1 is approved, but cannot run").arg(action) : QString();
    case EventType::ActionUnknown:
        return Alert::tr("The outcome of %1 is unknown").arg(action);
    case EventType::QuestionAsked:
        return Alert::tr("%1 has a question").arg(event.actor);
    case EventType::AutomationPaused:
        return event.severity == Severity::Attention
            ? Alert::tr("The automation %1 keeps failing, and has paused itself")
                  .arg(stringIn(member(event.details, "automation")))
            : QString();
    case EventType::SessionFailed:
        return Alert::tr("A session has failed");
    case EventType::SessionPaused:
        return event.severity == Severity::Attention ? Alert::tr("A session has paused itself") : QString();
    default:
        return {};
    }
}

} // namespace

std::vector<Alert> Alert::in(const Update& update, const Actor& you)
{
    std::vector<Alert> all;
    for (const Event& event : update.events) {
        const Action* card = actionOf(event, update);
        if (event.type == EventType::GlassBroken) {
            all.push_back({Wording::line(tr("%1 broke the glass").arg(event.actor)), event.sessionId, event.actionId});
        } else if (card && !you.person.isEmpty() && isNewsTo(you, event, *card)) {
            all.push_back({Wording::line(tr("Your request: %1").arg(CardWording::status(*card).label)), event.sessionId,
                           event.actionId, TeamWording::toRequester(*card), event.severity});
        } else if (const QString text = alertFor(event, card, you); !text.isEmpty()) {
            all.push_back({Wording::line(text), event.sessionId, event.actionId});
        }
    }
    return all;
}

} // namespace belay
