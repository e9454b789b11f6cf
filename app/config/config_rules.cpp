#include "app/config/config_rules.h"

#include "models/base/codec.h"

namespace belay {
namespace {

RuleEffect readEffect(const Setting& setting)
{
    setting.allowKeys({"max_rows", "min_rows", "columns", "tables", "ops"});
    const auto rows = [&setting](const char* key) {
        return setting[key] ? setting[key].wholeNumber(1, 10'000'000) : 0;
    };
    RuleEffect effect{.maxRows = rows("max_rows"), .minRows = rows("min_rows")};
    for (const Setting& column : setting["columns"].items())
        effect.columns << column.requiredText(R"("Table.Column" or "Table.*")");
    for (const Setting& table : setting["tables"].items())
        effect.tables << table.requiredText("a table's name");
    for (const Setting& op : setting["ops"].items())
        effect.ops.push_back(op.choice(RowOperation::Update));
    return effect;
}

void readPeople(const Setting& setting, Rule& rule)
{
    if (const Setting who = setting["who"])
        rule.who = who.requiredText("a person or a group");
    if (const Setting approvals = setting["approvals"])
        rule.approvals = approvals.wholeNumber(1, maxApprovals);
    if (const Setting from = setting["from"])
        rule.from = from.requiredText("a person or a group");
    for (const Setting& road : setting["via"].items())
        rule.via.push_back(road.choice(Road::Token));
}

Rule readRule(const Setting& setting, const QString& defaultName, const Config& config, const ConfigChecks& checks)
{
    setting.allowKeys({"name", "tool", "agent", "arguments", "decision", "effect", "max_per_hour", "expires_at", "who",
                       "approvals", "from", "via"});
    Rule rule{.name = setting["name"] ? setting["name"].requiredText("a name") : defaultName,
              .tool = setting["tool"].requiredText(R"(a tool's name, or a pattern such as "files__read_*")"),
              .agent = setting["agent"].text({})};
    for (const Setting& argument : setting["arguments"].members())
        rule.arguments[argument.key().toStdString()] = argument.json();
    if (!setting["decision"])
        setting["decision"].expected(R"("allow", "ask" or "deny")");
    rule.decision = setting["decision"].choice(Verdict::Ask);
    if (const Setting effect = setting["effect"])
        rule.effect = readEffect(effect);
    if (const Setting most = setting["max_per_hour"])
        rule.maxPerHour = most.wholeNumber(1, 1'000'000'000);
    if (const Setting expiry = setting["expires_at"]) {
        const Result<Timestamp> time = decode<Timestamp>(expiry.json());
        if (!time)
            expiry.refuse(R"(Expected a time such as "2030-01-31T17:00:00Z".)");
        rule.expiresAt = *time;
    }
    readPeople(setting, rule);
    if (const Result<> valid = checkRule(rule); !valid)
        setting.refuse(valid.error().message);
    Result<Rule> fitted = checks.fitRule(rule, config);
    if (!fitted)
        setting.refuse(fitted.error().message);
    return *std::move(fitted);
}

} // namespace

std::vector<Rule> readRules(const Setting& settings, const Config& config, const ConfigChecks& checks)
{
    std::vector<Rule> rules;
    for (const Setting& setting : settings.items()) {
        Rule rule = readRule(setting, QString("rules[%1]").arg(rules.size()), config, checks);
        if (std::ranges::find(rules, rule.name, &Rule::name) != rules.end())
            setting["name"].refuse("An earlier rule has this name.");
        rules.push_back(std::move(rule));
    }
    return rules;
}

} // namespace belay
