#include "app/tools/workstation/calls.h"

#include "app/config/parameters.h"
#include "app/tools/catalog/arguments.h"
#include "app/tools/workstation/reading.h"
#include "app/tools/workstation/tool_specs.h"
#include "app/tools/workstation/writing.h"

namespace belay {
namespace {

using namespace arguments;

constexpr qsizetype longestCommand = 64 * kibibyte;

void allowArgumentsOf(const QString& tool, const Json& given)
{
    QStringList keys;
    const auto spec = std::ranges::find(workstationTools(), tool, &ToolSpec::name);
    for (const auto& [key, schema] : member(spec->inputSchema, "properties").items())
        keys << QString::fromStdString(key);
    allowOnly(given, keys);
}

/// Byte for byte, and it may be empty.
QByteArray contentArgument(const Json& given, const char* key)
{
    const Json& text = member(given, key);
    if (!text.is_string())
        refuseValue(key, "a string", text);
    return QByteArray::fromStdString(text.get<std::string>());
}

qint64 startArgument(const Json& given)
{
    const Json& start = member(given, "start");
    const std::optional<qint64> number = start.is_null() ? 1 : wholeNumberIn(start);
    if (!number || *number < 1 || *number > std::numeric_limits<int>::max())
        refuseValue("start", "a whole number from 1", start);
    return *number;
}

} // namespace

bool onlyReadsFiles(const QString& tool)
{
    return tool == listFilesTool || tool == searchFilesTool || tool == readFileTool;
}

Result<ToolOutput> runFileRead(const Folder& folder, int windowLines, const QString& tool, const Json& arguments)
{
    return caught([&] {
        allowArgumentsOf(tool, arguments);
        const Window window{startArgument(arguments), windowLines};
        if (tool == readFileTool)
            return need(readFileWindow(folder, requiredText(arguments, "path"), window));
        if (tool == listFilesTool)
            return need(listFiles(folder, optionalText(arguments, "path"), window));
        return need(searchFiles(folder, optionalText(arguments, "path"), requiredText(arguments, "text"),
                                optionalText(arguments, "names"), window));
    });
}

Result<RowChange> planFileChange(const Folder& folder, const QString& tool, const Json& arguments)
{
    return caught([&] {
        allowArgumentsOf(tool, arguments);
        const QString path = requiredText(arguments, "path");
        if (tool == writeFileTool)
            return need(planWrite(folder, path, contentArgument(arguments, "text")));
        if (tool == editFileTool)
            return need(
                planEdit(folder, path, contentArgument(arguments, "old_text"), contentArgument(arguments, "new_text")));
        return need(planDelete(folder, path));
    });
}

Result<QString> readShellCommand(const Json& arguments)
{
    return caught([&] {
        allowArgumentsOf(runShellTool, arguments);
        QString command = requiredText(arguments, "command");
        // The system would end the command there, and run less than the card shows.
        if (command.contains(QChar::Null))
            refuse("A command cannot hold a NUL character.");
        if (command.toUtf8().size() > longestCommand)
            throw Error{ErrorCode::LimitExceeded, "The command is longer than the limit of 64 KiB."};
        return command;
    });
}

} // namespace belay
