#include "app/rules/verdicts.h"

#include <QRegularExpression>

namespace belay::rules {
namespace {

/// A rule that allows is read narrowly and the others widely, so that each errs towards a person deciding.
bool isNarrow(const Rule& rule)
{
    return rule.decision == Verdict::Allow;
}

/// Whether a star would have to stand for a second command or for a step out of a folder.
bool starWouldEscape(const QString& pattern, const QString& text)
{
    static const QRegularExpression parentFolder(R"((?<![^/\\\s"'=])\.\.(?![^/\\\s"']))");
    const auto hasMore = [&](QChar special) { return text.count(special) > pattern.count(special); };
    return std::ranges::any_of(QStringView(u";&|<>$`()\n\r"), hasMore)
        || text.count(parentFolder) > pattern.count(parentFolder);
}

bool listMatches(const Rule& rule, const Json& list, const std::function<bool(const Json&)>& matches)
{
    return isNarrow(rule) ? !list.empty() && std::all_of(list.begin(), list.end(), matches)
                          : std::any_of(list.begin(), list.end(), matches);
}

bool valueMatches(const Rule& rule, const Json& pattern, const Json& value)
{
    if (pattern == value)
        return true;
    if (value.is_array())
        return listMatches(rule, value, [&](const Json& item) { return valueMatches(rule, pattern, item); });
    if (value.is_null())
        return false;
    const QString wanted = pattern.is_string() ? stringIn(pattern) : toText(pattern);
    const QString text = value.is_string() ? stringIn(value) : toText(value);
    if (isNarrow(rule))
        return matchesPattern(wanted, text) && !starWouldEscape(wanted, text);
    return matchesPattern(wanted, text, Qt::CaseInsensitive)
        || matchesPattern(wanted, text.simplified(), Qt::CaseInsensitive);
}

bool argumentMatches(const Rule& rule, const Json& pattern, const Json& arguments, const std::string& path)
{
    if (arguments.is_array())
        return listMatches(rule, arguments,
                           [&](const Json& item) { return argumentMatches(rule, pattern, item, path); });
    const std::size_t dot = path.find('.');
    const Json& inner = member(arguments, path.substr(0, dot).c_str());
    // The nested value comes first, so that a key with a dot in it cannot stand in for it.
    return dot != std::string::npos && inner.is_structured()
        ? argumentMatches(rule, pattern, inner, path.substr(dot + 1))
        : valueMatches(rule, pattern, member(arguments, path.c_str()));
}

bool staysWithin(const EffectLimit& limit, const RowChanges& changes)
{
    const auto isListed = [&limit](const RowChange& change) {
        const auto has = [&](const QString& column) { return limit.columns.contains(change.table + '.' + column); };
        return has("*") || (change.op == RowOperation::Update && std::ranges::all_of(changedColumns(change), has));
    };
    return std::ssize(changes) <= limit.maxRows && std::ranges::all_of(changes, isListed);
}

bool concerns(const Rule& rule, const Party& party)
{
    const auto isNamed = [&rule](const QString& name) { return matchesPattern(rule.agent, name); };
    return (rule.sessionId.isEmpty() || rule.sessionId == party.sessionId)
        && (rule.agent.isEmpty() || std::ranges::any_of(party.names, isNamed)
            || (!isNarrow(rule) && std::ranges::any_of(party.ancestors, isNamed)));
}

bool applies(const Rule& rule, const JudgedCall& call, Timestamp now)
{
    if ((rule.expiresAt && now >= *rule.expiresAt) || !concerns(rule, call.party)
        || !matchesPattern(rule.tool, call.tool))
        return false;
    for (const auto& [path, pattern] : rule.arguments.items()) {
        if (!argumentMatches(rule, pattern, call.arguments, path))
            return false;
    }
    return !rule.effect || (call.changes && staysWithin(*rule.effect, *call.changes));
}

const Rule* stronger(const Rule* earlier, const Rule* later)
{
    return later && (!earlier || later->decision > earlier->decision) ? later : earlier;
}

} // namespace

Party partyOf(const State& state, const Agent& agent)
{
    Party party{.names = {agent.kind}, .sessionId = agent.sessionId};
    if (const std::optional<Guest>& guest = state.find(agent.sessionId)->guest)
        party.names << guest->owner;
    for (AgentId above = agent.parent; !above.isEmpty(); above = state.find(above)->parent)
        party.ancestors << state.find(above)->kind;
    return party;
}

const Rule* ruleFor(Draft& draft, const JudgedCall& call)
{
    const Rule* strongest = nullptr;
    const auto consider = [&](const Rule& rule) {
        if (applies(rule, call, draft.now()))
            strongest = stronger(strongest, &rule);
    };
    std::ranges::for_each(draft.context().setup.rules(), consider);
    for (const Rule* rule : draft.records().allRules())
        consider(*rule);
    return strongest;
}

const Rule* ruleFor(Draft& draft, const Party& party, const Action& action, const RowChanges* changes)
{
    if (action.kind != ActionKind::Rows)
        return ruleFor(draft, {party, action.action, action.params});
    const Json asProposed = {{"action", action.action}, {"params", action.params}};
    return stronger(ruleFor(draft, {party, action.action, action.params, changes}),
                    ruleFor(draft, {party, "propose_action", asProposed, changes}));
}

const Rule* denialOf(Draft& draft, const ActionRecord& record)
{
    const Rule* rule = record.party ? ruleFor(draft, *record.party, record.action) : nullptr;
    return rule && rule->decision == Verdict::Deny ? rule : nullptr;
}

Error deniedBy(const Rule& rule)
{
    return {ErrorCode::Forbidden, QString("Denied by the rule \"%1\".").arg(rule.name)};
}

} // namespace belay::rules
