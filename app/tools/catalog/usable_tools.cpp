#include "app/tools/catalog/usable_tools.h"

#include "app/sources/driver.h"
#include "app/tools/catalog/tool_definitions.h"

#include <algorithm>

namespace belay {
namespace {

using namespace arguments;

QString sentenceOnDialects(const std::vector<SourceConfig>& sources)
{
    std::map<QString, QStringList> byDialect;
    for (const SourceConfig& source : sources) {
        if (const QString& dialect = driverFor(source.url).traits().dialect; !dialect.isEmpty())
            byDialect[dialect] << source.name;
    }
    QString sentences;
    for (const auto& [dialect, names] : byDialect) {
        sentences += QString(" The dialect%1 is %2.")
                         .arg(byDialect.size() == 1 ? QString() : " of " + names.join(", "), dialect);
    }
    return sentences;
}

} // namespace

QStringList usableTools(QStringList granted, const Config& config)
{
    const auto isRemote = [](const SourceConfig& source) { return isService(source.url); };
    QStringList useless;
    if (config.sources.empty()) {
        useless << DescribeOntologyTool::name << FindTool::name << QueryObjectsTool::name << GetObjectTool::name
                << publishDashboardTool << getDashboardTool;
    }
    if (std::ranges::all_of(config.sources, isRemote))
        useless << RunSqlTool::name;
    if (config.actions.empty() && std::ranges::none_of(config.sources, &SourceConfig::edits)
        && std::ranges::none_of(config.sources, isRemote)) {
        useless << ListActionsTool::name << proposeActionTool;
        // A call to a tool server has a card too.
        if (config.toolServers.empty())
            useless << getActionTool << withdrawActionTool;
    }
    granted.removeIf([&useless](const QString& name) { return useless.contains(name); });
    return granted;
}

QList<ToolSpec> builtInToolsFor(const QStringList& granted, const Config& config)
{
    const QStringList usable = usableTools(granted, config);
    QList<ToolSpec> tools = builtInTools();
    tools.removeIf([&usable](const ToolSpec& tool) { return !usable.contains(tool.name); });
    for (ToolSpec& tool : tools) {
        if (config.sources.size() == 1)
            tool.inputSchema["properties"].erase("source");
        if (tool.name == RunSqlTool::name)
            tool.description += sentenceOnDialects(config.sources);
    }
    return tools;
}

} // namespace belay
