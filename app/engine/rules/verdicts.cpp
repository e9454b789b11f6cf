#include "app/engine/rules/verdicts.h"

#include <QRegularExpression>

#include <span>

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

/// What is no number may still be read as one by its tool, so it is in the range of a rule that asks or denies.
bool rangeMatches(const Rule& rule, const Json& range, const Json& value)
{
    const Result<Json> number = value.is_string() ? parseJson(value.get_ref<const std::string&>()) : value;
    return number && number->is_number() ? isInRange(range, *number) : !isNarrow(rule);
}

/// Belay's tools take a list or an object that a model has wrapped in a string, so a denial looks inside too.
std::optional<Json> wrappedIn(const Rule& rule, const Json& value)
{
    if (isNarrow(rule) || !value.is_string())
        return std::nullopt;
    Result<Json> inner = parseJson(value.get_ref<const std::string&>());
    return inner && inner->is_structured() ? std::optional<Json>(std::in_place, *std::move(inner)) : std::nullopt;
}

bool valueMatches(const Rule& rule, const Json& pattern, const Json& value)
{
    if (pattern == value && !isRange(pattern))
        return true;
    if (const std::optional<Json> inner = wrappedIn(rule, value);
        inner && inner->is_array() && valueMatches(rule, pattern, *inner))
        return true;
    if (value.is_array())
        return listMatches(rule, value, [&](const Json& item) { return valueMatches(rule, pattern, item); });
    if (value.is_null())
        return false;
    if (isRange(pattern))
        return rangeMatches(rule, pattern, value);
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
    if (const std::optional<Json> wrapped = dot == std::string::npos ? std::nullopt : wrappedIn(rule, inner))
        return argumentMatches(rule, pattern, *wrapped, path.substr(dot + 1));
    // The nested value comes first, so that a key with a dot in it cannot stand in for it.
    return dot != std::string::npos && inner.is_structured()
        ? argumentMatches(rule, pattern, inner, path.substr(dot + 1))
        : valueMatches(rule, pattern, member(arguments, path.c_str()));
}

bool isNoMoreThan(const TableTally& tally, const TableTally& most)
{
    // A card whose trigger wrote to a log does not let the next statement write there itself.
    const auto direct = [](const TableTally& table) {
        return table.inserted + table.updated + table.deleted - table.indirect;
    };
    const auto isCovered = [&most](const ColumnTally& column) {
        const auto found = std::ranges::find(most.columns, column.column, &ColumnTally::column);
        return found != most.columns.end() && column.rows <= found->rows;
    };
    return tally.inserted <= most.inserted && tally.updated <= most.updated && tally.deleted <= most.deleted
        && direct(tally) <= direct(most) && std::ranges::all_of(tally.columns, isCovered);
}

bool staysWithin(const EffectLimit& limit, const RowChanges& changes)
{
    if (std::ssize(changes) > limit.maxRows)
        return false;
    if (!limit.like.empty()) {
        return std::ranges::all_of(tallyByTable(changes), [&limit](const TableTally& tally) {
            const auto most = std::ranges::find(limit.like, tally.table, &TableTally::table);
            return most != limit.like.end() && isNoMoreThan(tally, *most);
        });
    }
    const auto isListed = [&limit](const RowChange& change) {
        const auto has = [&](const QString& column) { return limit.columns.contains(change.table + '.' + column); };
        return has("*") || (change.op == RowOperation::Update && std::ranges::all_of(changedColumns(change), has));
    };
    return std::ranges::all_of(changes, isListed);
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
        // Nobody has checked an agent's reason, so it allows nothing.
        const bool isOwnWord = isNarrow(rule) && call.tool == ProposeAction::name && path == "reason";
        if (isOwnWord || !argumentMatches(rule, pattern, call.arguments, path))
            return false;
    }
    if (rule.effect)
        return call.changes && staysWithin(*rule.effect, *call.changes);
    return !isNarrow(rule) || (!call.isSql && !allowsSqlByPattern(rule));
}

std::vector<const Rule*> rulesMatching(Draft& draft, std::span<const JudgedCall> views)
{
    std::vector<const Rule*> matching;
    const auto consider = [&](const Rule& rule) {
        if (std::ranges::any_of(views, [&](const JudgedCall& call) { return applies(rule, call, draft.now()); }))
            matching.push_back(&rule);
    };
    std::ranges::for_each(draft.context().setup.rules(), consider);
    for (const Rule* rule : draft.records().allRules())
        consider(*rule);
    return matching;
}

Json withSource(Json arguments, const QString& source)
{
    if (arguments.is_null() || (arguments.is_object() && stringIn(member(arguments, "source")).isEmpty()))
        arguments["source"] = source;
    return arguments;
}

std::vector<const Rule*> rulesForCall(Draft& draft, const JudgedCall& call)
{
    const QString source = draft.context().setup.impliedSource(call.tool);
    if (source.isEmpty())
        return rulesMatching(draft, std::array{call});
    const Json arguments = withSource(call.arguments, source);
    return rulesMatching(draft, std::array{JudgedCall{call.party, call.tool, arguments}});
}

const Rule* strongestOf(const std::vector<const Rule*>& rules)
{
    return rules.empty() ? nullptr : *std::ranges::max_element(rules, {}, &Rule::decision);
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
    return strongestOf(rulesForCall(draft, call));
}

std::vector<const Rule*> rulesFor(Draft& draft, const Party& party, const Action& action, const RowChanges* changes)
{
    if (!traitsOf(action.kind).hasRows)
        return rulesForCall(draft, {party, action.action, action.params});
    Json own = judgedParams(action);
    const Json asProposed = {
        {"action", action.action}, {"params", own}, {"reason", action.reason.isEmpty() ? Json() : Json(action.reason)}};
    if (own.is_object())
        own.emplace("params", asProposed["params"]);
    return rulesMatching(draft,
                         std::array{JudgedCall{party, action.action, own, changes, isSql(action)},
                                    JudgedCall{party, ProposeAction::name, asProposed, changes, isSql(action)}});
}

const Rule* ruleFor(Draft& draft, const Party& party, const Action& action, const RowChanges* changes)
{
    return strongestOf(rulesFor(draft, party, action, changes));
}

bool isSql(const Action& action)
{
    // Another Belay offers it as SOURCE.edit_rows.
    return traitsOf(action.kind).hasRows && action.action.section('.', -1) == "edit_rows";
}

Json judgedParams(const Action& action)
{
    return isSql(action) ? withSource(action.params, action.source) : action.params;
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
