#include "app/offline/turn.h"

#include "models/domain/text.h"

#include <algorithm>

namespace belay::offline {
namespace {

constexpr QLatin1String callIdPrefix("offline_");

Result<Json> readResult(const QString& tool, const Message& result)
{
    const bool isProposal = tool == "propose_action";
    if (result.isError)
        return cannot((isProposal ? "The proposal did not go through. " : "I could not look that up. ") + result.text);
    Result<Json> json = parseJson(result.text.toUtf8());
    if (json && json->is_object())
        return json;
    if (isProposal)
        return cannot("I proposed it, but could not read the outcome. Its card shows what happened.");
    return cannot(QString("The result of %1 was too long for me to read. Ask for fewer rows or fields.").arg(tool));
}

} // namespace

Turn::Turn(const ModelRequest& request) : m_request(request)
{
    const Message* caller = nullptr;
    for (const Message& message : request.messages) {
        if (message.role == MessageRole::User) {
            m_prompt = message.text;
            m_results.clear();
        } else if (message.role == MessageRole::Assistant) {
            caller = &message;
            for (const ToolCall& made : message.toolCalls)
                m_lastCallNumber = std::max<qint64>(m_lastCallNumber, made.id.mid(callIdPrefix.size()).toInt());
        } else if (message.role == MessageRole::Tool && caller) {
            const auto answered = std::ranges::find(caller->toolCalls, message.callId, &ToolCall::id);
            if (answered != caller->toolCalls.end())
                m_results.emplace_back(&*answered, &message);
        }
    }
}

bool Turn::offers(const QString& tool) const
{
    return std::ranges::find(m_request.tools, tool, &ToolSpec::name) != m_request.tools.end();
}

Result<Json> Turn::call(const QString& tool, const Json& arguments)
{
    const auto isSame = [&](const ToolCall& other) { return other.name == tool && other.arguments == arguments; };
    for (const auto& [made, result] : m_results) {
        if (isSame(*made))
            return readResult(tool, *result);
    }
    if (!offers(tool))
        return cannot(QString("That needs the tool %1, which this agent was not given.").arg(tool));
    if (std::ranges::none_of(m_newCalls, isSame))
        m_newCalls.push_back({newCallId(), tool, arguments});
    return cannot("The result has not come yet.");
}

QString Turn::newCallId()
{
    return callIdPrefix + QString::number(++m_lastCallNumber);
}

Error notUnderstood(const QString& part)
{
    if (part.isEmpty())
        return {ErrorCode::Invalid, "The request seems to stop short."};
    return {ErrorCode::Invalid, QString("I did not understand “%1”.").arg(shortened(part, 200))};
}

bool isNotUnderstood(const Error& error)
{
    return error.code == ErrorCode::Invalid;
}

Error cannot(const QString& message)
{
    return {ErrorCode::Refused, message};
}

} // namespace belay::offline
