#include "models/items/alert.h"

#include "models/items/wording.h"

namespace belay {
namespace {

/// A rule may have decided it in the same commit.
bool awaitsDecision(const Update& update, const ActionId& id)
{
    const auto found = std::ranges::find(update.actions, id, &Action::id);
    return found == update.actions.end() || found->status == ActionStatus::Proposed;
}

QString alertFor(const Event& event, const Update& update)
{
    const QString action = Wording::sentence(stringIn(member(event.details, "action")));
    switch (event.type) {
    case EventType::ActionProposed:
        return awaitsDecision(update, event.actionId) ? Alert::tr("%1 proposes: %2").arg(event.actor, action)
                                                      : QString();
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

std::vector<Alert> Alert::in(const Update& update)
{
    std::vector<Alert> all;
    for (const Event& event : update.events) {
        if (const QString text = alertFor(event, update); !text.isEmpty())
            all.push_back({Wording::line(text), event.sessionId, event.actionId});
    }
    return all;
}

} // namespace belay
