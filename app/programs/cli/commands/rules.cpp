#include "app/programs/cli/invocation.h"
#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/presentation/card_wording.h"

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
template<class E>
bool readChoices(Invocation& invocation, const QString& option, std::vector<E>& choices)
{
    for (const QString& name : invocation.arguments().list(option)) {
        const std::optional<E> choice = enumNamed<E>(name);
        if (!choice) {
            invocation.failUsage(QString("--%1 takes %2.").arg(option, allNames<E>().join(", ")));
            return false;
        }
        choices.push_back(*choice);
    }
    return true;
}

/// On failure it has ended the invocation.
std::optional<Rule> ruleIn(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    std::optional<qint64> rows;
    std::optional<qint64> perHour;
    std::optional<qint64> minutes;
    std::optional<qint64> minRows;
    std::optional<qint64> approvals;
    std::vector<RowOperation> ops;
    std::vector<Road> via;
    if (!invocation.readNumber("max-rows", 1, 10'000'000, rows)
        || !invocation.readNumber("min-rows", 1, 10'000'000, minRows)
        || !invocation.readNumber("approvals", 1, maxApprovals, approvals) || !readChoices(invocation, "ops", ops)
        || !readChoices(invocation, "via", via) || !invocation.readNumber("max-per-hour", 1, 1'000'000'000, perHour)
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
              .sessionId = {arguments.value("session")},
              .who = arguments.value("who"),
              .from = arguments.value("from"),
              .via = via};
    if (rows || minRows || arguments.has("columns") || arguments.has("tables") || !ops.empty()) {
        rule.effect = RuleEffect{.maxRows = static_cast<int>(rows.value_or(0)),
                                 .columns = arguments.list("columns"),
                                 .minRows = static_cast<int>(minRows.value_or(0)),
                                 .tables = arguments.list("tables"),
                                 .ops = ops};
    }
    if (approvals)
        rule.approvals = static_cast<int>(*approvals);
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

QString whatItWouldDo(const Rule& rule)
{
    if (rule.decision != Verdict::Ask)
        return rule.decision == Verdict::Allow ? "allowed" : "denied";
    return approvalsAskedBy(rule) == 0 ? "asked about" : "held for " + counted(approvalsAskedBy(rule), "approval");
}

void printTrials(Invocation& invocation, const TryRule& query, const RuleTrials& trials)
{
    Table table;
    table.addHeader({"ID", "PROPOSED", "ASKED BY", "STATUS", "THE RULE", "CARD"});
    qsizetype overruled = 0;
    for (const auto& [action, stricter] : trials.items) {
        overruled += stricter.isEmpty() ? 0 : 1;
        table.add({action.id.text, Line(localTime(action.createdAt), Style::Muted), action.requestedBy,
                   statusOf(action), stricter.isEmpty() ? whatItWouldDo(query.rule) : "loses to " + stricter,
                   cardTitle(action)});
    }
    if (!trials.items.empty())
        invocation.console().printLines(table.take());
    QString total = QString("Of %1 in the last %2, it would have %3: %4.")
                        .arg(counted(trials.examined, "card"), counted(query.days, "day"), whatItWouldDo(query.rule),
                             QString::number(std::ssize(trials.items) - overruled));
    if (overruled > 0)
        total += QString(" It matches %1 more, which a stricter rule decides.").arg(overruled);
    invocation.console().print(total + " No rule was made.");
    invocation.finish(encode(trials));
}

void gatherTrials(Invocation& invocation, const TryRule& query, const std::shared_ptr<RuleTrials>& all)
{
    invocation.query(query, [&invocation, query, all](const RuleTrials& page) {
        all->items.insert(all->items.end(), page.items.begin(), page.items.end());
        all->examined += page.examined;
        if (page.next)
            gatherTrials(invocation, {query.rule, query.days, page.next}, all);
        else
            printTrials(invocation, query, *all);
    });
}

void tryStandingRule(Invocation& invocation)
{
    std::optional<qint64> days;
    const std::optional<Rule> rule = ruleIn(invocation);
    if (!rule || !invocation.readNumber("days", 1, 3'650, days) || !invocation.openConnection())
        return;
    TryRule query{*rule};
    query.days = static_cast<int>(days.value_or(query.days));
    gatherTrials(invocation, query, std::make_shared<RuleTrials>());
}

std::vector<Option> withRuleOptions(std::vector<Option> options)
{
    options.insert(options.begin(),
                   {{"agent", "NAME", "Only for this agent, kind of guest or token"},
                    {"who", "NAME", "Only if this person or group asked"},
                    {"arguments", "JSON", R"(Only with these arguments, as in '{"amount": {"above": 50}}')"},
                    {"max-rows", "COUNT", "Allow a change of at most this many rows, indirect ones included"},
                    {"min-rows", "COUNT", "Ask about or deny a change of at least this many rows"},
                    {"columns", "TABLE.COLUMN,...", "Only of these; TABLE.* also covers rows added and deleted"},
                    {"tables", "TABLE,...", "Only of these tables"},
                    {"ops", "insert,update,delete", "Only these kinds of change"},
                    {"approvals", "COUNT", "So many people must approve, besides whoever asked or edited"},
                    {"from", "NAME", "The person or group that must approve"},
                    {"via", "token,sign_in,slack", "The only roads by which they may"}});
    return options;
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
         .options = withRuleOptions(
             {{"name", "NAME", "For the audit"},
              {"max-per-hour", "COUNT", "Allow this many calls an hour, then ask; for rows 20 by default"},
              {"minutes", "COUNT", "It ends after this long"},
              {"session", "ID", "It holds only in this session"}}),
         .run = addStandingRule,
         .details = "In TOOL, NAME and arguments, * stands for any text. Deny wins over ask, and ask over allow."},
        {.name = "rules try",
         .operands = {"allow|ask|deny", "TOOL"},
         .summary = "See which past cards a rule would have allowed or stopped",
         .options = withRuleOptions({{"days", "COUNT", "How far back to look; 30 by default"}}),
         .run = tryStandingRule,
         .details = "It makes no rule, and leaves the hourly limit out of account."},
        {.name = "rules revoke", .operands = {"NAME"}, .summary = "End a rule", .run = revokeStandingRule},
    };
}

} // namespace belay
