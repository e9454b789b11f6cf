#include "app/engine/loop/own_part.h"

#include "app/engine/rules/records.h"

namespace belay {
namespace {

/// A member hears that something has happened to their own work, but not what the audit says of it. They also hear that
/// a session is gone, since it may have been theirs, and like everybody of a broken glass.
std::vector<Event> eventsForMember(const std::vector<Event>& events, const Update& own)
{
    std::vector<Event> told;
    for (const Event& event : events) {
        const bool isOwn = std::ranges::count(own.actions, event.actionId, &Action::id) > 0
            || (event.actionId.isEmpty() && std::ranges::count(own.sessions, event.sessionId, &Session::id) > 0);
        const bool isGlass = event.type == EventType::GlassBroken;
        if (!isOwn && !isGlass && event.type != EventType::SessionDeleted)
            continue;
        told.push_back({.seq = event.seq, .time = event.time, .type = event.type, .severity = event.severity});
        Event& bare = told.back();
        if (isOwn || !isGlass) {
            bare.sessionId = event.sessionId;
            bare.actionId = event.actionId;
        }
        if (isOwn || isGlass) {
            bare.actor = event.actor;
            bare.details = {{"action", member(event.details, "action")},
                            {"reason", isGlass ? member(event.details, "reason") : Json()}};
        }
    }
    return told;
}

} // namespace

std::optional<Update> ownPartOf(const Update& update, const Actor& actor)
{
    if (!allows(actor.role, Permission::ReadActions))
        return std::nullopt;
    const bool isMember = actor.role == Role::Member;
    Update own{.toolsChanged = update.toolsChanged};
    std::ranges::copy_if(update.actions, std::back_inserter(own.actions),
                         [&actor](const Action& action) { return isOwnedBy(action, actor); });
    std::ranges::copy_if(update.progress, std::back_inserter(own.progress),
                         [&actor](const CallProgress& progress) { return progress.owner == actor.name; });
    for (const Session& session : update.sessions) {
        if (isMember ? !isOwnedBy(session, actor) : !session.guest || session.guest->owner != actor.name)
            continue;
        if (isMember)
            own.sessions.push_back(session);
        std::ranges::copy_if(update.messages, std::back_inserter(own.messages),
                             [&session](const Message& message) { return message.sessionId == session.id; });
    }
    if (isMember) {
        own.events = eventsForMember(update.events, own);
        own.dashboards = update.dashboards;
        const auto counts = update.overviewOf.find(personOf(actor).name);
        own.overview = counts == update.overviewOf.end() ? Overview() : counts->second;
        own.overview.problem = update.overview.problem;
    }
    // An update without any record tells of the engine's problem, or that this is over.
    const bool isAboutEngine = isMember && update.sessions.empty() && update.actions.empty() && update.events.empty();
    const bool isEmpty = own.sessions.empty() && own.actions.empty() && own.progress.empty() && own.messages.empty()
        && own.events.empty() && own.dashboards.empty() && !own.toolsChanged;
    return isEmpty && !isAboutEngine ? std::nullopt : std::optional(std::move(own));
}

} // namespace belay
