#pragma once

#include "app/agents/providers/model.h"

namespace belay::offline {

/// Markdown for the user. An Error's message is plain text: why there is no better answer.
using Answer = Result<QString>;

/// The tool calls made for the latest request.
///
/// The model keeps no state, so each time it works the request out from the start. A call that was made before gets
/// its recorded result. A new one is noted and fails, which ends the attempt; the reply is then the noted calls.
class Turn
{
public:
    explicit Turn(const ModelRequest& request);

    [[nodiscard]] const QString& prompt() const { return m_prompt; }
    /// `Agent` means a note from one. The task that a subagent starts with counts as an operator's request.
    [[nodiscard]] Origin origin() const { return m_origin; }
    [[nodiscard]] bool offers(const QString& tool) const;
    [[nodiscard]] const std::vector<ToolCall>& newCalls() const { return m_newCalls; }

    /// What the tool last gave without failing, for an earlier request.
    [[nodiscard]] QString latestResultOf(const QString& tool) const;

    Result<Json> call(const QString& tool, const Json& arguments = Json::object());
    /// For a tool that answers in words. Equal calls with another `repeat`, counted from 0, are made separately.
    Result<QString> callForText(const QString& tool, const Json& arguments, int repeat = 0);

private:
    enum class Stage { Opening, Asked, Working, Answered };

    /// Whether the message becomes the request. A note never displaces one, and only a command displaces a command
    /// that came with it.
    bool hear(const Message& message, Stage stage);
    QString newCallId();

    const ModelRequest& m_request;
    QString m_prompt;
    Origin m_origin = Origin::Operator;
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
