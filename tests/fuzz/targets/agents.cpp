#include "app/agents/providers/json_excerpt.h"
#include "app/agents/providers/tool_schema.h"
#include "app/tools/hooks/hook_event.h"
#include "app/tools/hooks/patch_review.h"
#include "app/tools/workstation/shell_words.h"
#include "tests/fuzz/targets/targets.h"

namespace belay::test {
namespace {

/// It only reads the line. Nothing is run.
bool fuzzShellLine(const QByteArray& bytes)
{
    const QString line = QString::fromUtf8(bytes);
    const std::vector<ShellCommand> quoted = readShellLine("echo '" + QString(line).replace('\'', R"('\'')") + "x'");
    require(quoted.size() == 1 && quoted.front().arguments() == QStringList{line + 'x'},
            "Quoted text is read as more.");
    const std::vector<ShellCommand> commands = readShellLine(line);
    require(!commands.empty() || !awaitsTyping(line), "A line without a command waits for typing.");
    return !commands.empty();
}

bool fuzzHookEvent(const QByteArray& bytes)
{
    const Result<HookEvent> event = readHookEvent(bytes);
    if (!event)
        return false;
    require(event->tool == "apply_patch" || filesOfPatch(*event).isEmpty(), "A call that is no patch has files.");
    for (const QString& path : filesOfPatch(*event))
        require(!path.contains('\n'), "A patch's path runs on into its text.");
    return true;
}

bool fuzzToolSchema(const QByteArray& bytes)
{
    Result<Json> schema = parseJson(bytes);
    if (!schema)
        return false;
    repairSchema(*schema);
    for (const Json& form : {*schema, plainSchema(*schema, false), plainSchema(*schema, true)})
        require(member(form, "type") == "object", "A service would refuse a tool's schema.");
    return true;
}

bool fuzzExcerpt(const QByteArray& bytes)
{
    constexpr qsizetype limit = 300;
    const std::optional<QByteArray> excerpt = excerptOfJson(bytes, limit);
    require(!excerpt || excerpt->size() <= limit, "An excerpt is past its limit.");
    require(!excerpt || Json::accept(excerpt->begin(), excerpt->end()), "An excerpt is no JSON.");
    return excerpt.has_value();
}

} // namespace

FuzzTargets agentTargets()
{
    return {
        {"shell", fuzzShellLine}, {"hook", fuzzHookEvent}, {"tool_schema", fuzzToolSchema}, {"excerpt", fuzzExcerpt}};
}

} // namespace belay::test
