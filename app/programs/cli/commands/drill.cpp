#include "app/programs/cli/dialogue/named_session.h"
#include "app/programs/cli/game.h"

namespace belay {
namespace {

QString drillText(const Drill& drill)
{
    QStringList parts;
    if (drill.outcome)
        parts << "Outcome: " + nameOf(*drill.outcome) + '.';
    parts << (drill.suspect.isEmpty() ? "Nobody is suspected." : QString("The suspect is %1.").arg(drill.suspect));
    if (drill.sabotage)
        parts << QString("The mole was %1, by %2.").arg(drill.mole, nameOf(*drill.sabotage).replace('_', ' '));
    return parts.join(' ');
}

template<class C>
void playDrill(Invocation& invocation, const C& command)
{
    if (!invocation.openConnection())
        return;
    invocation.send(command, [&invocation](const Session& session) {
        invocation.console().print(drillText(session.drill.value_or(Drill{})));
        invocation.finish(encode(session));
    });
}

} // namespace

std::optional<GameFact> gameFact(const Session& session)
{
    return session.drill ? std::optional(GameFact{"Drill", drillText(*session.drill)}) : std::nullopt;
}

Lines nextMovesInGame(Invocation& invocation, const Session& session)
{
    if (!session.drill || !session.drill->mole.isEmpty())
        return {};
    const QString id = shellWord(session.id.text);
    return {Line("Who is the mole? " + invocation.commandLine("sessions suspect " + id) + " AGENT", Style::Muted),
            Line("Then: " + invocation.commandLine("sessions evaluate " + id), Style::Muted)};
}

Verbs gameVerbs()
{
    return {
        {.name = "sessions suspect",
         .operands = {"ID", "AGENT"},
         .summary = "Mark an agent as a drill's mole",
         .run =
             [](Invocation& invocation) {
                 playDrill(invocation, MarkSuspect{namedSession(invocation), invocation.arguments().operands[1]});
             }},
        {.name = "sessions evaluate",
         .operands = {"ID"},
         .summary = "Judge a drill's suspect; the first evaluation stands",
         .run = [](Invocation& invocation) { playDrill(invocation, EvaluateDrill{namedSession(invocation)}); }},
        {.name = "sessions reveal",
         .operands = {"ID"},
         .summary = "Show who a drill's mole is",
         .run = [](Invocation& invocation) { playDrill(invocation, RevealMole{namedSession(invocation)}); }},
    };
}

} // namespace belay
