#include "app/tools/hooks/hook_event.h"

#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr qsizetype longestHookOutcome = 2'000;
constexpr int deepestRepairedEvent = 32;

bool isGate(const QString& event)
{
    return event == "PreToolUse" || event == "PreSkillShellCommand";
}

/// JavaScript writes what a strict parser refuses: half a surrogate pair, where a text was cut, and any depth.
QByteArray repairedJson(const QByteArray& bytes)
{
    const QByteArray text = QString::fromUtf8(bytes).toUtf8();
    const auto surrogateAt = [&text](qsizetype at) {
        const uint unit = text.mid(at, 2) == "\\u" ? text.mid(at + 2, 4).toUInt(nullptr, 16) : 0;
        return QChar::isSurrogate(unit) ? unit : 0;
    };
    QByteArray repaired;
    int depth = 0;
    bool inString = false;
    for (qsizetype at = 0; at < text.size();) {
        const char byte = text[at];
        const uint unit = byte == '\\' ? surrogateAt(at) : 0;
        const bool isPair = QChar::isHighSurrogate(unit) && QChar::isLowSurrogate(surrogateAt(at + 6));
        const qsizetype length = isPair ? 12 : unit != 0 ? 6 : byte == '\\' ? 2 : 1;
        inString = inString != (byte == '"');
        if (!inString && (byte == '[' || byte == '{') && ++depth == deepestRepairedEvent)
            repaired += "null";
        if (depth < deepestRepairedEvent)
            repaired += length == 6 ? QByteArray("\\ufffd") : text.mid(at, length);
        if (!inString && (byte == ']' || byte == '}'))
            --depth;
        at += length;
    }
    return repaired;
}

} // namespace

bool HookEvent::asksPermission() const
{
    return isGate(name);
}

Result<HookEvent> readHookEvent(const QByteArray& bytes)
{
    Result<Json> json = parseJson(bytes);
    const bool isBroken = !json;
    if (isBroken)
        json = parseJson(repairedJson(bytes));
    if (!json)
        return Error{json.error().code, "The hook's input is not JSON. " + json.error().message};
    const auto text = [&json](const char* key) { return stringIn(member(*json, key)); };
    HookEvent event{.name = text("hook_event_name"),
                    .detail = text("source") + text("notification_type"),
                    .session = text("session_id"),
                    .folder = text("cwd"),
                    .transcript =
                        text(json->contains("agent_transcript_path") ? "agent_transcript_path" : "transcript_path"),
                    .subagentId = text("agent_id"),
                    .subagentType = text("agent_type"),
                    .tool = text("tool_name"),
                    .callId = text("tool_use_id"),
                    .response = member(*json, member(*json, "error").is_null() ? "tool_response" : "error"),
                    .batch = member(*json, "tool_calls"),
                    .interrupted = member(*json, "is_interrupt") == true,
                    .repaired = isBroken};
    if (const Json& input = member(*json, "tool_input"); !input.is_null())
        event.input = input.is_object() ? input : Json{{"input", input}};
    if (event.name.isEmpty() || event.session.isEmpty())
        return Error{ErrorCode::Invalid, "The hook's input lacks hook_event_name or session_id."};
    return event;
}

bool onlyReportsStatus(const QByteArray& bytes)
{
    static const QRegularExpression naming(R"re("hook_event_name"\s*:\s*"(\w+)")re");
    QStringList names;
    for (const QRegularExpressionMatch& match : naming.globalMatch(QString::fromLatin1(bytes)))
        names << match.captured(1);
    return !names.isEmpty() && std::ranges::none_of(names, isGate);
}

QString outcomeText(const Json& response)
{
    const bool hasStreams = member(response, "stdout").is_string();
    return shortened(response.is_null() || response.is_string() ? stringIn(response)
                         : hasStreams ? stringIn(member(response, "stdout")) + stringIn(member(response, "stderr"))
                                      : toText(response),
                     longestHookOutcome);
}

} // namespace belay
