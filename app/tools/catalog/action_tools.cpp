#include "app/tools/catalog/action_tools.h"

#include "app/tools/catalog/references.h"
#include "app/tools/catalog/tool_definitions.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <algorithm>

namespace belay {
namespace {

/// Every request carries the tools, so past this many a list that is asked for once costs less.
constexpr std::size_t mostActionTools = 12;

/// Two underscores would make it a tool server's tool.
bool canBeTool(const ActionDefinition& action)
{
    static const QRegularExpression plain(R"(\A(?!.*__)[A-Za-z0-9_-]{1,64}\z)");
    const QString tool = actionToolPrefix + action.name;
    return tool != proposeActionTool && tool.contains(plain);
}

/// One whose source is down, or lacks a table that it names, is listed as it was written.
std::vector<ActionDefinition> resolvedActions(const Catalog& catalog)
{
    std::map<QString, Result<Ontology>> ontologies;
    std::vector<ActionDefinition> actions = catalog.actions();
    for (ActionDefinition& action : actions) {
        if (!hasReferences(action))
            continue;
        if (!ontologies.contains(action.source))
            ontologies.emplace(action.source, (*catalog.source(action.source))->source->describe());
        const Result<Ontology>& ontology = ontologies.at(action.source);
        if (Result<ActionDefinition> resolved = ontology ? withReferencesResolved(action, *ontology) : ontology.error())
            action.params = resolved->params;
    }
    return actions;
}

ToolSpec toolFor(const ActionDefinition& action)
{
    QStringList sentences{action.description.isEmpty() ? action.name : action.description};
    if (!action.checks.empty())
        sentences << "It needs: " + namesOf(action.checks).join("; ") + '.';
    sentences << "This is propose_action for this action, and has the same options and result.";
    Json schema = objectSchemaOf(action.params);
    schema["properties"].emplace("reason", arguments::typeSchema("string", "Why, for the person who decides."));
    return {actionToolPrefix + action.name, sentences.join('\n'), schema};
}

/// Without its SQL, which may name hidden columns.
Json describeAction(const ActionDefinition& action)
{
    Json params = Json::array();
    for (const Parameter& parameter : action.params)
        params.emplace_back(describeParameter(parameter))["name"] = parameter.name;
    return {{"name", action.name},
            {"description", action.description},
            {"source", action.source},
            {"params", params},
            {"checks", namesOf(action.checks)}};
}

Json describeEditRows(const QStringList& sources)
{
    ActionDefinition action{
        .name = editRowsAction,
        .description = "Change rows with SQL of your own. Prefer another action if one fits.",
        .source = sources.front(),
        .params = {{.name = "sql",
                    .description =
                        "INSERT, UPDATE and DELETE statements with their values written out, and a semicolon "
                        "between them. They run in one transaction, and may start with WITH. To use a new id, never "
                        "guess it: a statement "
                        "that ends in RETURNING id AS name, and gives one row, binds :name for those after it"}}};
    if (sources.size() == 1)
        return describeAction(action);
    action.params.push_back({.name = "source", .description = "The source to change", .choices = sources});
    Json described = describeAction(action);
    described.erase("source");
    return described;
}

} // namespace

Result<ToolOutput> listActions(const Catalog& catalog, const QString& source)
{
    if (const auto known = catalog.source(source); !source.isEmpty() && !known)
        return known.error();

    Json actions = Json::array();
    for (const ActionDefinition& action : resolvedActions(catalog)) {
        if (source.isEmpty() || action.source == source)
            actions.push_back(describeAction(action));
    }
    if (const QStringList editable = catalog.editableSources();
        source.isEmpty() ? !editable.isEmpty() : editable.contains(source))
        actions.push_back(describeEditRows(editable));

    // One service that is down must not hide the other actions.
    Json listing = Json::object();
    for (const Catalog::Entry& entry : catalog.sources()) {
        if (!source.isEmpty() && entry.config.name != source)
            continue;
        const auto offered = catalog.offeredActions(entry);
        if (!offered)
            listing["errors"].push_back(offered.error().message);
        for (const ActionDefinition& action : offered ? *offered : std::vector<ActionDefinition>())
            actions.push_back(describeAction(action));
    }
    listing["actions"] = actions;
    return ToolOutput{toText(listing), counted(std::ssize(actions), "action")};
}

bool actionToolsReachSources(const Catalog& catalog)
{
    return catalog.actions().size() <= mostActionTools && std::ranges::any_of(catalog.actions(), hasReferences);
}

QList<ToolSpec> actionTools(const Catalog& catalog)
{
    QList<ToolSpec> tools;
    if (catalog.actions().size() > mostActionTools)
        return tools;
    for (const ActionDefinition& action : resolvedActions(catalog)) {
        if (canBeTool(action))
            tools << toolFor(action);
    }
    return tools;
}

ToolCall withActionToolSpeltOut(const Catalog& catalog, ToolCall call)
{
    const auto action = std::ranges::find_if(catalog.actions(), [&call](const ActionDefinition& each) {
        return call.name == actionToolPrefix + each.name && canBeTool(each);
    });
    if (action == catalog.actions().end())
        return call;
    Json params = std::exchange(call.arguments, Json::object());
    for (const QString& option : arguments::keysOf(arguments::ProposeActionTool().arguments())) {
        const std::string key = option.toStdString();
        if (option != "action" && option != "params" && params.contains(key)
            && !namesOf(action->params).contains(option)) {
            call.arguments[key] = params[key];
            params.erase(key);
        }
    }
    call.name = proposeActionTool;
    call.arguments["action"] = action->name;
    call.arguments["params"] = std::move(params);
    return call;
}

} // namespace belay
