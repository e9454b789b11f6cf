#include "app/programs/cli/dialogue/named_session.h"
#include "app/programs/cli/options/budget_options.h"
#include "app/programs/cli/text/session_facts.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/client/replies.h"

namespace belay {
namespace {

/// Stays until the sessions have come to rest, since no other process would run them.
void awaitEach(Invocation& invocation, const Controlled& controlled, std::size_t index)
{
    if (index == controlled.sessions.size())
        return invocation.finish(encode(controlled));
    invocation.console().setProgress("Running " + counted(std::ssize(controlled.sessions), "session"));
    awaitRest(invocation.connection(), controlled.sessions[index], &invocation,
              invocation.then<Session>([&invocation, controlled, index](const Session& session) {
                  invocation.console().print(Line(session.id.text + " is ") + statusOf(session) + ".");
                  awaitEach(invocation, controlled, index + 1);
              }));
}

void controlAll(Invocation& invocation, Control control)
{
    invocation.send(ControlAll{control}, [&invocation, control](const Controlled& controlled) {
        constexpr std::array verbs{"Paused ", "Resumed ", "Stopped "};
        invocation.console().print(verbs.at(static_cast<std::size_t>(control))
                                   + counted(std::ssize(controlled.sessions), "session") + '.');
        if (control != Control::Resume) {
            return invocation.query(ListAutomations{}, [&invocation, controlled](const Page<Automation>& held) {
                if (!held.items.empty())
                    invocation.console().print(R"(Automations are held until "belay sessions resume --all".)");
                invocation.finish(encode(controlled));
            });
        }
        if (!invocation.ownsEngine())
            return invocation.finish(encode(controlled));
        invocation.failOnEngineProblem();
        invocation.onInterrupt([&invocation] {
            invocation.send(ControlAll{Control::Pause}, [&invocation](const Controlled& /*paused*/) {
                invocation.fail({ErrorCode::Unavailable, "Interrupted. Every session that ran is paused."});
            });
        });
        awaitEach(invocation, controlled, 0);
    });
}

template<class C, Control control>
void controlSession(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    if (arguments.has("all") && (arguments.has("agent") || !arguments.operands.isEmpty()))
        return invocation.failUsage("--all takes no ID and no --agent.");
    if (!arguments.has("all") && arguments.operands.value(0).trimmed().isEmpty())
        return invocation.failUsage("ID is missing. For every session, give --all.");
    if (!invocation.openConnection())
        return;
    if (arguments.has("all"))
        return controlAll(invocation, control);

    const C command{namedSession(invocation), arguments.value("agent")};
    if (control == Control::Resume)
        return sendAndCarryOn(invocation, command);
    invocation.send(command, [&invocation, agent = command.agent](const Session& session) {
        if (!agent.isEmpty())
            invocation.console().print(agent + (control == Control::Pause ? " is paused." : " is stopped."));
        if (session.working && invocation.ownsEngine()) {
            invocation.console().note("Nothing runs the others now. To go on: "
                                      + invocation.commandLine("sessions resume " + shellWord(session.id.text)));
        }
        reportSession(invocation, session);
    });
}

void reportCommand(Invocation& invocation, const Message& command)
{
    invocation.console().separate();
    invocation.console().print(Line(QString("The command for %1 is ").arg(command.agent)) + deliveryOf(command) + ".");
    invocation.query(GetSession{command.sessionId}, [&invocation, command](const Session& session) {
        const bool hasEnded =
            session.status == SessionStatus::Stopped || (session.status == SessionStatus::Completed && session.crew);
        if (isQueued(command) && hasEnded) {
            invocation.console().note("The session has ended, so it waits for a follow-up: "
                                          + invocation.commandLine("ask --session " + shellWord(session.id.text))
                                          + " PROMPT",
                                      Style::Attention);
        }
        invocation.finish(encode(command));
    });
}

/// The exit status tells of the command alone, which is kept whatever becomes of the session.
void followCommand(Invocation& invocation, const Message& command)
{
    Conversation::follow(
        invocation, command.sessionId, command.seq, Decisions::Ask, [&invocation, command](const Session& rested) {
            noteSessionTrouble(invocation, rested);
            invocation.query(ListMessages{.id = rested.id, .after = command.seq - 1, .limit = 1},
                             [&invocation, command](const Page<Message>& page) {
                                 reportCommand(invocation, page.items.empty() ? command : page.items.front());
                             });
        });
}

void steerAgent(Invocation& invocation)
{
    const QStringList& operands = invocation.arguments().operands;
    if (!invocation.openConnection())
        return;
    invocation.send(
        SteerAgent{namedSession(invocation), operands[1], operands[2]}, [&invocation](const Message& command) {
            return invocation.ownsEngine() ? followCommand(invocation, command) : reportCommand(invocation, command);
        });
}

void changeBudget(Invocation& invocation)
{
    if (Budget checked; !readBudget(invocation, checked) || !invocation.openConnection())
        return;
    invocation.query(GetSession{namedSession(invocation)}, [&invocation](const Session& session) {
        SetBudget command{session.id, session.budget};
        if (!readBudget(invocation, command.budget))
            return;
        findTranscriptEnd(invocation, session.id, [&invocation, session, command](Cursor end) {
            const auto report = [&invocation, end](const Session& changed) {
                invocation.console().print("Budget: " + budgetText(changed.budget) + '.');
                carryOn(invocation, changed, end);
            };
            if (namesABudget(invocation.arguments()))
                return invocation.send(command, report);
            invocation.console().printLines(sessionFacts(session));
            invocation.finish(encode(session));
        });
    });
}

void answerQuestion(Invocation& invocation)
{
    std::optional<qint64> number;
    if (!invocation.readNumber("question", 1, std::numeric_limits<qint64>::max(), number)
        || !invocation.openConnection())
        return;
    invocation.query(GetSession{namedSession(invocation)}, [&invocation, number](const Session& session) {
        if (!number && session.questions.empty())
            return invocation.fail(
                {ErrorCode::Conflict, QString("Session %1 has no open question.").arg(session.id.text)});
        if (!number && session.questions.size() > 1) {
            return invocation.failUsage(
                QString("The session has %1. Name one with --question; \"%2\" lists them.")
                    .arg(counted(std::ssize(session.questions), "open question"),
                         invocation.commandLine("sessions show " + shellWord(session.id.text))));
        }
        const qint64 question = number ? *number : session.questions.front().number;
        sendAndCarryOn(invocation, AnswerQuestion{session.id, question, invocation.arguments().operands[1]});
    });
}

std::vector<Option> scopeOptions()
{
    return {{"agent", "NAME", "Only this agent, with its subagents"}, {"all", "", "Every session, instead of ID"}};
}

} // namespace

Verbs controlVerbs()
{
    const QString waits = "If the desktop or a server runs the workspace, it returns at once and the agent works "
                          "there. Otherwise it follows the session as \"belay ask\" does.";
    return {
        {.name = "sessions pause",
         .operands = {"[ID]"},
         .summary = "Let no further step start",
         .options = scopeOptions(),
         .run = controlSession<PauseSession, Control::Pause>},
        {.name = "sessions resume",
         .operands = {"[ID]"},
         .summary = "Go on with a paused, failed or interrupted session",
         .options = scopeOptions(),
         .run = controlSession<ResumeSession, Control::Resume>,
         .details = waits},
        {.name = "sessions stop",
         .operands = {"[ID]"},
         .summary = "End a session and withdraw its proposals",
         .options = scopeOptions(),
         .run = controlSession<StopSession, Control::Stop>},
        {.name = "sessions steer",
         .operands = {"ID", "AGENT", "TEXT..."},
         .summary = "Send an agent a command that overrides its task",
         .run = steerAgent,
         .details = waits},
        {.name = "sessions budget",
         .operands = {"ID"},
         .summary = "Show or change what a session may spend",
         .options = budgetOptions(),
         .run = changeBudget,
         .details =
             "Limits that are left out stay as they are. A session that its budget paused goes on if there is room."},
        {.name = "sessions answer",
         .operands = {"ID", "TEXT..."},
         .summary = "Answer an agent's question",
         .options = {{"question", "NUMBER", "Which one, if several are open"}},
         .run = answerQuestion,
         .details = waits},
    };
}

} // namespace belay
