#include "app/tools/workspace/rule_targets.h"

#include "app/tools/catalog/tools.h"
#include "app/tools/workspace/argument_schema.h"
#include "app/tools/workstation/calls.h"
#include "app/tools/workstation/tool_specs.h"
#include "models/base/name_lookup.h"

namespace belay {
namespace {

struct RuleTarget
{
    enum Kind { Unasked, Call, Rows, Sql };

    QString name; ///< Ends in a star if only its start is known.
    Json schema;  ///< Null if any argument may exist.
    Kind kind = Call;
};

using RuleTargets = std::vector<RuleTarget>;

Json withProperties(const Json& properties)
{
    return {{"type", "object"}, {"properties", properties}};
}

/// A rule sees a change of rows under the action's own name, and as a call to `propose_action`.
void addActionTarget(RuleTargets& targets, const Rule& rule, const QString& name, const Json& properties)
{
    const RuleTarget::Kind kind = name.section('.', -1) == editRowsAction ? RuleTarget::Sql : RuleTarget::Rows;
    const Json params = properties.is_null() ? Json::object() : withProperties(properties);
    Json own = properties;
    if (own.is_object() && !own.contains("params"))
        own["params"] = params;
    targets.push_back({name, own.is_null() ? own : withProperties(own), kind});

    Json proposed = {{"action", {{"type", "string"}}}, {"params", params}};
    if (!name.endsWith('*'))
        proposed["action"]["enum"] = Json::array({name});
    // Nobody has checked an agent's reason, so it allows nothing.
    if (rule.decision != Verdict::Allow)
        proposed["reason"] = {{"type", "string"}};
    targets.push_back({proposeActionTool, withProperties(proposed), kind});
}

void addActionTargets(RuleTargets& targets, const Rule& rule, const std::vector<ActionDefinition>& actions)
{
    for (const ActionDefinition& action : actions) {
        Json properties = Json::object();
        for (const Parameter& parameter : action.params)
            properties[parameter.name.toStdString()] = rulesOf(parameter);
        addActionTarget(targets, rule, action.name, properties);
    }
}

void addSourceTargets(RuleTargets& targets, const Rule& rule, const Config& config, const Offerings& offerings)
{
    Json sourceName = {{"type", "string"}};
    const auto isRemote = [](const SourceConfig& source) { return isService(source.url); };
    if (!config.sources.empty() && std::ranges::none_of(config.sources, isRemote))
        sourceName["enum"] = namesOf(config.sources);

    for (ToolSpec tool : builtInTools()) {
        if (member(tool.inputSchema, "properties").contains("source"))
            tool.inputSchema["properties"]["source"] = sourceName;
        if (tool.name != proposeActionTool)
            targets.push_back({tool.name, tool.inputSchema, RuleTarget::Unasked});
    }
    targets.push_back(
        {commentActionTool, arguments::specOf<arguments::CommentActionTool>().inputSchema, RuleTarget::Unasked});
    addActionTargets(targets, rule, config.actions);
    addActionTarget(targets, rule, editRowsAction, {{"sql", {{"type", "string"}}}, {"source", sourceName}});
    // An undo always needs a person.
    if (rule.decision != Verdict::Allow)
        addActionTarget(targets, rule, undoActionName, {{"id", {{"type", "string"}}}});
    for (const SourceConfig& source : config.sources) {
        if (const auto offered = offerings.actions.find(source.name); offered != offerings.actions.end())
            addActionTargets(targets, rule, offered->second);
        else if (isRemote(source))
            addActionTarget(targets, rule, config.sources.size() > 1 ? source.name + ".*" : QString("*"), {});
    }
}

void addToolTargets(RuleTargets& targets, const Config& config, const Offerings& offerings)
{
    for (const ToolSpec& tool : workstationTools())
        targets.push_back(
            {tool.name, tool.inputSchema, onlyReadsFiles(tool.name) ? RuleTarget::Unasked : RuleTarget::Call});
    for (const auto& server : config.toolServers) {
        const auto offered = offerings.tools.find(server.name);
        if (offered == offerings.tools.end()) {
            targets.push_back({server.name + "__*"});
            continue;
        }
        for (const ToolSpec& tool : offered->second)
            targets.push_back({server.name + "__" + tool.name, tool.inputSchema});
    }
}

/// Coding agents gain tools with each version, so a rule that names the agent may name any tool. In any other rule, a
/// name that is not listed here is taken for a mistake.
void addCodingAgentTargets(RuleTargets& targets, const Rule& rule)
{
    static const std::map<QString, QString> argumentsByTool{
        {"Bash", "command cwd workdir description timeout run_in_background dangerouslyDisableSandbox"},
        {"Read", "file_path offset limit pages"},
        {"Write", "file_path content"},
        {"Edit", "file_path old_string new_string replace_all"},
        {"NotebookEdit", "notebook_path cell_id new_source cell_type edit_mode"},
        {"Glob", "pattern path"},
        {"Grep", "pattern path glob type output_mode context multiline head_limit offset -A -B -C -i -n -o"},
        {"WebFetch", "url prompt"},
        {"WebSearch", "query allowed_domains blocked_domains"},
        {"apply_patch", "command cwd"}};
    static const QStringList others =
        QString(
            "Agent AskUserQuestion BashOutput EnterPlanMode ExitPlanMode KillShell LS LSP MultiEdit PowerShell Skill "
            "Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch update_plan "
            "view_image write_stdin")
            .split(' ');

    bool isListed = others.contains(rule.tool, Qt::CaseInsensitive);
    for (const auto& [tool, arguments] : argumentsByTool) {
        Json properties = Json::object();
        for (const QString& argument : arguments.split(' '))
            properties[argument.toStdString()] = Json::object();
        targets.push_back({tool, withProperties(properties)});
        isListed = isListed || tool.compare(rule.tool, Qt::CaseInsensitive) == 0;
    }
    // Their arguments are unknown, which would excuse any mistake in a rule for every tool.
    for (const QString& tool : rule.tool.startsWith('*') && !rule.arguments.empty() ? QStringList() : others)
        targets.push_back({tool});
    if (rule.tool.startsWith("mcp") || (rule.tool.startsWith('*') && rule.tool.contains("__")))
        targets.push_back({"mcp__*"});
    const bool namesOne = matchesPattern(rule.agent, "claude-code") || matchesPattern(rule.agent, "codex");
    if (namesOne && rule.agent != "*" && !isListed)
        targets.push_back({"*"});
}

bool coversTarget(const QString& pattern, const RuleTarget& target)
{
    if (!target.name.endsWith('*'))
        return matchesPattern(pattern, target.name);
    const QString start = target.name.chopped(1);
    return pattern.startsWith(start) || (pattern.contains('*') && start.startsWith(pattern.section('*', 0, 0)));
}

Error unfit(const QString& problem)
{
    return {ErrorCode::Invalid, problem};
}

Error noSuchTarget(const Rule& rule, const RuleTargets& all)
{
    QStringList names = namesOf(all);
    names.removeDuplicates();
    return unfit(
        QString("No tool or action here is named %1. %2").arg(inQuotes(rule.tool), suggestion(rule.tool, names))
        + R"( For a coding agent's tool that Belay does not know, set "agent" to "claude-code" or "codex".)");
}

/// Leaves the targets that can have this argument with a value that fits.
Result<> narrowTargets(RuleTargets& targets, const Rule& rule, const QString& path, const Json& matcher)
{
    const auto lacks = [&path](const RuleTarget& target) { return formsOfArgument(target.schema, path).empty(); };
    if (std::ranges::all_of(targets, lacks)) {
        QStringList paths;
        for (const RuleTarget& target : targets)
            paths << argumentPaths(target.schema);
        paths.removeDuplicates();
        return unfit(QString("No call that this rule covers has the argument %1. %2")
                         .arg(inQuotes(path), suggestion(path, paths)));
    }
    const Qt::CaseSensitivity sensitivity = rule.decision == Verdict::Allow ? Qt::CaseSensitive : Qt::CaseInsensitive;
    QStringList expected;
    std::erase_if(targets, [&](const RuleTarget& target) {
        for (const Json& form : formsOfArgument(target.schema, path)) {
            if (canMatch(form, matcher, sensitivity))
                return false;
            for (const Json& choice : member(form, "enum"))
                expected << toText(choice);
            if (!form.contains("enum"))
                expected << "any " + stringIn(member(form, "type"));
        }
        return true;
    });
    if (!targets.empty())
        return Done{};
    expected.removeDuplicates();
    return unfit(QString("The argument %1 can never match %2. It takes %3.")
                     .arg(inQuotes(path), shown(matcher), expected.mid(0, 20).join(", ")));
}

} // namespace

Result<Rule> fitRule(Rule rule, const Config& config, const Offerings& offerings)
{
    RuleTargets all;
    addSourceTargets(all, rule, config, offerings);
    addToolTargets(all, config, offerings);
    addCodingAgentTargets(all, rule);
    RuleTargets targets = all;
    std::erase_if(targets, [&rule](const RuleTarget& target) { return !coversTarget(rule.tool, target); });
    if (targets.empty())
        return noSuchTarget(rule, all);
    for (const auto& [path, matcher] : rule.arguments.items()) {
        if (const Result<> narrowed = narrowTargets(targets, rule, exactText(path), matcher); !narrowed)
            return narrowed.error();
    }

    const auto are = [&targets](RuleTarget::Kind kind) { return std::ranges::count(targets, kind, &RuleTarget::kind); };
    const auto ofRows = are(RuleTarget::Rows) + are(RuleTarget::Sql);
    const bool onlySql = are(RuleTarget::Sql) == std::ssize(targets) || rule.tool.section('.', -1) == editRowsAction;
    if (rule.effect && ofRows == 0)
        return unfit(QString(R"(%1 changes no rows, so it has no "effect" to compare.)").arg(inQuotes(rule.tool)));
    if (rule.decision == Verdict::Allow && !rule.effect && onlySql) {
        return unfit(R"(SQL is allowed only by its "effect". Give the rule the rows and columns that may change, )"
                     "as with --max-rows and --columns.");
    }
    if (rule.maxPerHour && are(RuleTarget::Unasked) == std::ssize(targets))
        return unfit(
            QString(R"(%1 runs without a rule, so "max_per_hour" would limit nothing.)").arg(inQuotes(rule.tool)));
    if (rule.decision == Verdict::Allow && !rule.maxPerHour && (rule.effect || ofRows == std::ssize(targets)))
        rule.maxPerHour = defaultChangesPerHour;
    return rule;
}

} // namespace belay
