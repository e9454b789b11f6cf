#include "app/tools/catalog/usable_tools.h"

#include "app/sources/driver.h"
#include "app/tools/catalog/tool_definitions.h"

#include <algorithm>

namespace belay {
namespace {

using namespace arguments;

bool isRemoteSource(const SourceConfig& source)
{
    return isService(source.url);
}

/// Declared ones, or a service's.
bool mayHaveActions(const Config& config)
{
    return !config.actions.empty() || std::ranges::any_of(config.sources, isRemoteSource);
}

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
    QStringList useless;
    if (config.sources.empty()) {
        useless << DescribeOntologyTool::name << FindTool::name << QueryObjectsTool::name << GetObjectTool::name
                << publishDashboardTool << getDashboardTool;
    }
    if (std::ranges::all_of(config.sources, isRemoteSource))
        useless << RunSqlTool::name;
    if (!mayHaveActions(config) && std::ranges::none_of(config.sources, &SourceConfig::edits)) {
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
        if (tool.name == publishDashboardTool && !mayHaveActions(config))
            tool.inputSchema["properties"]["spec"]["properties"]["widgets"]["items"]["properties"].erase("actions");
    }
    return tools;
}

} // namespace belay
