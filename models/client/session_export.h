#pragma once

#include "models/client/connection.h"

namespace belay {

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

/// With every message, and each of their texts in full.
void readWholeSession(Connection& connection, const SessionId& id, QObject* context,
                      const Callback<WholeSession>& done);

enum class TranscriptFormat {
    Json,     ///< `{session, messages}`, with every text whole.
    Markdown, ///< For reading.
};

constexpr auto enumNames(TranscriptFormat /*tag*/)
{
    return std::array{"json", "markdown"};
}

/// JSON for a name that ends in ".json", and else Markdown.
TranscriptFormat transcriptFormatFor(const QString& fileName);

/// The session with its whole transcript, as a file's content.
void exportSession(Connection& connection, const SessionId& id, TranscriptFormat format, QObject* context,
                   const Callback<QByteArray>& done);

} // namespace belay
