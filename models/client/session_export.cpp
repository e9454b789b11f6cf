#include "models/client/session_export.h"

#include "models/client/replies.h"
#include "models/presentation/transcript_markdown.h"

namespace belay {
namespace {

/// Reads the rest of each long message, from the one at `index` on.
void completeTexts(Connection& connection, const std::shared_ptr<WholeSession>& whole, std::size_t index,
                   QObject* context, const Callback<WholeSession>& done)
{
    while (index < whole->messages.size() && whole->messages[index].text.size() >= whole->messages[index].length)
        ++index;
    if (index == whole->messages.size())
        return done(std::move(*whole));
    readWholeMessage(connection, whole->messages[index], context, [=, &connection](const Result<QString>& text) {
        if (!text)
            return done(text.error());
        whole->messages[index].text = *text;
        completeTexts(connection, whole, index + 1, context, done);
    });
}

} // namespace

void readWholeSession(Connection& connection, const SessionId& id, QObject* context, const Callback<WholeSession>& done)
{
    const auto whole = std::make_shared<WholeSession>();
    const auto takeMessages = [=, &connection](Result<std::vector<Message>> messages) {
        if (!messages)
            return done(messages.error());
        whole->messages = *std::move(messages);
        completeTexts(connection, whole, 0, context, done);
    };
    connection.query(GetSession{id}, context, [=, &connection](const Result<Session>& session) {
        if (!session)
            return done(session.error());
        whole->session = *session;
        queryAll(connection, ListMessages{.id = id, .limit = maxPageSize}, context, takeMessages);
    });
}

TranscriptFormat transcriptFormatFor(const QString& fileName)
{
    return fileName.endsWith(".json", Qt::CaseInsensitive) ? TranscriptFormat::Json : TranscriptFormat::Markdown;
}

void exportSession(Connection& connection, const SessionId& id, TranscriptFormat format, QObject* context,
                   const Callback<QByteArray>& done)
{
    readWholeSession(connection, id, context, [format, done](const Result<WholeSession>& whole) {
        if (!whole)
            return done(whole.error());
        done(format == TranscriptFormat::Json ? toBytes(encode(*whole), 2) + '\n'
                                              : transcriptAsMarkdown(whole->session, whole->messages));
    });
}

} // namespace belay
