#include "app/engine/rules/coordination.h"

#include "app/engine/rules/calls.h"
#include "app/engine/rules/needs.h"
#include "app/engine/rules/own_cards.h"
#include "app/engine/rules/sessions.h"
#include "models/base/names.h"
#include "models/base/text.h"
#include "models/protocol/coordination_tools.h"

namespace belay::rules {
namespace {

using Progress = Result<std::optional<ToolOutput>>;

constexpr qsizetype maxNoteLength = 2'000;
constexpr qsizetype maxOptions = 12;

Error missing(const char* argument)
{
    return {ErrorCode::Invalid, QString("\"%1\" must not be empty.").arg(argument)};
}

Progress finished(const QString& text, const QString& summary)
{
    return std::optional(ToolOutput{text, summary});
}

void announce(Draft& draft, const Agent& agent, const OpenCall& open, const QString& text)
{
    Message& notice = draft.write(agent, MessageRole::Notice, text);
    notice.callId = open.call.id;
    notice.tool = open.call.name;
}

Progress spawn(Draft& draft, Agent& parent, OpenCall& open)
{
    const auto given = arguments::readLeniently<arguments::SpawnAgentTool>(open.call.arguments);
    if (!given)
        return given.error();
    if (const auto named = checkAgentName(given->agent); !named)
        return named.error();
    if (given->task.trimmed().isEmpty() || given->task.size() > maxInputBytes)
        return Error{ErrorCode::Invalid, "\"task\" must say what to do, in at most 4 MiB."};
    if (const int limit = draft.context().setup.limits().subagentDepth; parent.path.size() > limit)
        return Error{ErrorCode::LimitExceeded,
                     QString("Subagents may nest only %1 deep. Do this task yourself.").arg(limit)};

    const auto added = addAgent(
        draft, draft.edit(parent.sessionId), given->agent,
        {.parent = parent.id, .path = parent.path, .requestedModel = parent.requestedModel, .llm = parent.llm});
    if (!added)
        return added.error();
    Agent& child = **added;
    if (const auto task = enqueue(draft, child, Origin::Agent, parent.name, given->task); !task)
        return task.error();
    open.child = child.id;
    open.call.arguments = Json::object();
    draft.log(parent, EventType::AgentSpawned, Severity::Info, child.name).details = {{"agent", child.name},
                                                                                      {"model", child.model}};
    return std::optional<ToolOutput>();
}

Progress sendNote(Draft& draft, const Agent& sender, const arguments::CallTowerTool& given)
{
    const auto recipient = agentToEdit(draft, *draft.find(sender.sessionId), given.to);
    if (!recipient)
        return recipient.error();
    if ((*recipient)->endedAt || (*recipient)->id == sender.id)
        return Error{
            ErrorCode::Invalid,
            QString("A note must go to another agent that is still working, and %1 is not one.").arg(given.to)};
    if (const auto note = enqueue(draft, **recipient, Origin::Agent, sender.name, given.message); !note)
        return note.error();
    draft.log(sender, EventType::NoteSent, Severity::Info, "to " + given.to).details = {{"to", given.to}};
    return finished(QString("%1 gets the note with its next turn.").arg(given.to), "note to " + given.to);
}

Progress ask(Draft& draft, const Agent& agent, OpenCall& open, const arguments::CallTowerTool& given)
{
    // An agent that is blocked needs an answer, even if it phrased no question.
    Question question = given.question ? Question{.text = given.question->text, .options = given.question->options}
                                       : Question{.text = given.message};
    const auto tooLong = [](const QString& text) { return text.size() > maxNoteLength; };
    if (question.text.trimmed().isEmpty())
        return missing("question.text");
    if (tooLong(question.text) || question.options.size() > maxOptions
        || std::ranges::any_of(question.options, tooLong)) {
        return Error{ErrorCode::LimitExceeded,
                     QString("A question may have %1 options, and it and each option %2.")
                         .arg(QString::number(maxOptions), counted(maxNoteLength, "character"))};
    }
    question.number = draft.context().nextNumber();
    question.agent = agent.name;
    question.askedAt = draft.now();
    const bool hasPreface = !given.message.isEmpty() && given.message != question.text;
    announce(draft, agent, open, (hasPreface ? given.message + '\n' : QString()) + "Question: " + question.text);
    draft.log(agent, EventType::QuestionAsked, Severity::Attention, "waits for an answer").details = {
        {"question", question.number}};
    open.question = question;
    return std::optional<ToolOutput>();
}

Progress callTower(Draft& draft, Agent& agent, OpenCall& open)
{
    const auto given = arguments::readLeniently<arguments::CallTowerTool>(open.call.arguments);
    if (!given)
        return given.error();
    if (given->message.trimmed().isEmpty() && !given->question)
        return missing("message");
    const bool toAgent = !given->to.isEmpty()
        && (draft.find(agentIdOf(agent.sessionId, given->to)) || !QStringList{"operator", "tower"}.contains(given->to));
    if (toAgent && given->question)
        return Error{ErrorCode::Invalid, "Only the operator answers a question. Leave out \"to\" or \"question\"."};
    if (toAgent && agent.isGuest())
        return Error{ErrorCode::Invalid, "There is no other agent in your session. Leave out \"to\"."};
    if (toAgent)
        return sendNote(draft, agent, *given);
    if (given->question || given->why == arguments::TowerReason::Blocked)
        return ask(draft, agent, open, *given);
    announce(draft, agent, open, "Milestone: " + given->message);
    draft.log(agent, EventType::MilestonePosted, Severity::Success, QString("in turn %1").arg(agent.turn));
    return finished("The operator can see it.", "milestone");
}

Progress remember(Draft& draft, const Agent& agent, const OpenCall& open)
{
    const auto given = arguments::readLeniently<arguments::RememberTool>(open.call.arguments);
    if (!given)
        return given.error();
    const QString text = given->text.trimmed();
    if (text.isEmpty())
        return missing("text");
    if (text.size() > maxNoteLength)
        return Error{ErrorCode::LimitExceeded,
                     QString("A memory may hold at most %1.").arg(counted(maxNoteLength, "character"))};
    draft.change().memories.push_back({draft.context().nextNumber(), agent.kind, text, draft.now(), agent.sessionId,
                                       agent.privateTo, agent.requestSeq});
    return finished("You will have it in later sessions.", "remembered");
}

} // namespace

bool isCoordinationTool(const QString& tool)
{
    return tool == spawnAgentTool || tool == callTowerTool || tool == rememberTool || tool == withdrawActionTool
        || tool == commentActionTool;
}

Progress coordinate(Draft& draft, Agent& agent, OpenCall& open)
{
    if (open.call.name == spawnAgentTool)
        return spawn(draft, agent, open);
    if (open.call.name == withdrawActionTool || open.call.name == commentActionTool) {
        // A withdrawal ends another call, which moves this one.
        const ToolCall call = open.call;
        const Result<ToolOutput> output = call.name == withdrawActionTool
            ? withdrawOwnCard(draft, agent, call.arguments)
            : commentOnOwnCard(draft, agent, call.arguments);
        return output ? finished(output->text, output->summary) : output.error();
    }
    return open.call.name == callTowerTool ? callTower(draft, agent, open) : remember(draft, agent, open);
}

void finishSubagent(Draft& draft, Agent& child, const Result<QString>& answer)
{
    child.endedAt = draft.now();
    const QString ending = child.stopped ? "stopped" : child.failed ? "failed" : "done";
    if (!child.stopped)
        draft.log(child, EventType::AgentFinished, answer ? Severity::Info : Severity::Danger,
                  answer ? ending : answer.error().message);

    Agent& parent = draft.edit(child.parent);
    const QString callId = std::ranges::find(parent.calls, child.id, &OpenCall::child)->call.id;
    const QString text = answer ? *answer : QString("%1 gave no answer. %2").arg(child.name, answer.error().message);
    answerCall(draft, parent, callId, text, child.name + ' ' + ending).isError = !answer;
}

Result<Subject> handle(Draft& draft, const AnswerQuestion& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    const Session& session = **found;
    if (command.text.trimmed().isEmpty())
        return missing("text");
    const auto question = std::ranges::find(session.questions, command.question, &Question::number);
    if (question == session.questions.end()) {
        return Error{ErrorCode::Conflict,
                     QString("Session %1 has no open question %2. Someone may have answered it already.")
                         .arg(session.id.text, QString::number(command.question))};
    }
    Agent& agent = draft.edit(agentIdOf(session.id, question->agent));
    const auto open = std::ranges::find_if(agent.calls, [&command](const OpenCall& call) {
        return call.question && call.question->number == command.question;
    });
    answerCall(draft, agent, open->call.id, toText({{"answer", command.text}, {"answered_by", draft.actor()}}),
               QString("%1 answered: %2").arg(draft.actor(), shortened(startOf(command.text, 1000).simplified(), 200)));
    noteAsker(draft, **found);
    draft.log(session, EventType::QuestionAnswered, Severity::Info, "for " + agent.name).details = {
        {"question", command.question}};
    return Subject(session.id);
}

} // namespace belay::rules
