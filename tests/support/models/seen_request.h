#pragma once

#include "app/agents/providers/model.h"

#include <map>

namespace belay::test {

struct SeenResult
{
    QString tool;
    Json arguments;
    QString text;
    bool isError = false;

    /// The text as JSON; null if it is none.
    [[nodiscard]] Json json() const;
};

/// A request as the fake model server received it, and what it says in terms that are the same for every API.
struct SeenRequest
{
    ModelApi api = ModelApi::Anthropic;
    QString path;
    std::map<QByteArray, QByteArray> headers; ///< Names in lower case.
    Json body;

    QString model;
    QString system;
    QStringList tools;
    QStringList userTexts;           ///< Chat Completions gets neighbouring messages of the user as one.
    QStringList headings;            ///< The lines with a day and a name, which `userTexts` are without.
    std::vector<SeenResult> results; ///< Of the whole conversation, oldest first.
    bool endsWithResults = false;    ///< Otherwise the user spoke last.
    int signaturesReturned = 0;      ///< How much of the server's signed reasoning came back.
    QString rejection;               ///< Why the real service would answer 400; empty if it would not.
};

/// Fills in everything that follows from `api`, `headers` and `body`.
void inspect(SeenRequest& request);

/// Signs `subject`: the id of a call or an item.
std::string signatureOf(const std::string& subject);

/// Signs an Anthropic thinking block that follows the first `messageCount` messages of the request.
std::string thinkingSignature(const Json& body, std::size_t messageCount, const std::string& thinking);

} // namespace belay::test
