#include "app/cli/ask.h"
#include "app/cli/conversation.h"
#include "app/cli/listing.h"
#include "app/cli/wording.h"
#include "models/domain/text.h"

namespace belay {
namespace {

SessionId namedSession(const Invocation& invocation)
{
    return {invocation.arguments().operands.front()};
}

Lines sessionCells(const Session& session)
{
    return {session.id.text, statusOf(session), session.offline ? "offline" : session.model,
            Line(localTime(session.createdAt), Style::Muted), session.title};
}

void listSessions(Invocation& invocation)
{
    ListSessions query;
    if (readPaging(invocation, query) && invocation.openConnection()) {
        printList(invocation, query,
                  Listing<Session>{.titles = {"ID", "STATUS", "MODEL", "STARTED", "TITLE"},
                                   .cells = sessionCells,
                                   .whenEmpty = "There are no sessions yet. \"belay ask\" starts one."});
    }
}

QString usageText(const Session& session)
{
    const Usage& usage = session.usage;
    QString text = counted(usage.modelCalls, "model call");
    if (session.offline)
        return text;
    text += QString(", %1 (%2), %3")
                .arg(counted(usage.inputTokens, "input token"), counted(usage.cacheReadTokens, "cached token"),
                     counted(usage.outputTokens, "output token"));
    if (usage.uncountedCalls > 0)
        text += "; no count for " + counted(usage.uncountedCalls, "call");
    return text;
}

Lines sessionFacts(const Session& session)
{
    Table table;
    const auto add = [&table](const char* label, const Line& value) { table.add({Line(label, Style::Muted), value}); };
    add("Session", Line(session.id.text, Style::Strong));
    add("Status", statusOf(session) + (session.statusReason.isEmpty() ? "" : ": " + session.statusReason));
    add("Agent", session.agents.join(", "));
    add("Model", session.offline ? offlineLabel : session.model);
    add("Usage", usageText(session));
    for (const ActionId& id : session.pendingActions)
        add("Waits for", Line(id.text, Style::Attention));
    return table.take();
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
        transcript->catchUp(invocation.then<Done>([&invocation](Done) { invocation.end(ExitStatus::Done); }));
    });
}

void reportSession(Invocation& invocation, const Session& session)
{
    invocation.console().print(Line(session.id.text + " is ") + statusOf(session) + ".");
    invocation.finish(encode(session));
}

/// Another process's engine goes on by itself. This one's works only while the command lasts.
void carryOn(Invocation& invocation, const Session& session, Cursor transcriptEnd)
{
    if (!invocation.ownsEngine() || session.status != SessionStatus::Running)
        return reportSession(invocation, session);
    Conversation::follow(invocation, session.id, transcriptEnd, Decisions::Ask,
                         [&invocation](const Session& rested) { finishWithSession(invocation, rested); });
}

void startSession(Invocation& invocation)
{
    startRequestedSession(invocation, [&invocation](const Session& session) { carryOn(invocation, session, {}); });
}

void resumeSession(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    findTranscriptEnd(invocation, namedSession(invocation), [&invocation](Cursor end) {
        invocation.send(ResumeSession{namedSession(invocation)},
                        [&invocation, end](const Session& session) { carryOn(invocation, session, end); });
    });
}

template<class C>
void haltSession(Invocation& invocation)
{
    if (invocation.openConnection()) {
        invocation.send(C{namedSession(invocation)},
                        [&invocation](const Session& session) { reportSession(invocation, session); });
    }
}

} // namespace

Verbs sessionsVerbs()
{
    const QString waits = "If the desktop or a server runs the workspace, it returns at once and the agent works "
                          "there. Otherwise it follows the session as \"belay ask\" does.";
    return {
        {.name = "sessions list",
         .summary = "List conversations, newest first",
         .options = withPaging({}),
         .run = listSessions},
        {.name = "sessions show", .operands = {"ID"}, .summary = "Show a session's transcript", .run = showSession},
        {.name = "sessions start",
         .operands = {"[PROMPT...]"},
         .summary = "Start a session; without a prompt it is idle",
         .options = agentOptions(),
         .run = startSession,
         .details = waits},
        {.name = "sessions pause",
         .operands = {"ID"},
         .summary = "Let no further step start",
         .run = haltSession<PauseSession>},
        {.name = "sessions resume",
         .operands = {"ID"},
         .summary = "Go on with a paused, failed or interrupted session",
         .run = resumeSession,
         .details = waits},
        {.name = "sessions stop",
         .operands = {"ID"},
         .summary = "End a session and withdraw its proposals",
         .run = haltSession<StopSession>},
    };
}

} // namespace belay
