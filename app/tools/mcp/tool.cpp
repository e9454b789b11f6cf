#include "app/tools/mcp/tool.h"

#include "app/platform/json_rpc/headers.h"
#include "models/base/limits.h"
#include "models/base/text.h"

namespace belay::mcp::client {
namespace {

constexpr qsizetype maxNameLength = 128;
constexpr qsizetype maxDefinitionBytes = 256 * kibibyte;
/// Leaves room for the messages and records that will hold the definition.
constexpr int maxDefinitionDepth = 40;

QString blockText(const Json& block)
{
    const QString type = stringIn(member(block, "type"));
    const Json& content = type == "resource" ? member(block, "resource") : block;
    if (const Json& text = member(content, "text"); text.is_string())
        return stringIn(text);
    return '[' + joinPresent({type, stringIn(member(content, "uri")), stringIn(member(content, "mimeType"))}, ", ")
        + (type == "resource_link" ? "]" : ": not shown]");
}

} // namespace

QString Tool::description() const
{
    const QString text = stringIn(member(definition, "description"));
    return text.isEmpty() ? stringIn(member(definition, "title")) : text;
}

bool Tool::claimsReadOnly() const
{
    return member(member(definition, "annotations"), "readOnlyHint") == Json(true);
}

Result<Tool> readTool(const Json& entry, bool withHeaders)
{
    Tool tool{stringIn(member(entry, "name")), entry};
    if (tool.name.isEmpty() || tool.name.size() > maxNameLength || revealInvisible(tool.name) != tool.name)
        return Error{ErrorCode::Invalid, QString("A name needs 1 to %1 visible characters.").arg(maxNameLength)};
    if (!tool.inputSchema().is_object())
        return Error{ErrorCode::Invalid, "It has no inputSchema."};
    const QByteArray bytes = toBytes(entry);
    if (bytes.size() > maxDefinitionBytes) {
        return Error{ErrorCode::LimitExceeded,
                     QString("Its definition is larger than %1.").arg(counted(maxDefinitionBytes, "byte"))};
    }
    if (const Result<Json> shallow = parseJson(bytes, maxDefinitionDepth); !shallow)
        return shallow.error();
    if (const Result<Headers> marks = parameterHeaders(tool.inputSchema(), {}); withHeaders && !marks)
        return marks.error();
    return tool;
}

QString resultText(const Json& result)
{
    QStringList parts;
    bool hasText = false;
    for (const Json& block : member(result, "content")) {
        parts << blockText(block);
        hasText = hasText || member(block, "type") == "text";
    }
    if (const Json& structured = member(result, "structuredContent"); !hasText && !structured.is_null())
        parts << toText(structured);
    return parts.join('\n');
}

} // namespace belay::mcp::client
