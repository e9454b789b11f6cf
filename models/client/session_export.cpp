#include "models/client/session_export.h"

#include "models/base/text.h"
#include "models/client/replies.h"

#include <QRegularExpression>

namespace belay {
namespace {

struct WholeSession
{
    Session session;
    std::vector<Message> messages;

    static void fields(auto& self, auto field)
    {
        field("session", self.session);
        field("messages", self.messages);
    }
};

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

QString headingOf(const Message& message)
{
    switch (message.role) {
    case MessageRole::User:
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

QByteArray markdownOf(const WholeSession& whole)
{
    const Session& session = whole.session;
    QString text =
        QString("# %1\n\n- Session: %2\n- Status: %3\n- Agents: %4\n- Model: %5\n- Started: %6\n\n")
            .arg(inlineMarkdown(session.title.isEmpty() ? "Untitled session" : session.title),
                 inlineMarkdown(session.id.text), nameOf(session.status), inlineMarkdown(session.agents.join(", ")),
                 inlineMarkdown(session.model), toIsoText(session.createdAt));
    for (const Message& message : whole.messages) {
        text += QString("## %1 · %2\n\n").arg(inlineMarkdown(headingOf(message)), toIsoText(message.time));
        text += message.role == MessageRole::Tool ? fencedMarkdown(message.text) : proseMarkdown(message.text);
        for (const ToolCall& call : message.toolCalls)
            text += "Calls " + inlineMarkdown(call.name) + ":\n\n" + fencedMarkdown(toText(call.arguments, 2), "json");
    }
    return text.chopped(1).toUtf8();
}

/// Reads the rest of each long message, from the one at `index` on.
void completeTexts(Connection& connection, const std::shared_ptr<WholeSession>& whole, std::size_t index,
                   QObject* context, const Callback<Done>& done)
{
    while (index < whole->messages.size() && whole->messages[index].text.size() >= whole->messages[index].length)
        ++index;
    if (index == whole->messages.size())
        return done(Done{});
    readWholeMessage(connection, whole->messages[index], context, [=, &connection](const Result<QString>& text) {
        if (!text)
            return done(text.error());
        whole->messages[index].text = *text;
        completeTexts(connection, whole, index + 1, context, done);
    });
}

} // namespace

TranscriptFormat transcriptFormatFor(const QString& fileName)
{
    return fileName.endsWith(".json", Qt::CaseInsensitive) ? TranscriptFormat::Json : TranscriptFormat::Markdown;
}

void exportSession(Connection& connection, const SessionId& id, TranscriptFormat format, QObject* context,
                   const Callback<QByteArray>& done)
{
    const auto whole = std::make_shared<WholeSession>();
    const auto write = [whole, format, done](const Result<>& completed) {
        if (!completed)
            return done(completed.error());
        done(format == TranscriptFormat::Json ? toBytes(encode(*whole), 2) + '\n' : markdownOf(*whole));
    };
    const auto takeMessages = [=, &connection](Result<std::vector<Message>> messages) {
        if (!messages)
            return done(messages.error());
        whole->messages = *std::move(messages);
        completeTexts(connection, whole, 0, context, write);
    };
    connection.query(GetSession{id}, context, [=, &connection](const Result<Session>& session) {
        if (!session)
            return done(session.error());
        whole->session = *session;
        queryAll(connection, ListMessages{.id = id, .limit = maxPageSize}, context, takeMessages);
    });
}

} // namespace belay
