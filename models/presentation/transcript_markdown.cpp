#include "models/presentation/transcript_markdown.h"

#include "models/base/enum_names.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

QString inlineMarkdown(const QString& text)
{
    static const QRegularExpression markup(R"(([\\`*_\[\]<>&#|~!]))");
    return revealInvisible(text).replace(markup, R"(\\1)");
}

QString fencedMarkdown(const QString& text, const QString& language = {})
{
    qsizetype longest = 2;
    qsizetype run = 0;
    for (const QChar character : text) {
        run = character == '`' ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    const QString fence(longest + 1, '`');
    return fence + language + '\n' + text + '\n' + fence + "\n\n";
}

/// A quotation ends with its last line whatever it holds, but only a fence disarms HTML and images.
QString proseMarkdown(QString text)
{
    static const QRegularExpression lineBreak(R"(\r\n?|\n)");
    if (text.contains('<') || text.contains("!["))
        return fencedMarkdown(text);
    return text.isEmpty() ? QString() : "> " + text.replace(lineBreak, "\n> ") + "\n\n";
}

bool isResult(const Message& message)
{
    return message.role == MessageRole::Tool || message.origin == Origin::Result;
}

QString headingOf(const Message& message)
{
    switch (isResult(message) ? MessageRole::Tool : message.role) {
    case MessageRole::User:
        if (message.origin == Origin::Outside)
            return "Data from outside, for " + message.agent;
        if (message.origin == Origin::Question)
            return QString("%1 to %2, about %3").arg(message.author, message.agent, message.actionId.text);
        return QString(message.origin == Origin::Command ? "%1 to %2, as a command%3" : "%1 to %2%3")
            .arg(message.author, message.shared ? "the crew" : message.agent,
                 isQueued(message) ? " (not delivered)" : "");
    case MessageRole::Assistant:
        return message.offline ? message.author + " (offline model)" : message.author;
    case MessageRole::Tool:
        return QString(message.isError ? "%1 failed for %2" : "Result of %1 for %2").arg(message.tool, message.agent);
    case MessageRole::Notice:
        break;
    }
    return "Notice";
}

} // namespace

QByteArray transcriptAsMarkdown(const Session& session, const std::vector<Message>& messages)
{
    QString text =
        QString("# %1\n\n- Session: %2\n- Status: %3\n- Agents: %4\n- Model: %5\n- Started: %6\n\n")
            .arg(inlineMarkdown(session.title.isEmpty() ? "Untitled session" : session.title),
                 inlineMarkdown(session.id.text), nameOf(session.status), inlineMarkdown(session.agents.join(", ")),
                 inlineMarkdown(session.model), toIsoText(session.createdAt));
    for (const Message& message : messages) {
        text += QString("## %1 · %2\n\n").arg(inlineMarkdown(headingOf(message)), toIsoText(message.time));
        text += isResult(message) ? fencedMarkdown(message.text) : proseMarkdown(message.text);
        for (const ToolCall& call : message.toolCalls)
            text += "Calls " + inlineMarkdown(call.name) + ":\n\n" + fencedMarkdown(toText(call.arguments, 2), "json");
    }
    return text.chopped(1).toUtf8();
}

} // namespace belay
