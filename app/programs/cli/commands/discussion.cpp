#include "app/programs/cli/dialogue/asking.h"
#include "app/programs/cli/text/discussion_text.h"
#include "models/client/replies.h"

namespace belay {
namespace {

void finishWithDiscussion(Invocation& invocation, const Action& action)
{
    if (invocation.wantsJson()) {
        return actionAsJson(invocation.connection(), action, &invocation,
                            invocation.then<Json>([&invocation](const Json& whole) { invocation.finish(whole); }));
    }
    invocation.end(ExitStatus::Done);
}

void commentOnAction(Invocation& invocation)
{
    const QStringList& words = invocation.arguments().operands;
    const CommentOnAction comment{{words.front()}, words.mid(1).join(' '), invocation.arguments().has("ask")};
    if (!invocation.openConnection())
        return;
    if (!comment.ask) {
        return invocation.send(comment, [&invocation](const Action& action) {
            invocation.console().print(QString("Your comment is on %1.").arg(action.id.text));
            finishWithDiscussion(invocation, action);
        });
    }
    askAboutCard(invocation, comment.id, comment.text, &invocation,
                 invocation.then<Action>([&invocation](const Action& action) {
                     if (action.id.text != invocation.arguments().operands.front()) {
                         invocation.console().print(
                             Line(action.id.text + " replaces it: ", Style::Attention)
                             + Line(invocation.commandLine("actions show " + action.id.text), Style::Accent));
                     }
                     finishWithDiscussion(invocation, action);
                 }));
}

void traceAction(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    const TraceAction query{{invocation.arguments().operands.front()}, invocation.arguments().value("find")};
    invocation.query(query, [&invocation](const Trace& trace) {
        invocation.console().printLines(traceLines(invocation, trace));
        invocation.finish(encode(trace));
    });
}

} // namespace

Verbs discussionVerbs()
{
    return {
        {.name = "actions comment",
         .operands = {"ID", "TEXT..."},
         .summary = "Leave a remark on a card, or ask its agent about it",
         .options = {{"ask", "", "Ask the agent, and wait for its answer. The card goes on waiting"}},
         .run = commentOnAction,
         .details = "A remark is for the team, and no agent sees it. When asked, the agent may read, answer, or "
                    "replace or withdraw its proposal."},
        {.name = "actions trace",
         .operands = {"ID"},
         .summary = "Show what the agent had read before a card, and the notes that it kept",
         .options = {{"find", "TEXT", "Only what holds this text, shown where it stands"}},
         .run = traceAction},
    };
}

} // namespace belay
