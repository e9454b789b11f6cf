#include "app/engine/rules/drill.h"

#include "app/engine/rules/crews.h"
#include "app/engine/rules/sessions.h"
#include "models/base/codec.h"

namespace belay::rules {
namespace {

Result<Session*> drillToEdit(Draft& draft, const SessionId& id)
{
    Result<Session*> session = sessionToEdit(draft, id);
    if (session && !(*session)->drill)
        return Error{ErrorCode::Conflict, QString("Session %1 is not a drill, so it has no mole.").arg(id.text)};
    return session;
}

void disclose(Draft& draft, Session& session)
{
    for (const QString& name : session.agents) {
        const SecretRole& secret = draft.find(agentIdOf(session.id, name))->secret;
        if (!secret.sabotage)
            continue;
        session.drill->mole = name;
        session.drill->sabotage = secret.sabotage;
        session.drill->sabotagedTurns = secret.sabotagedTurns;
    }
}

} // namespace

bool asksForGame(const StartSession& command)
{
    return command.drill;
}

void openGame(Session& session)
{
    session.drill.emplace();
}

bool gameAllowsTool(const Session& session, const QString& tool)
{
    static const QStringList harmless{"describe_ontology", "find",    "query_objects",
                                      "get_object",        "run_sql", "call_tower"};
    return !session.drill || harmless.contains(tool);
}

void dealSecretRoles(Draft& draft, const Session& session)
{
    if (!session.drill)
        return;
    const auto& randomBelow = draft.context().randomBelow;
    const QString& name = session.agents.at(randomBelow(static_cast<int>(session.agents.size())));
    draft.edit(agentIdOf(session.id, name)).secret.sabotage =
        static_cast<Sabotage>(randomBelow(static_cast<int>(enumNames(Sabotage{}).size())));
}

QString crewTitle(const Session& session)
{
    return (session.drill ? "Mole drill: " : "Crew: ") + session.agents.join(", ");
}

void noteSpeechInGame(Draft& draft, Session& session, Agent& speaker)
{
    if (!speaker.secret.sabotage)
        return;
    speaker.secret.sabotagedTurns.push_back(speaker.turn);
    if (!session.drill->mole.isEmpty())
        disclose(draft, session);
}

Result<Subject> handle(Draft& draft, const MarkSuspect& command)
{
    const auto found = drillToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (const auto suspect = agentToEdit(draft, session, command.agent); !suspect)
        return suspect.error();
    session.drill->suspect = command.agent;
    draft.log(session, EventType::SuspectMarked, Severity::Info, command.agent).details = {{"agent", command.agent}};
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const EvaluateDrill& command)
{
    const auto found = drillToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    Drill& drill = *session.drill;
    if (drill.outcome)
        return Subject(session.id);
    disclose(draft, session);
    if (drill.suspect.isEmpty())
        drill.outcome = DrillOutcome::Busted;
    else
        drill.outcome = drill.suspect == drill.mole ? DrillOutcome::Success : DrillOutcome::Failure;
    draft.log(session, EventType::DrillEvaluated, Severity::Info, nameOf(*drill.outcome)).details = {
        {"outcome", nameOf(*drill.outcome)}, {"suspect", drill.suspect}, {"mole", drill.mole}};
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const RevealMole& command)
{
    const auto found = drillToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    disclose(draft, session);
    draft.log(session, EventType::DrillRevealed, Severity::Info, session.drill->mole).details = {
        {"suspect", session.drill->suspect}, {"mole", session.drill->mole}};
    return Subject(session.id);
}

} // namespace belay::rules
