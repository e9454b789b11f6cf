#include "app/engine/rules/discussion.h"

#include "app/engine/rules/choices.h"
#include "app/engine/rules/needs.h"
#include "app/engine/rules/sessions.h"
#include "models/base/text.h"
#include "models/protocol/coordination_tools.h"

namespace belay::rules {
namespace {

Result<> addComment(Draft& draft, ActionRecord& record, Comment::Kind kind, const QString& by, const QString& given)
{
    const QString text = given.trimmed();
    const QString field = kind == Comment::Kind::Approval ? "note" : "text";
    if (text.isEmpty())
        return Error{ErrorCode::Invalid, QString("\"%1\" must not be empty.").arg(field)};
    if (text.size() > Comment::longest) {
        return Error{ErrorCode::LimitExceeded,
                     QString("\"%1\" may hold at most %2.").arg(field, counted(Comment::longest, "character"))};
    }
    // Agents have room of their own, so that one can neither silence the people nor be left unable to answer.
    const auto takesSameRoom = [kind](const Comment& comment) {
        return (comment.kind == Comment::Kind::Answer) == (kind == Comment::Kind::Answer);
    };
    std::vector<Comment>& comments = record.action.comments;
    if (std::ranges::count_if(comments, takesSameRoom) >= Comment::mostOnACard) {
        return Error{ErrorCode::LimitExceeded,
                     QString("The card already has the limit of %1.").arg(counted(Comment::mostOnACard, "comment"))};
    }
    comments.push_back({draft.context().nextNumber(), kind, by, draft.now(), text});

    // Only an approval's note is kept for good, like a rejection's reason. The rest may quote rows or a transcript.
    constexpr std::array summaries{"a remark", "a question to its agent", "its agent has answered", "a note: "};
    const bool isKept = kind == Comment::Kind::Approval;
    Event& event = draft.log(record.action, EventType::ActionCommented, Severity::Info,
                             summaries.at(static_cast<std::size_t>(kind)) + (isKept ? text : QString()));
    event.actor = by;
    event.details["comment"] = comments.back().number;
    event.details["kind"] = nameOf(kind);
    if (isKept)
        event.details["note"] = text;
    return Done{};
}

/// A guest, or a client without a session, finds the question when it next looks at its card.
Result<> passOnQuestion(Draft& draft, const ActionRecord& record)
{
    if (record.agentId.isEmpty() || draft.find(record.agentId)->isGuest())
        return Done{};
    noteAdviser(draft, record);
    Agent& agent = draft.edit(record.agentId);
    const Comment& question = record.action.comments.back();
    const Result<Message*> message = enqueue(draft, agent, Origin::Question, question.by, question.text);
    if (!message)
        return message.error();
    (*message)->actionId = agent.inbox.back().card = record.action.id;
    return Done{};
}

/// Two long texts are cut to where they differ.
std::pair<QString, QString> differingParts(QString before, QString after)
{
    constexpr qsizetype longest = 200;
    constexpr qsizetype lead = 40;
    const qsizetype same =
        std::mismatch(before.cbegin(), before.cend(), after.cbegin(), after.cend()).first - before.cbegin();
    if (std::max(before.size(), after.size()) > longest && same > lead) {
        const qsizetype start = startOf(before, same - lead).size();
        before = "…" + before.mid(start);
        after = "…" + after.mid(start);
    }
    return {shortened(before, longest), shortened(after, longest)};
}

} // namespace

Result<Subject> handle(Draft& draft, const CommentOnAction& command)
{
    const bool isAgent = draft.role() == Role::Agent;
    if (const ActionRecord* found = draft.find(command.id); found && isAgent && ownerOf(found->action) != draft.actor())
        return noSuch(command.id);
    if (command.ask && isAgent)
        return forbidden({draft.actor(), draft.role()}, "ask an agent about its card");
    const CardChoice choice = command.ask ? CardChoice::Ask : CardChoice::Comment;
    if (const auto open = cardOpenTo(draft.records(), command.id, choice, draft.now()); !open)
        return open.error();

    ActionRecord& record = draft.edit(command.id);
    const Comment::Kind kind = isAgent ? Comment::Kind::Answer
        : command.ask                  ? Comment::Kind::Question
                                       : Comment::Kind::Remark;
    if (const Result<> added = isAgent ? addAnswer(draft, record, draft.actor(), command.text)
                                       : addComment(draft, record, kind, draft.actor(), command.text);
        !added)
        return added.error();
    if (const Result<> passed = command.ask ? passOnQuestion(draft, record) : Done{}; !passed)
        return passed.error();
    return Subject(command.id);
}

Result<> noteApproval(Draft& draft, ActionRecord& record, const QString& note)
{
    if (note.trimmed().isEmpty())
        return Done{};
    noteAdviser(draft, record);
    return addComment(draft, record, Comment::Kind::Approval, draft.actor(), note);
}

Result<> addAnswer(Draft& draft, ActionRecord& record, const QString& by, const QString& text)
{
    return addComment(draft, record, Comment::Kind::Answer, by, text);
}

void takeAnswerForCards(Draft& draft, Agent& agent, const ModelReply& reply)
{
    const auto changesCards = [](const ToolCall& call) {
        return call.name == withdrawActionTool || !stringIn(member(call.arguments, "replaces")).isEmpty();
    };
    const QString text = shortened(reply.text.trimmed(), Comment::longest);
    const bool isLastWord = reply.toolCalls.empty();
    if (!isLastWord && (text.isEmpty() || std::ranges::none_of(reply.toolCalls, changesCards)))
        return;
    for (const ActionId& id : agent.answering) {
        // An answer for which the card has no room is still in the transcript.
        if (draft.find(id))
            std::ignore = addAnswer(draft, draft.edit(id), agent.path.join('/'), text);
    }
    if (isLastWord)
        agent.answering.clear();
}

void moveQuestions(Agent& agent, const ActionId& from, const ActionId& to)
{
    std::ranges::replace(agent.answering, from, to);
    for (Queued& queued : agent.inbox) {
        if (queued.card == from)
            queued.card = to;
    }
}

QStringList parameterChanges(const Json& before, const Json& after)
{
    QStringList changes;
    for (const auto& item : after.items()) {
        const Json& earlier = member(before, item.key().c_str());
        if (earlier == item.value())
            continue;
        const auto [from, to] = differingParts(toText(earlier), toText(item.value()));
        changes << QString("changed %1 from %2 to %3").arg(shortened(exactText(item.key()), 80), from, to);
    }
    return changes;
}

void eraseWords(ActionRecord& record)
{
    Action& action = record.action;
    record.reasonSalt.clear();
    action.reason.clear();
    action.request.clear();
    action.titleBy.clear();
    action.title = action.computedTitle;
    std::erase_if(action.comments, [](const Comment& comment) {
        return comment.kind == Comment::Kind::Question || comment.kind == Comment::Kind::Answer;
    });
}

} // namespace belay::rules
