#include "app/engine/rules/standing.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/execution.h"
#include "app/engine/rules/hourly.h"
#include "app/engine/rules/needs.h"
#include "app/engine/rules/verdicts.h"
#include "models/base/codec.h"
#include "models/base/text.h"
#include "models/records/shell_command.h"

namespace belay::rules {
namespace {

constexpr std::size_t maxStoredRules = 1'000;
constexpr auto trustedReadRule = "trusted-read-only";

Result<> checkMayManage(const Draft& draft, const Rule& rule)
{
    if (rule.sessionId.isEmpty() && !allows(draft.role(), permissionFor(CardChoice::AllowAlways)))
        return forbidden({draft.actor(), draft.role()}, "make or revoke a rule that outlasts a session");
    return Done{};
}

const Rule* storedRule(Draft& draft, const QString& name)
{
    const std::vector<const Rule*> all = draft.records().allRules();
    const auto found = std::ranges::find(all, name, &Rule::name);
    return found == all.end() ? nullptr : *found;
}

bool isConfigured(const Draft& draft, const QString& name)
{
    const std::vector<Rule>& configured = draft.context().setup.rules();
    return std::ranges::find(configured, name, &Rule::name) != configured.end();
}

void logRule(Draft& draft, EventType type, const Rule& rule)
{
    Event& event = draft.log(type, Severity::Attention, rule.name + ": " + describeRule(rule));
    event.sessionId = rule.sessionId;
    event.details = encode(rule);
}

void dropRulesIf(Draft& draft, const std::function<bool(const Rule&)>& isOver)
{
    for (const Rule* rule : draft.records().allRules()) {
        if (isOver(*rule))
            draft.records().rules[QString(rule->name)] = std::nullopt;
    }
}

Result<> makeRoomForRule(Draft& draft)
{
    dropRulesIf(draft, [&draft](const Rule& rule) { return rule.expiresAt && draft.now() >= *rule.expiresAt; });
    if (draft.records().allRules().size() < maxStoredRules)
        return Done{};
    // Losing one of these only means being asked again, should its finished session go on.
    dropRulesIf(draft, [&draft](const Rule& rule) {
        return rule.decision == Verdict::Allow && !rule.sessionId.isEmpty() && !draft.find(rule.sessionId);
    });
    if (draft.records().allRules().size() < maxStoredRules)
        return Done{};
    return Error{ErrorCode::LimitExceeded,
                 QString("The limit is %1. Revoke some first.").arg(counted(maxStoredRules, "rule"))};
}

Result<Rule> addRule(Draft& draft, Rule rule)
{
    if (const auto allowed = checkMayManage(draft, rule); !allowed)
        return allowed.error();
    if (rule.expiresAt && *rule.expiresAt <= draft.now())
        return Error{ErrorCode::Invalid, "\"expires_at\" is in the past."};
    if (!rule.sessionId.isEmpty() && !draft.find(rule.sessionId))
        return noSuch(rule.sessionId);
    if (const auto room = makeRoomForRule(draft); !room)
        return room.error();
    if (rule.name.isEmpty())
        rule.name = "rule_" + draft.context().randomText(8);
    if (storedRule(draft, rule.name) || isConfigured(draft, rule.name) || rule.name == trustedReadRule)
        return Error{ErrorCode::Conflict, QString("There is already a rule named \"%1\".").arg(rule.name)};
    rule.createdBy = draft.actor();
    draft.records().rules[rule.name] = rule;
    logRule(draft, EventType::RuleAdded, rule);
    return rule;
}

} // namespace

Result<Subject> handle(Draft& draft, const AddRule& command)
{
    if (const auto valid = checkRule(command.rule); !valid)
        return valid.error();
    const Result<Rule> fitted = draft.context().setup.fitted(command.rule);
    const Result<Rule> rule = fitted ? addRule(draft, *fitted) : fitted;
    if (!rule)
        return rule.error();
    if (const Result<> enforced = rule->decision == Verdict::Deny ? handle(draft, RulesChanged{}) : Done{}; !enforced)
        return enforced.error();
    reviewAllNeeds(draft);
    return Subject(encode(*rule));
}

Result<Subject> handle(Draft& draft, const RevokeRule& command)
{
    const Rule* found = storedRule(draft, command.rule);
    if (!found && isConfigured(draft, command.rule))
        return Error{ErrorCode::Conflict,
                     QString("The rule \"%1\" is in belay.json. Remove it there.").arg(command.rule)};
    if (!found)
        return Error{ErrorCode::NotFound, QString("There is no rule named \"%1\".").arg(shortened(command.rule, 80))};
    const Rule rule = *found;
    if (const auto allowed = checkMayManage(draft, rule); !allowed)
        return allowed.error();
    draft.records().rules[rule.name] = std::nullopt;
    logRule(draft, EventType::RuleRevoked, rule);
    return Subject(encode(rule));
}

void dropRulesOf(Draft& draft, const SessionId& session)
{
    dropRulesIf(draft, [&session](const Rule& rule) { return rule.sessionId == session; });
}

Result<> allowFromCard(Draft& draft, const ActionRecord& record, Allowance allowance)
{
    const Action& action = record.action;
    const CardChoice choice = allowance == Allowance::Session ? CardChoice::AllowSession : CardChoice::AllowAlways;
    if (const Result<> open = checkChoice(record, choice); !open)
        return open.error();
    if (const auto others = rulesAgainstAllowing(rulebookOf(draft), record); !others.empty()) {
        return Error{ErrorCode::Conflict,
                     QString("The rule \"%1\" says to ask each time, and would win. Approve this call alone.")
                         .arg(others.front()->name)};
    }

    Rule rule{.tool = action.action, .decision = Verdict::Allow};
    rule.maxPerHour = hourlyLimit(rule, action.kind);
    if (isSql(action)) {
        rule.arguments["source"] = member(judgedParams(action), "source");
        rule.effect = {.maxRows = static_cast<int>(action.changeCount), .like = record.tally};
    } else if (runsCommand(action)) {
        for (const char* key : {"command", "cwd"}) {
            if (action.params.contains(key))
                rule.arguments[key] = member(action.params, key);
        }
    }
    if (allowance == Allowance::Session)
        rule.sessionId = action.sessionId;
    else // Every MCP client is of one kind, so there it is the token that tells them apart.
        rule.agent = traitsOf(action.kind).runsAtItsAgent ? record.party->names.front() : record.party->names.back();
    const Result<Rule> added = addRule(draft, rule);
    return added ? Result<>(Done{}) : added.error();
}

void dropAllowancesOf(Draft& draft, const SessionId& session)
{
    dropRulesIf(draft,
                [&session](const Rule& rule) { return rule.sessionId == session && rule.decision == Verdict::Allow; });
}

const Rule* denialOf(Draft& draft, const Party& party, const Proposal& proposal, const QString& reason,
                     const std::vector<TableTally>& tally)
{
    return denialOf(draft,
                    {.action = {.kind = proposal.kind,
                                .action = proposal.action,
                                .source = proposal.source,
                                .params = proposal.params,
                                .reason = reason},
                     .party = party,
                     .tally = tally,
                     .askers = party.askers});
}

bool approveByRule(Draft& draft, ActionRecord& record)
{
    // What may already have run is for a person to send again.
    if (record.needsPerson || !draft.records().doubtAbout(record.effect).isEmpty())
        return false;
    Action& action = record.action;
    const Rulebook book = rulebookOf(draft);
    const std::vector<const Rule*> rules = rulesFor(book, record);
    const bool allowed = (record.harmless || !rules.empty()) && rulesAgainstAllowing(book, record).empty();
    if (!allowed || !checkRowBudget(draft.records(), action))
        return false;
    const Rule* rule = nullptr;
    for (auto next = rules.begin(); !rule && next != rules.end(); ++next)
        rule = useRule(draft, **next, action.kind) ? *next : nullptr;
    if (!rule && !rules.empty()) {
        action.remarks << QString("The rule \"%1\" would allow this, but has reached its limit of %2 an hour.")
                              .arg(rules.front()->name, counted(*hourlyLimit(*rules.front(), action.kind), "call"));
        return false;
    }
    grantApproval(draft, action, ruleActor(rule ? rule->name : trustedReadRule));
    return true;
}

void logDenial(Draft& draft, const Rule& rule, const Party& party, const QString& tool)
{
    const QString name = shortened(tool, 128);
    Event& event = draft.log(EventType::CallDenied, Severity::Attention, name + " for " + party.names.back());
    event.actor = ruleActor(rule.name);
    event.sessionId = party.sessionId;
    event.details = {{"tool", name}, {"agent", party.names.back()}};
}

} // namespace belay::rules
