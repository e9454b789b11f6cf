#include "app/programs/cli/invocation.h"
#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/wording.h"

namespace belay {
namespace {

QString reachOf(const Rule& rule)
{
    QStringList bounds;
    if (!rule.sessionId.isEmpty())
        bounds << "in " + rule.sessionId.text;
    if (rule.expiresAt)
        bounds << "until " + localTime(*rule.expiresAt);
    return bounds.isEmpty() ? "always" : bounds.join(", ");
}

void listStandingRules(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.query(ListRules{}, [&invocation](const Page<Rule>& page) {
        Table table;
        table.addHeader({"NAME", "RULE", "HOLDS", "FROM"});
        for (const Rule& rule : page.items) {
            table.add({rule.name, describeRule(rule), reachOf(rule),
                       Line(rule.createdBy.isEmpty() ? "belay.json" : rule.createdBy, Style::Muted)});
        }
        invocation.console().printLines(
            page.items.empty() ? Lines{"There are no rules, so every change and every foreign call waits for a person."}
                               : table.take());
        invocation.finish(encode(page));
    });
}

/// On failure it has ended the invocation.
std::optional<Rule> ruleIn(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    std::optional<qint64> rows;
    std::optional<qint64> perHour;
    std::optional<qint64> minutes;
    if (!invocation.readNumber("max-rows", 1, 10'000'000, rows)
        || !invocation.readNumber("max-per-hour", 1, 1'000'000'000, perHour)
        || !invocation.readNumber("minutes", 1, 5'000'000, minutes))
        return std::nullopt;
    const std::optional<Verdict> decision = enumNamed<Verdict>(arguments.operands.front());
    const Result<Json> patterns =
        arguments.has("arguments") ? parseJson(arguments.value("arguments").toUtf8()) : Json::object();
    if (!decision || !patterns) {
        invocation.failUsage(decision ? "--arguments: " + patterns.error().message
                                      : "The decision must be allow, ask or deny.");
        return std::nullopt;
    }
    Rule rule{.name = arguments.value("name"),
              .tool = arguments.operands.back(),
              .agent = arguments.value("agent"),
              .arguments = *patterns,
              .decision = *decision,
              .sessionId = {arguments.value("session")}};
    if (rows || arguments.has("columns"))
        rule.effect = RuleEffect{static_cast<int>(rows.value_or(0)), arguments.list("columns")};
    if (perHour)
        rule.maxPerHour = static_cast<int>(*perHour);
    if (minutes)
        rule.expiresAt = currentTime() + std::chrono::minutes(*minutes);
    return rule;
}

template<class C>
void changeRules(Invocation& invocation, const C& command, const QString& verb)
{
    if (!invocation.openConnection())
        return;
    invocation.send(command, [&invocation, verb](const Rule& rule) {
        invocation.console().print(QString("%1 %2: %3, %4.").arg(verb, rule.name, describeRule(rule), reachOf(rule)));
        invocation.finish(encode(rule));
    });
}

void addStandingRule(Invocation& invocation)
{
    if (const std::optional<Rule> rule = ruleIn(invocation))
        changeRules(invocation, AddRule{*rule}, "Added");
}

void revokeStandingRule(Invocation& invocation)
{
    changeRules(invocation, RevokeRule{invocation.arguments().operands.front()}, "Revoked");
}

} // namespace

Verbs rulesVerbs()
{
    return {
        {.name = "rules list",
         .summary = "List the rules that allow, ask about or deny calls",
         .run = listStandingRules},
        {.name = "rules add",
         .operands = {"allow|ask|deny", "TOOL"},
         .summary = "Make a rule for a tool or an action",
         .options = {{"name", "NAME", "For the audit"},
                     {"agent", "NAME", "Only for this agent, kind of guest or token"},
                     {"arguments", "JSON", R"(Only with these arguments, as in '{"path": "notes/*"}')"},
                     {"max-rows", "COUNT", "Allow a change of at most this many rows, indirect ones included"},
                     {"columns", "TABLE.COLUMN,...", "And only of these; TABLE.* also lets rows be added and deleted"},
                     {"max-per-hour", "COUNT", "Allow this many calls an hour, then ask; for rows 20 by default"},
                     {"minutes", "COUNT", "It ends after this long"},
                     {"session", "ID", "It holds only in this session"}},
         .run = addStandingRule,
         .details = "In TOOL, NAME and arguments, * stands for any text. Deny wins over ask, and ask over allow."},
        {.name = "rules revoke", .operands = {"NAME"}, .summary = "End a rule", .run = revokeStandingRule},
    };
}

} // namespace belay
