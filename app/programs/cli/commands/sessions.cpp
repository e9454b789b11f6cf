#include "app/programs/cli/dialogue/listing.h"
#include "app/programs/cli/dialogue/named_session.h"
#include "app/programs/cli/options/agent_options.h"
#include "app/programs/cli/text/session_facts.h"
#include "app/programs/cli/text/wording.h"

namespace belay {
namespace {

Lines sessionCells(const Session& session)
{
    const qsizetype others = std::ssize(session.members) - 1;
    return {session.id.text,
            session.questions.empty() || session.status != SessionStatus::Running ? statusOf(session)
                                                                                  : Line("question", Style::Attention),
            session.agents.value(0) + (others > 0 ? QString(" +%1").arg(others) : QString()),
            session.offline ? "offline" : session.model,
            tokensText(session),
            costText(session.usage),
            Line(localTime(session.createdAt), Style::Muted),
            session.title};
}

void listSessions(Invocation& invocation)
{
    ListSessions query;
    if (readPaging(invocation, query) && invocation.openConnection()) {
        printList(invocation, query,
                  Listing<Session>{
                      .titles = {"ID", "STATUS", "AGENTS", "MODEL", "TOKENS", "COST", "STARTED", "TITLE"},
                      .alignments = {Align::Left, Align::Left, Align::Left, Align::Left, Align::Right, Align::Right},
                      .cells = sessionCells,
                      .whenEmpty = "There are no sessions yet. \"belay ask\" starts one."});
    }
}

void showSession(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.query(GetSession{namedSession(invocation)}, [&invocation](const Session& session) {
        if (invocation.wantsJson())
            return invocation.finish(encode(session));
        invocation.console().printLines(sessionFacts(session));
        auto* transcript = new Transcript(invocation, session.id, Transcript::Kind::History, {}, &invocation);
        transcript->nameAgents(session.members.size() > 1);
        transcript->catchUp(invocation.then<Done>([&invocation](Done) { invocation.end(ExitStatus::Done); }));
    });
}

void startSession(Invocation& invocation)
{
    startRequestedSession(invocation, [&invocation](const Session& session) { carryOn(invocation, session, {}); });
}

} // namespace

Verbs sessionsVerbs()
{
    const QString waits = "Without a prompt, one agent is idle and a crew starts talking. If the desktop or a server "
                          "runs the workspace, it returns at once and the agent works "
                          "there. Otherwise it follows the session as \"belay ask\" does.";
    return {
        {.name = "sessions list",
         .summary = "List conversations, newest first",
         .options = withPaging({}),
         .run = listSessions},
        {.name = "sessions show",
         .operands = {"ID"},
         .summary = "Show a session's agents, spending and transcript",
         .run = showSession},
        {.name = "sessions start",
         .operands = {"[PROMPT...]"},
         .summary = "Start a session, a crew or a drill",
         .options = agentOptions(),
         .run = startSession,
         .details = waits},
    };
}

} // namespace belay
