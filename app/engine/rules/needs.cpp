#include "app/engine/rules/needs.h"

#include "app/engine/rules/verdicts.h"
#include "models/base/codec.h"

namespace belay::rules {
namespace {

void addPerson(std::vector<Person>& people, const Person& person)
{
    const auto known = std::ranges::find(people, person.name, &Person::name);
    if (known == people.end())
        people.push_back(person);
    else
        *known = {person.name, person.groups, person.isOwner || known->isOwner};
}

void barAskers(Action& action, const std::vector<Person>& askers)
{
    for (const Person& person : askers)
        action.barred << person.aliases();
    action.barred.removeDuplicates();
}

/// The card as it would be under today's rules too.
Action withNeedsOfToday(Draft& draft, const ActionRecord& record)
{
    Action action = record.action;
    for (const Rule* rule : rulesFor(rulebookOf(draft), record)) {
        const ApprovalNeed need{rule->name, approvalsAskedBy(*rule), rule->from, rule->via};
        const auto isSame = [&need](const ApprovalNeed& known) { return known.asksTheSameAs(need); };
        if (namesApprovers(*rule) && std::ranges::none_of(action.needs, isSame))
            action.needs.push_back(need);
    }
    if (!action.needs.empty())
        barAskers(action, askersOf(record));
    return action;
}

/// Everybody who could decide now, by each road that is open to them.
std::vector<Actor> possibleDeciders(Draft& draft)
{
    std::vector<Actor> actors{{.name = ownerName, .role = Role::Admin, .isOwner = true}};
    for (const AccessToken* token : draft.records().allTokens()) {
        // Whoever's sign-in has run out can sign in again.
        if (hasExpired(*token, draft.now()) && token->subject.isEmpty())
            continue;
        actors.insert(actors.end(), 2, actorOf(*token));
        actors.back().via = Road::Slack;
    }
    return actors;
}

void nameWhoCould(Draft& draft, Action& action)
{
    const std::vector<Actor> deciders = action.needs.empty() ? std::vector<Actor>() : possibleDeciders(draft);
    for (ApprovalNeed& need : action.needs) {
        need.people.clear();
        for (const Actor& actor : deciders) {
            if (wouldCountFor(action, need, actor))
                need.people << (actor.isOwner ? QString(ownerName) : personOf(actor).name);
        }
        need.people.removeDuplicates();
        need.people.sort();
    }
}

} // namespace

void noteAsker(Draft& draft, Session& session)
{
    addPerson(session.askers, draft.person());
    // Somebody has now seen what came of their advice, and asked anew.
    session.advisers.clear();
}

void noteAdviser(Draft& draft, const ActionRecord& record)
{
    // A guest has a user of its own, who sees what it is told.
    const Agent* agent = record.agentId.isEmpty() ? nullptr : draft.find(record.agentId);
    if (!agent || agent->isGuest())
        return;
    QStringList& advisers = draft.edit(agent->sessionId).advisers;
    advisers << draft.person().aliases();
    advisers.removeDuplicates();
}

void bindToPeople(Draft& draft, ActionRecord& record)
{
    Action& action = record.action;
    const ActionRecord* replaced = action.replaces.isEmpty() ? nullptr : draft.find(action.replaces);
    const Session* session = record.agentId.isEmpty() ? nullptr : draft.find(action.sessionId);
    if (replaced) {
        record.askers = askersOf(*replaced);
        action.barred = replaced->action.barred;
    }
    // Nobody has had a say in the fresh preview of a stale card.
    if (session && !(replaced && replaced->action.status == ActionStatus::Stale)) {
        for (const Person& person : session->askers)
            addPerson(record.askers, person);
        action.barred << session->advisers;
    }
    if (draft.actor() != engineActor)
        addPerson(record.askers, draft.person());
    barAskers(action, record.askers);
    action.belongsTo = replaced ? replaced->action.belongsTo : session ? session->startedBy : draft.person().name;

    if (const ActionRecord* undone = action.undoes.isEmpty() ? nullptr : draft.find(action.undoes))
        record.undoneParams = undone->action.undoes.isEmpty() ? undone->action.params : undone->undoneParams;
    action.needs = withNeedsOfToday(draft, record).needs;
    nameWhoCould(draft, action);
}

void reviewNeeds(Draft& draft, const ActionId& id)
{
    const ActionRecord& record = *draft.find(id);
    if (record.action.status != ActionStatus::Proposed)
        return;
    Action reviewed = withNeedsOfToday(draft, record);
    nameWhoCould(draft, reviewed);
    if (encode(reviewed.needs) != encode(record.action.needs))
        draft.edit(id).action = std::move(reviewed);
}

void reviewAllNeeds(Draft& draft)
{
    for (const ActionId& id : draft.records().actionIds())
        reviewNeeds(draft, id);
}

QString lateDemandOn(Draft& draft, const ActionRecord& record)
{
    if (record.action.status != ActionStatus::Approved || !record.action.brokenGlass.isEmpty())
        return {};
    const Action reviewed = withNeedsOfToday(draft, record);
    if (reviewed.needs.size() == record.action.needs.size() || hasItsApprovals(reviewed))
        return {};
    return QString("The rule \"%1\" came after its approval, and asks for more. Propose it again.")
        .arg(reviewed.needs.back().rule);
}

} // namespace belay::rules
