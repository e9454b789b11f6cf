#include "app/tools/mcp/transport.h"

#include "models/base/replacing.h"

#include <QRegularExpression>

namespace belay::mcp::client {
namespace {

/// A server that cuts text short often cuts a character in half. That must not cost the whole result.
QByteArray withWholeCharacters(const QByteArray& bytes)
{
    static const QRegularExpression halfPair(R"(\\(?:ud[89ab]..\\ud[c-f]..|\\)(*SKIP)(*FAIL)|\\ud[89a-f]..)",
                                             QRegularExpression::CaseInsensitiveOption);
    const auto unknown = [](const QRegularExpressionMatch& /*half*/) {
        return QString(QChar(QChar::ReplacementCharacter));
    };
    return withMatchesReplaced(QString::fromUtf8(bytes), halfPair, unknown).toUtf8();
}

} // namespace

Result<std::vector<RpcMessage>> readMessages(const QByteArray& text)
{
    Result<Json> json = parseJson(text);
    if (!json && text.startsWith('{'))
        json = parseJson(withWholeCharacters(text));
    if (!json)
        return json.error();

    Json batch = Json::array();
    if (json->is_array() && !json->empty())
        batch = std::move(*json);
    else
        batch.push_back(std::move(*json));
    std::vector<RpcMessage> messages;
    for (Json& item : batch) {
        Result<RpcMessage> message = RpcMessage::fromJson(std::move(item));
        if (!message)
            return message.error();
        messages.push_back(*std::move(message));
    }
    return messages;
}

} // namespace belay::mcp::client
