#include "models/items/summons.h"

#include "models/items/wording.h"

namespace belay {
namespace {

/// A rule may have decided it in the same commit.
bool awaitsDecision(const Update& update, const ActionId& id)
{
    const auto found = std::ranges::find(update.actions, id, &Action::id);
    return found == update.actions.end() || found->status == ActionStatus::Proposed;
}

QString summonsFor(const Event& event, const Update& update)
{
    const QString action = Wording::sentence(stringIn(member(event.details, "action")));
    switch (event.type) {
    case EventType::ActionProposed:
        return awaitsDecision(update, event.actionId) ? Summons::tr("%1 proposes: %2").arg(event.actor, action)
                                                      : QString();
    case EventType::ActionHeld:
        return event.severity == Severity::Danger ? Summons::tr("%1 is approved, but cannot run").arg(action)
                                                  : QString();
    case EventType::ActionUnknown:
        return Summons::tr("The outcome of %1 is unknown").arg(action);
    case EventType::QuestionAsked:
        return Summons::tr("%1 has a question").arg(event.actor);
    case EventType::SessionFailed:
        return Summons::tr("A session has failed");
    case EventType::SessionPaused:
        return event.severity == Severity::Attention ? Summons::tr("A session has paused itself") : QString();
    default:
        return {};
    }
}

} // namespace

std::vector<Summons> Summons::in(const Update& update)
{
    std::vector<Summons> all;
    for (const Event& event : update.events) {
        if (const QString text = summonsFor(event, update); !text.isEmpty())
            all.push_back({Wording::line(text), event.sessionId, event.actionId});
    }
    return all;
}

} // namespace belay
