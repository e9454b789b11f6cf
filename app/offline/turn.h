#pragma once

#include "app/providers/model.h"

namespace belay::offline {

/// Markdown for the user. An Error's message is plain text: why there is no better answer.
using Answer = Result<QString>;

/// The tool calls made since the user's latest message.
///
/// The model keeps no state, so each time it works the request out from the start. A call that was made before gets
/// its recorded result. A new one is noted and fails, which ends the attempt; the reply is then the noted calls.
class Turn
{
public:
    explicit Turn(const ModelRequest& request);

    [[nodiscard]] const QString& prompt() const { return m_prompt; }
    [[nodiscard]] bool offers(const QString& tool) const;
    [[nodiscard]] const std::vector<ToolCall>& newCalls() const { return m_newCalls; }

    Result<Json> call(const QString& tool, const Json& arguments = Json::object());

private:
    QString newCallId();

    const ModelRequest& m_request;
    QString m_prompt;
    std::vector<std::pair<const ToolCall*, const Message*>> m_results;
    std::vector<ToolCall> m_newCalls;
    qint64 m_lastCallNumber = 0;
};

/// The request, or this part of it, fits no rule. The user is then told what does.
Error notUnderstood(const QString& part);
bool isNotUnderstood(const Error& error);

/// The request was understood, but cannot be met.
Error cannot(const QString& message);

} // namespace belay::offline
