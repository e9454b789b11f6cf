#include "app/tools/workstation/tool_specs.h"

#include "app/tools/workstation/tool_definitions.h"

namespace belay {

QStringList fileToolNames()
{
    return {listFilesTool, searchFilesTool, readFileTool, writeFileTool, editFileTool, deleteFileTool};
}

const std::vector<ToolSpec>& workstationTools()
{
    using namespace arguments;
    static const std::vector<ToolSpec> tools{
        specOf<ListFilesTool>(), specOf<SearchFilesTool>(), specOf<ReadFileTool>(), specOf<WriteFileTool>(),
        specOf<EditFileTool>(),  specOf<DeleteFileTool>(),  specOf<RunShellTool>()};
    return tools;
}

} // namespace belay
