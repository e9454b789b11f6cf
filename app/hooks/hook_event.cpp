#include "app/hooks/hook_event.h"

#include "app/workstation/text_file.h"
#include "models/client/file_change.h"
#include "models/domain/text.h"

#include <QDir>

namespace belay {
namespace {

constexpr qsizetype longestHookOutcome = 2'000;

QString outcomeIn(const Json& event)
{
    const Json& response = member(event, member(event, "error").is_null() ? "tool_response" : "error");
    if (response.is_null() || response.is_string())
        return stringIn(response);
    if (member(response, "stdout").is_string())
        return stringIn(member(response, "stdout")) + stringIn(member(response, "stderr"));
    return toText(response);
}

std::optional<QByteArray> bytesIn(const Json& input, const char* key)
{
    const Json& text = member(input, key);
    return text.is_string() ? std::optional(QByteArray::fromStdString(text.get<std::string>())) : std::nullopt;
}

std::optional<QByteArray> afterEdit(const QByteArray& before, const Json& input)
{
    const std::optional<QByteArray> oldText = bytesIn(input, "old_string");
    const std::optional<QByteArray> newText = bytesIn(input, "new_string");
    if (!oldText || !newText || oldText->isEmpty())
        return std::nullopt;
    if (member(input, "replace_all") != true) {
        const Result<QByteArray> after = replaceOnce(before, *oldText, *newText);
        return after ? std::optional(*after) : std::nullopt;
    }
    QByteArray plain = plainText(before);
    const qsizetype count = plain.count(*oldText);
    if (count == 0 || plain.size() + count * (newText->size() - oldText->size()) > largestFileChanged)
        return std::nullopt;
    return inStyleOf(before, plain.replace(*oldText, *newText));
}

} // namespace

Result<HookEvent> readHookEvent(const QByteArray& bytes)
{
    const Result<Json> json = parseJson(bytes);
    if (!json)
        return Error{json.error().code, "The hook's input is not JSON. " + json.error().message};
    const auto text = [&json](const char* key) { return stringIn(member(*json, key)); };
    HookEvent event{.name = text("hook_event_name"),
                    .detail = text("source") + text("notification_type"),
                    .session = text("session_id"),
                    .folder = text("cwd"),
                    .subagentId = text("agent_id"),
                    .subagentType = text("agent_type"),
                    .tool = text("tool_name"),
                    .callId = text("tool_use_id"),
                    .outcome = shortened(outcomeIn(*json), longestHookOutcome)};
    if (const Json& input = member(*json, "tool_input"); !input.is_null())
        event.input = input.is_object() ? input : Json{{"input", input}};
    if (event.name.isEmpty() || event.session.isEmpty())
        return Error{ErrorCode::Invalid, "The hook's input lacks hook_event_name or session_id."};
    return event;
}

std::optional<RowChange> previewEdit(const HookEvent& event)
{
    const QString given = stringIn(member(event.input, "file_path"));
    if ((event.tool != "Write" && event.tool != "Edit") || given.isEmpty())
        return std::nullopt;
    const QString path = QDir::cleanPath(QDir(event.folder).absoluteFilePath(given));
    const Result<QByteArray> now = readTextFile({path, path}, largestFileChanged);
    if (!now && (now.error().code != ErrorCode::NotFound || event.tool == "Edit"))
        return std::nullopt;
    const std::optional<QByteArray> before = now ? std::optional(*now) : std::nullopt;
    const std::optional<QByteArray> after =
        event.tool == "Write" ? bytesIn(event.input, "content") : afterEdit(*before, event.input);
    if (!after || after == before || after->size() > largestFileChanged)
        return std::nullopt;
    return fileChange(path, before, after);
}

} // namespace belay
