#include "app/programs/cli/text/transcript.h"

#include "app/programs/cli/text/session_facts.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/client/replies.h"

namespace belay {

Transcript::Transcript(Invocation& invocation, SessionId id, Kind kind, Cursor after, QObject* parent)
    : QObject(parent),
      m_invocation(invocation),
      m_console(invocation.console()),
      m_id(std::move(id)),
      m_kind(kind),
      m_after(after),
      m_answer(m_console)
{ }

void Transcript::catchUp(const Callback<Done>& done)
{
    m_invocation.connection().query(ListMessages{.id = m_id, .after = m_after}, this,
                                    [this, done](Result<Page<Message>> page) {
                                        if (!page)
                                            return done(page.error());
                                        printFrom(std::make_shared<Page<Message>>(*std::move(page)), 0, done);
                                    });
}

void Transcript::printFrom(const std::shared_ptr<Page<Message>>& page, std::size_t index, const Callback<Done>& done)
{
    for (; index < page->items.size(); ++index) {
        const Message& message = page->items[index];
        if (message.role != MessageRole::Tool && message.origin != Origin::Result
            && message.length > message.text.size()) {
            return readWholeMessage(m_invocation.connection(), message, this,
                                    [this, page, index, done](const Result<QString>& text) {
                                        if (!text)
                                            return done(text.error());
                                        printMessage(page->items[index], *text);
                                        printFrom(page, index + 1, done);
                                    });
        }
        printMessage(message, message.text);
    }
    if (page->next)
        return catchUp(done);
    done(Done{});
}

void Transcript::printMessage(const Message& message, const QString& text)
{
    m_after = message.seq;
    switch (message.role) {
    case MessageRole::User:
        printIncoming(message, text);
        break;
    case MessageRole::Assistant:
        printAnswer(message.author, message.offline, text);
        abandonDraft();
        m_answeredTurn = std::max(m_answeredTurn, message.turn);
        for (const ToolCall& call : message.toolCalls)
            m_openCalls[{message.turn, call.id}] = call;
        break;
    case MessageRole::Tool:
        printStep(toolLine(message));
        break;
    case MessageRole::Notice:
        printNotice(message, text);
        break;
    }
}

void Transcript::printIncoming(const Message& message, const QString& text)
{
    if (message.origin == Origin::Result)
        return printStep(toolLine(message));
    const bool isCommand = message.origin == Origin::Command;
    const QString recipient = message.origin == Origin::Operator ? QString() : " → " + message.agent;
    Line heading(message.author + recipient, Style::Strong);
    if (isCommand)
        heading += Line("  command", Style::Accent);
    if (message.origin == Origin::Outside)
        heading += Line("  data from outside", Style::Attention);
    if (message.origin == Origin::Question)
        heading += Line("  about " + message.actionId.text, Style::Accent);
    if (m_kind == Kind::Live) {
        if (!recipient.isEmpty())
            printStep("  " + heading + Line("  " + shortened(text, 300).simplified(), Style::Muted));
        return;
    }
    heading += Line("  " + localTime(message.time), Style::Muted);
    if (isCommand || isQueued(message))
        heading += "  " + deliveryOf(message);
    m_console.separate();
    m_console.print(heading);
    m_console.printLines(paragraph(text, Style::Plain, "  "));
    m_console.separate();
}

void Transcript::printNotice(const Message& notice, const QString& text)
{
    m_openCalls.erase({notice.turn, notice.callId});
    // Live, a failure is printed as the command's own error, a proposal as its card, and a question when it is asked.
    const bool isQuestion = !notice.callId.isEmpty() && text.startsWith("Question: ");
    if (m_kind == Kind::Live && (notice.isError || !notice.actionId.isEmpty() || isQuestion))
        return;
    const QString whose = m_namesAgents ? notice.agent + ": " : QString();
    for (const Line& line :
         paragraph(whose + text, notice.isError ? Style::Danger : Style::Attention, "  ", m_console.width()))
        printStep(line);
}

Line Transcript::toolLine(const Message& result)
{
    const auto call = m_openCalls.extract({result.turn, result.callId});
    const QString arguments = call ? ' ' + shortened(argumentsText(call.mapped().arguments), 300) : QString();
    const Line mark = result.isError ? Line("  ✗ ", Style::Danger) : Line("  · ", Style::Muted);
    QString outcome = result.isError && result.actionId.isEmpty() ? shortened(result.text, 300) : result.summary;
    // A wait for a subagent or a person is not timed.
    if (!result.isError && result.actionId.isEmpty() && result.duration.count() > 0)
        outcome += QString(", %1 ms").arg(result.duration.count());
    return mark + (m_namesAgents ? result.agent + "  " : QString()) + Line(result.tool, Style::Accent) + "  " + outcome
        + Line(arguments.trimmed().isEmpty() ? QString() : ' ' + arguments, Style::Muted);
}

void Transcript::printStep(const Line& line)
{
    abandonDraft();
    if (m_kind == Kind::Live)
        m_console.trace(line);
    else
        m_console.print(m_console.width() > 0 ? line.clipped(m_console.width()) : line);
}

void Transcript::printAnswer(const QString& author, bool offline, const QString& text)
{
    if (!text.startsWith(m_printed))
        abandonDraft();
    if (text.trimmed().isEmpty())
        return;
    if (m_printed.isEmpty()) {
        m_console.separate();
        m_console.print(Line(author, Style::Strong)
                        + Line(offline ? QString("  (%1)").arg(offlineLabel) : QString(), Style::Attention));
    }
    m_answer.add(text.sliced(m_printed.size()));
    m_printed = text;
}

void Transcript::addToDraft(const Delta& delta)
{
    const qint64 known = delta.turn == m_draft.turn ? m_draft.text.size() : 0;
    if (delta.offset > known)
        return;
    m_draft.turn = delta.turn;
    m_draft.author = delta.author;
    m_draft.text.truncate(delta.offset);
    m_draft.text += delta.text;
}

void Transcript::printDraft(bool offline)
{
    // Text that a retry takes back cannot be unwritten, so only a person gets to see it early.
    if (m_console.isLive() && m_draft.turn > m_answeredTurn && !m_draft.text.isEmpty())
        printAnswer(m_draft.author, offline, m_draft.text);
}

void Transcript::abandonDraft()
{
    if (m_printed.isEmpty())
        return;
    m_answer.finish();
    if (std::exchange(m_printed, {}) == m_draft.text)
        m_draft.text.clear();
}

QStringList Transcript::runningTools() const
{
    QStringList names;
    for (const auto& [id, call] : m_openCalls)
        names << call.name;
    names.removeDuplicates();
    return names;
}

} // namespace belay
