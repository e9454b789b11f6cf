#include "app/tools/workstation/tool_specs.h"

namespace belay {
namespace {

Json textArgument(const char* description)
{
    return {{"type", "string"}, {"description", description}};
}

ToolSpec workstationTool(const char* name, const char* description, const Json& properties,
                         const QStringList& required = {})
{
    Json schema = {{"type", "object"}, {"properties", properties}};
    if (!required.isEmpty())
        schema["required"] = required;
    return {name, description, schema};
}

std::vector<ToolSpec> makeWorkstationTools()
{
    const Json file = textArgument("The file's path, relative to your folder.");
    const Json within = textArgument("A path relative to your folder. Leave it out for the folder itself.");
    const Json start = {{"type", "integer"}, {"description", "The first line to return, counted from 1."}};
    const Json reason = textArgument("Why, in a sentence, for the operator.");
    return {
        workstationTool(listFilesTool, "Lists the files and folders in one folder.",
                        {{"path", within}, {"start", start}}),
        workstationTool(searchFilesTool, "Finds the lines that hold a text, ignoring case, in all files under a path.",
                        {{"text", textArgument("Plain text within one line, not a pattern.")},
                         {"path", within},
                         {"names", textArgument("Only files whose names fit this wildcard, such as *.cpp.")},
                         {"start", start}},
                        {"text"}),
        workstationTool(readFileTool,
                        "Reads part of a text file. Each line comes after its number and a tab, which are not in the "
                        "file.",
                        {{"path", file}, {"start", start}}, {"path"}),
        workstationTool(writeFileTool,
                        "Proposes to create a text file or replace all of it. The operator sees a diff, and the call "
                        "returns after the decision.",
                        {{"path", file}, {"text", textArgument("The whole new content.")}, {"reason", reason}},
                        {"path", "text"}),
        workstationTool(
            editFileTool,
            "Proposes to replace one passage of a text file. The operator sees a diff, and the call returns "
            "after the decision. Make one call for a file in a turn, since its change makes the others stale.",
            {{"path", file},
             {"old_text", textArgument("Exactly as it is in the file, where it must occur once.")},
             {"new_text", textArgument("What takes its place.")},
             {"reason", reason}},
            {"path", "old_text", "new_text"}),
        workstationTool(deleteFileTool, "Proposes to delete a text file. The call returns after the decision.",
                        {{"path", file}, {"reason", reason}}, {"path"}),
        workstationTool(runShellTool,
                        "Proposes to run a command with sh in your folder. If the operator approves, it returns the "
                        "exit status and the output. The command gets no input and has a time limit, and whatever it "
                        "leaves running is ended.",
                        {{"command", textArgument("The command line.")}, {"reason", reason}}, {"command"}),
    };
}

} // namespace

QStringList fileToolNames()
{
    return {listFilesTool, searchFilesTool, readFileTool, writeFileTool, editFileTool, deleteFileTool};
}

const std::vector<ToolSpec>& workstationTools()
{
    static const std::vector<ToolSpec> tools = makeWorkstationTools();
    return tools;
}

} // namespace belay
