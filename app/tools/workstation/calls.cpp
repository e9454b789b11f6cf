#include "app/tools/workstation/calls.h"

#include "app/tools/workstation/reading.h"
#include "app/tools/workstation/tool_definitions.h"
#include "app/tools/workstation/writing.h"

namespace belay {
namespace {

using namespace arguments;

constexpr qsizetype longestCommand = 64 * kibibyte;

} // namespace

bool onlyReadsFiles(const QString& tool)
{
    return tool == listFilesTool || tool == searchFilesTool || tool == readFileTool;
}

Result<ToolOutput> runFileRead(const Folder& folder, int windowLines, const QString& tool, const Json& arguments)
{
    return caught([&] {
        if (tool == readFileTool) {
            const auto given = readAs<ReadFileTool>(arguments);
            return need(readFileWindow(folder, given.path, {given.start, windowLines}));
        }
        if (tool == listFilesTool) {
            const auto given = readAs<ListFilesTool>(arguments);
            return need(listFiles(folder, given.path, {given.start, windowLines}));
        }
        const auto given = readAs<SearchFilesTool>(arguments);
        return need(searchFiles(folder, given.path, given.text, given.names, {given.start, windowLines}));
    });
}

Result<RowChange> planFileChange(const Folder& folder, const QString& tool, const Json& arguments)
{
    return caught([&] {
        if (tool == writeFileTool) {
            const auto given = readAs<WriteFileTool>(arguments);
            return need(planWrite(folder, given.path, given.text));
        }
        if (tool == editFileTool) {
            const auto given = readAs<EditFileTool>(arguments);
            return need(planEdit(folder, given.path, given.oldText, given.newText));
        }
        return need(planDelete(folder, readAs<DeleteFileTool>(arguments).path));
    });
}

Result<QString> readShellCommand(const Json& arguments)
{
    return caught([&] {
        QString command = readAs<RunShellTool>(arguments).command;
        // The system would end the command there, and run less than the card shows.
        if (command.contains(QChar::Null))
            refuse("A command cannot hold a NUL character.");
        if (command.toUtf8().size() > longestCommand)
            throw Error{ErrorCode::LimitExceeded, "The command is longer than the limit of 64 KiB."};
        return command;
    });
}

} // namespace belay
