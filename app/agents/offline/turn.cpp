#include "app/agents/offline/turn.h"

#include "models/base/text.h"

#include <algorithm>

namespace belay::offline {
namespace {

constexpr QLatin1String callIdPrefix("offline_");

QString failureOf(const QString& tool)
{
    if (tool == "propose_action")
        return "The proposal did not go through. ";
    if (tool == "publish_dashboard")
        return "The dashboard was refused. ";
    const bool isErrand = tool == "spawn_agent" || tool == "call_tower" || tool == "remember";
    return isErrand ? "That did not work. " : "I could not look that up. ";
}

Result<Json> readResult(const QString& tool, const QString& result)
{
    Result<Json> json = parseJson(result.toUtf8());
    if (json && json->is_object())
        return json;
    if (tool == "propose_action")
        return cannot("I proposed it, but could not read the outcome. Its card shows what happened.");
    return cannot(QString("The result of %1 was too long for me to read. Ask for fewer rows or fields.").arg(tool));
}

} // namespace

Turn::Turn(const ModelRequest& request) : m_request(request)
{
    const Message* caller = nullptr;
    Stage stage = Stage::Opening;
    for (const Message& message : request.messages) {
        if (message.role == MessageRole::User) {
            if (hear(message, stage))
                stage = Stage::Asked;
        } else if (message.role == MessageRole::Assistant) {
            caller = &message;
            stage = message.toolCalls.empty() ? Stage::Answered : Stage::Working;
            for (const ToolCall& made : message.toolCalls)
                m_lastCallNumber = std::max<qint64>(m_lastCallNumber, made.id.mid(callIdPrefix.size()).toInt());
        } else if (message.role == MessageRole::Tool && caller) {
            const auto answered = std::ranges::find(caller->toolCalls, message.callId, &ToolCall::id);
            if (answered != caller->toolCalls.end())
                m_results.emplace_back(&*answered, &message);
        }
    }
}

bool Turn::hear(const Message& message, Stage stage)
{
    const bool isNote = message.origin == Origin::Agent && stage != Stage::Opening;
    const bool isCue =
        message.origin == Origin::Operator && message.author.isEmpty() && !m_request.speaker.crew.isEmpty();
    if ((isNote || isCue) && (stage == Stage::Asked || stage == Stage::Working))
        return false;
    const auto isAboutCard = [](Origin origin) { return origin == Origin::Question || origin == Origin::Result; };
    if (stage == Stage::Asked && isAboutCard(message.origin) && !isAboutCard(m_origin))
        return false;
    if (stage == Stage::Asked && m_origin == Origin::Command && message.origin != Origin::Command)
        return false;
    m_prompt = message.text;
    m_origin = message.origin == Origin::Agent && !isNote ? Origin::Operator : message.origin;
    m_results.clear();
    return true;
}

bool Turn::offers(const QString& tool) const
{
    return std::ranges::find(m_request.tools, tool, &ToolSpec::name) != m_request.tools.end();
}

QString Turn::latestResultOf(const QString& tool) const
{
    // Without this request's own, so that each attempt at it takes the same path.
    const Message* ownFirst = m_results.empty() ? nullptr : m_results.front().second;
    QString latest;
    for (const Message& message : m_request.messages) {
        if (&message == ownFirst)
            break;
        if (message.role == MessageRole::Tool && message.tool == tool && !message.isError)
            latest = message.text;
    }
    return latest;
}

Result<Json> Turn::call(const QString& tool, const Json& arguments)
{
    const Result<QString> text = callForText(tool, arguments);
    Result<Json> result = text ? readResult(tool, *text) : text.error();
    // A session that was stored in the middle of a turn may hold a description as format 1 had it.
    const Json::json_pointer firstType("/sources/0/types/0/name");
    if (!result || !result->contains(firstType))
        return result;
    const Result<QString> again = callForText(tool, arguments, 1);
    return again ? readResult(tool, *again) : again.error();
}

Result<QString> Turn::callForText(const QString& tool, const Json& arguments, int repeat)
{
    const auto isSame = [&](const ToolCall& other) { return other.name == tool && other.arguments == arguments; };
    for (const auto& [made, result] : m_results) {
        if (isSame(*made) && repeat-- == 0)
            return result->isError ? Result<QString>(cannot(failureOf(tool) + result->text)) : result->text;
    }
    if (!offers(tool))
        return cannot(QString("That needs the tool %1, which this agent was not given.").arg(tool));
    if (std::ranges::count_if(m_newCalls, isSame) <= repeat)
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
