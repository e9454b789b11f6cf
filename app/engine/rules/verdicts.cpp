#include "app/engine/rules/verdicts.h"

#include "app/engine/rules/effects.h"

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

bool isAskedBy(const Rule& rule, const std::vector<Person>& askers)
{
    const auto isNamed = [&rule](const Person& person) { return person.isIn(rule.who); };
    return isNarrow(rule) ? !askers.empty() && std::ranges::all_of(askers, isNamed)
                          : std::ranges::any_of(askers, isNamed);
}

bool concerns(const Rule& rule, const Party& party)
{
    if ((!rule.sessionId.isEmpty() && rule.sessionId != party.sessionId)
        || (!rule.who.isEmpty() && !isAskedBy(rule, party.askers)))
        return false;
    if (party.names.isEmpty())
        return (!rule.who.isEmpty() || namesApprovers(rule)) && (rule.agent.isEmpty() || rule.agent == "*");
    const auto isNamed = [&rule](const QString& name) { return matchesPattern(rule.agent, name); };
    return rule.agent.isEmpty() || std::ranges::any_of(party.names, isNamed)
        || (!isNarrow(rule) && std::ranges::any_of(party.ancestors, isNamed));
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
        return call.tally && (isNarrow(rule) ? staysWithin : reaches)(*rule.effect, *call.tally);
    return !isNarrow(rule) || (!call.isSql && !allowsSqlByPattern(rule));
}

std::vector<const Rule*> rulesMatching(const Rulebook& book, std::span<const JudgedCall> views)
{
    std::vector<const Rule*> matching;
    std::ranges::copy_if(book.rules, std::back_inserter(matching), [&](const Rule* rule) {
        return std::ranges::any_of(views, [&](const JudgedCall& call) { return applies(*rule, call, book.now); });
    });
    return matching;
}

Json withSource(Json arguments, const QString& source)
{
    if (arguments.is_null() || (arguments.is_object() && stringIn(member(arguments, "source")).isEmpty()))
        arguments["source"] = source;
    return arguments;
}

/// `find` gives what `query_objects` does, and without a type gives it of every type.
bool holdsBackFinding(const Rule& rule, const JudgedCall& call, Timestamp now)
{
    Json arguments = call.arguments;
    if (const Json& type = member(rule.arguments, "type");
        !type.is_null() && stringIn(member(arguments, "type")).isEmpty())
        arguments["type"] = type;
    return !isNarrow(rule) && applies(rule, {call.party, "query_objects", arguments}, now);
}

std::vector<const Rule*> rulesForCall(const Rulebook& book, const JudgedCall& call)
{
    const QString source = book.setup.impliedSource(call.tool);
    const Json arguments = source.isEmpty() ? Json() : withSource(call.arguments, source);
    const JudgedCall judged = source.isEmpty() ? call : JudgedCall{call.party, call.tool, arguments};
    std::vector<const Rule*> matching = rulesMatching(book, std::array{judged});
    if (call.tool == "find" && judged.arguments.is_object()) {
        std::ranges::copy_if(book.rules, std::back_inserter(matching),
                             [&](const Rule* rule) { return holdsBackFinding(*rule, judged, book.now); });
    }
    return matching;
}

std::vector<const Rule*> rulesForAction(const Rulebook& book, const Party& party, const Action& action,
                                        const std::vector<TableTally>& tally)
{
    if (!traitsOf(action.kind).hasRows)
        return rulesForCall(book, {party, action.action, action.params});
    Json own = judgedParams(action);
    const Json asProposed = {
        {"action", action.action}, {"params", own}, {"reason", action.reason.isEmpty() ? Json() : Json(action.reason)}};
    if (own.is_object())
        own.emplace("params", asProposed["params"]);
    return rulesMatching(book,
                         std::array{JudgedCall{party, action.action, own, &tally, isSql(action)},
                                    JudgedCall{party, ProposeAction::name, asProposed, &tally, isSql(action)}});
}

std::vector<const Rule*> rulesForCard(const Rulebook& book, const Party& party, const ActionRecord& record)
{
    const Action& action = record.action;
    std::vector<const Rule*> rules = rulesForAction(book, party, action, record.tally);
    if (action.undoes.isEmpty())
        return rules;
    const Action undone{
        .kind = action.kind, .action = toolOf(action), .source = action.source, .params = record.undoneParams};
    for (const Rule* rule : rulesForAction(book, party, undone, record.tally)) {
        if (!isNarrow(*rule))
            rules.push_back(rule);
    }
    return rules;
}

const Rule* strongestOf(const std::vector<const Rule*>& rules)
{
    return rules.empty() ? nullptr : *std::ranges::max_element(rules, {}, &Rule::decision);
}

} // namespace

Rulebook rulebookOf(const Setup& setup, const State& state, Timestamp now)
{
    Rulebook book{setup, {}, now};
    const auto addressOf = [](const Rule& rule) { return &rule; };
    std::ranges::transform(setup.rules(), std::back_inserter(book.rules), addressOf);
    std::ranges::copy(state.allRules(), std::back_inserter(book.rules));
    return book;
}

Rulebook rulebookOf(Draft& draft)
{
    return rulebookOf(draft.context().setup, draft.records(), draft.now());
}

std::vector<Person> askersOf(const ActionRecord& record)
{
    if (!record.askers.empty())
        return record.askers;
    std::vector<Person> askers;
    const Action& action = record.action;
    for (const QString& name : action.editedBy + QStringList{action.requestedBy, ownerOf(action)}) {
        if (!name.isEmpty())
            askers.push_back({name});
    }
    return askers;
}

Party partyOf(const State& state, const Agent& agent)
{
    const Session& session = *state.find(agent.sessionId);
    Party party{.names = {agent.kind}, .sessionId = agent.sessionId, .askers = session.askers};
    if (session.guest)
        party.names << session.guest->owner;
    for (AgentId above = agent.parent; !above.isEmpty(); above = state.find(above)->parent)
        party.ancestors << state.find(above)->kind;
    return party;
}

Party partyOf(const ActionRecord& record)
{
    Party party = record.party.value_or(Party());
    party.askers = askersOf(record);
    return party;
}

Party partyOf(const Actor& sender)
{
    return {.names = sender.role == Role::Agent ? QStringList{sender.name} : QStringList(),
            .askers = {personOf(sender)}};
}

Party callerOf(Draft& draft, const Agent& agent, ActionKind kind)
{
    Party party = partyOf(draft.records(), agent);
    if (agent.isGuest() && !traitsOf(kind).runsAtItsAgent)
        party.names.front() = nameOf(GuestKind::Mcp);
    return party;
}

const Rule* ruleFor(Draft& draft, const JudgedCall& call)
{
    return strongestOf(rulesForCall(rulebookOf(draft), call));
}

std::vector<const Rule*> rulesFor(const Rulebook& book, const ActionRecord& record)
{
    return rulesForCard(book, partyOf(record), record);
}

std::vector<const Rule*> rulesAgainstAllowing(const Rulebook& book, const ActionRecord& record)
{
    Party party = partyOf(record);
    if (party.names.isEmpty())
        party.names << record.action.proposedBy;
    std::vector<const Rule*> rules = rulesForCard(book, party, record);
    std::erase_if(rules, [](const Rule* rule) { return isNarrow(*rule); });
    return rules;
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
    const Rule* rule = strongestOf(rulesFor(rulebookOf(draft), record));
    return rule && rule->decision == Verdict::Deny ? rule : nullptr;
}

Error deniedBy(const Rule& rule)
{
    return {ErrorCode::Forbidden, QString("Denied by the rule \"%1\".").arg(rule.name)};
}

} // namespace belay::rules
