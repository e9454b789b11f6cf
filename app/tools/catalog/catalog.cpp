#include "app/tools/catalog/catalog.h"

#include "app/sources/driver.h"
#include "app/tools/catalog/parts.h"
#include "app/tools/catalog/references.h"
#include "models/base/digest.h"
#include "models/base/name_lookup.h"

#include <algorithm>

namespace belay {
namespace {

/// An action with its parameters checked.
struct Prepared
{
    Json params;
    Plan plan;
};

Plan planOf(const ActionDefinition& action, const Json& checked)
{
    return {.checks = action.checks,
            .effects = action.effects,
            .values = cellsFor(action.params, checked),
            .lets = action.lets,
            .params = action.params,
            .given = checked,
            .title = action.title};
}

Result<Prepared> prepareDeclared(const ActionDefinition& action, const Json& params)
{
    const Result<Json> checked = checkParameters(action.params, params);
    if (!checked)
        return checked.error();
    return Prepared{*checked, planOf(action, *checked)};
}

Result<Prepared> prepareEdit(const Json& params)
{
    const QStringList names{"sql", "source"};
    if (const auto unknown = params.is_object() ? firstUnknownKey(params, names) : std::nullopt)
        return unknownName("parameter", *unknown, names);

    const Json& sql = member(params, "sql");
    QStringList statements;
    for (const Json& statement : sql.is_array() ? sql : Json::array({sql}))
        statements << stringIn(statement).trimmed();
    if (statements.isEmpty() || statements.contains(QString())) {
        return Error{ErrorCode::Invalid,
                     R"(Parameter "sql" must be a string of INSERT, UPDATE and DELETE statements, with a semicolon )"
                     "between them, or a list of such strings, not "
                         + shown(sql) + '.'};
    }
    Json checked = {{"sql", sql}};
    if (const Json& source = member(params, "source"); !source.is_null())
        checked["source"] = source;
    return Prepared{checked, {.effects = statements, .declared = false}};
}

Result<Prepared> prepare(const ActionDefinition* declared, const Json& params)
{
    return declared ? prepareDeclared(*declared, params) : prepareEdit(params);
}

Result<ActionDefinition> resolvedOn(Source& source, const ActionDefinition& action)
{
    if (!hasReferences(action))
        return action;
    const Result<Ontology> ontology = source.describe();
    return ontology ? withReferencesResolved(action, *ontology) : ontology.error();
}

/// Ready to run. It asks the source about the keys that the parameters refer to.
Result<Prepared> prepareOn(Source& source, const ActionDefinition* declared, const Json& params)
{
    if (!declared)
        return prepareEdit(params);
    const Result<ActionDefinition> resolved = resolvedOn(source, *declared);
    return resolved ? prepareDeclared(*resolved, params) : resolved.error();
}

Plan planOfPart(const Action& card, RowChanges rows)
{
    const Result<Prepared> whole = prepareEdit(card.params);
    Plan plan = card.action == editRowsAction && whole ? whole->plan : Plan();
    plan.ignore = card.ignored;
    plan.rows = std::move(rows);
    std::erase_if(plan.rows, [](const RowChange& row) { return row.indirect; });
    return plan;
}

Json behaviourOf(const SourceConfig& source)
{
    QStringList hidden = source.hide;
    hidden.sort();
    // A digest would let a weak password be guessed, and a new password should not void the pending proposals.
    Json behaviour = Json::array({source.name, driverFor(source.url).publicUrl(source.url), source.receipts, hidden});
    // Without any, the digest is still that of the proposals that are stored.
    for (const auto& [name, value] : source.settings)
        behaviour.push_back(Json::array({name, value}));
    return behaviour;
}

QString undoDefinition(const SourceConfig& source)
{
    return digestOf(toBytes(behaviourOf(source)));
}

Json behaviourOf(const ActionDefinition& action)
{
    Json params = Json::object();
    for (const Parameter& parameter : action.params)
        params[parameter.name.toStdString()] = rulesOf(parameter);
    Json checks = Json::array();
    for (const Check& check : action.checks)
        checks.push_back(Json::array({check.name, check.sql}));
    Json behaviour = Json::array({params, checks, action.effects});
    for (const Let& let : action.lets)
        behaviour.push_back(Json::array({let.name, let.sql}));
    return behaviour;
}

/// A database may choose an operator or a function by the type of a value.
Json sampleCell(ParameterType type)
{
    switch (type) {
    case ParameterType::Integer:
        return 1;
    case ParameterType::Number:
        return 1.0;
    case ParameterType::Boolean:
        return true;
    case ParameterType::Array:
        return Json::array();
    default:
        return "";
    }
}

/// An earlier attempt may have committed just before a crash, and the audit must then say so.
Execution outcomeFromReceipt(Source& source, const ActionId& id, const QString& reasonIfNone)
{
    const auto receipt = source.receipt(id);
    if (!receipt)
        return execution::Unavailable{receipt.error().message};
    if (const std::optional<RowChanges>& written = *receipt)
        return execution::Written{*written};
    return execution::Failed{reasonIfNone};
}

} // namespace

Result<Catalog> Catalog::open(const std::vector<SourceConfig>& sources, std::vector<ActionDefinition> actions,
                              const Limits& limits)
{
    Catalog catalog;
    for (const SourceConfig& config : sources) {
        const auto source = openSource(config, limits);
        if (!source)
            return source.error();
        catalog.m_sources.push_back({config, *source});
    }
    for (ActionDefinition& action : actions) {
        const QString subject = "Action " + inQuotes(action.name);
        if (action.name == editRowsAction)
            return Error{ErrorCode::Configuration, subject + " has the name of the built-in one. Rename it."};
        const auto entry = catalog.source(action.source);
        if (!entry)
            return Error{ErrorCode::Configuration, subject + ": " + entry.error().message};
        if (isService((*entry)->config.url))
            return Error{ErrorCode::Configuration, subject + " is SQL, which a service does not take. Remove it."};
        action.source = (*entry)->config.name;
    }
    catalog.m_actions = std::move(actions);
    return catalog;
}

Result<const Catalog::Entry*> Catalog::source(const QString& name) const
{
    if (m_sources.empty())
        return Error{ErrorCode::NotFound,
                     R"(This workspace has no data. Add a database under "sources" in belay.json.)"};
    QStringList names;
    for (const Entry& entry : m_sources) {
        if (entry.config.name == name || (name.isEmpty() && m_sources.size() == 1))
            return &entry;
        names << entry.config.name;
    }
    if (name.isEmpty())
        return Error{ErrorCode::Invalid, R"(There are several sources. Set "source" to one of )" + toText(names) + '.'};
    return unknownName("source", name, names, ErrorCode::NotFound);
}

QStringList Catalog::editableSources() const
{
    QStringList names;
    for (const Entry& entry : m_sources) {
        if (entry.config.edits)
            names << entry.config.name;
    }
    return names;
}

Result<Proposal> Catalog::outline(const QString& action, const Json& params) const
{
    if (const Entry* service = serviceFor(action))
        return Proposal{.action = action, .source = service->config.name, .params = params};
    const Result<QString> sourceName = sourceFor(action, params);
    if (!sourceName)
        return sourceName.error();
    const ActionDefinition* definition = declared(action);
    const Result<Prepared> prepared = prepare(definition, params);
    if (!prepared)
        return prepared.error();
    const Entry* entry = *source(*sourceName);
    return Proposal{.action = action,
                    .description = definition ? definition->description : "Edit rows with SQL",
                    .source = *sourceName,
                    .params = prepared->params,
                    .definition = definitionOf(action, *sourceName),
                    .guarantee = entry->config.receipts ? Guarantee::ExactlyOnce : Guarantee::AtMostOnce,
                    .reversible = true};
}

Result<Proposal> Catalog::propose(const QString& action, const Json& params) const
{
    if (const Entry* service = serviceFor(action))
        return proposeOffered(*service, action, params);
    Result<Proposal> proposal = outline(action, params);
    if (!proposal)
        return proposal;
    Source& target = *(*source(proposal->source))->source;
    const Result<Prepared> prepared = prepareOn(target, declared(action), params);
    Result<Preview> preview = prepared ? target.preview(prepared->plan) : prepared.error();
    if (!preview)
        return preview.error();
    proposal->params = prepared->params;
    proposal->preview = *std::move(preview);
    return proposal;
}

Result<Proposal> Catalog::proposeUndo(const Action& original, RowChanges written) const
{
    const Result<const Entry*> entry = source(original.source);
    if (!entry)
        return Error{ErrorCode::Conflict, "This cannot be undone. " + entry.error().message};
    Source& target = *(*entry)->source;
    // Deleted rows would go into any database that has room for them.
    if (original.guarantee == Guarantee::ExactlyOnce) {
        const auto receipt = target.receipt(original.id);
        if (!receipt)
            return receipt.error();
        if (!*receipt) {
            return Error{ErrorCode::Conflict,
                         QString("This cannot be undone: the source %1 has no receipt for it, so it may be another "
                                 "database, or restored from before the action.")
                             .arg(inQuotes(original.source))};
        }
    }
    Result<Preview> preview = target.preview({.undoes = std::move(written)});
    if (!preview)
        return preview.error();
    Proposal undo = undoOf(original);
    undo.definition = undoDefinition((*entry)->config);
    undo.guarantee = (*entry)->config.receipts ? Guarantee::ExactlyOnce : Guarantee::AtMostOnce;
    undo.preview = *std::move(preview);
    return undo;
}

Result<Proposal> Catalog::proposePart(const Action& card, RowChanges rows, const std::vector<RowName>& exclude) const
{
    const Result<const Entry*> entry = source(card.source);
    if (!entry || definitionOf(card) != card.definition)
        return Error{ErrorCode::Conflict, "Its source was redefined in belay.json after it was proposed."};
    Result<Cut> cut = cutOut(std::move(rows), exclude);
    if (!cut)
        return cut.error();
    Result<Preview> preview = (*entry)->source->preview(planOfPart(card, std::move(cut->kept)));
    if (!preview)
        return preview.error();
    if (const Result<> spared = checkSpared(cut->leftOut, preview->changes); !spared)
        return spared.error();
    return Proposal{.action = card.action,
                    .description = card.description,
                    .source = card.source,
                    .params = card.params,
                    .definition = card.definition,
                    .guarantee = card.guarantee,
                    .preview = *std::move(preview),
                    .reversible = true,
                    .leftOut = card.leftOut + std::ssize(cut->leftOut),
                    .omission = omissionOf(cut->leftOut)};
}

Execution Catalog::execute(const Action& action, const ApprovedRows& approved, RowChanges undone) const
{
    const auto entry = source(action.source);
    if (!entry)
        return execution::Failed{QString("Its source %1 is no longer in belay.json.").arg(inQuotes(action.source))};
    Source& target = *(*entry)->source;

    const QString definition = definitionOf(action);
    if (definition.isEmpty())
        return outcomeFromReceipt(target, action.id, "The action was removed from belay.json after it was proposed.");
    if (definition != action.definition) {
        return outcomeFromReceipt(target, action.id,
                                  "The action or its source was redefined after it was proposed. Propose it again.");
    }
    if (action.leftOut > 0) {
        Result<RowChanges> rows = approved.all();
        if (!rows)
            return execution::Unavailable{rows.error().message};
        return target.execute(action.id, planOfPart(action, *std::move(rows)), approved);
    }
    if (!action.undoes.isEmpty())
        return target.execute(action.id, {.undoes = std::move(undone), .ignore = action.ignored}, approved);
    if (const Entry* service = serviceFor(action.action))
        return target.execute(action.id, planFor(*service, action.action, action.params), approved);
    Result<Prepared> prepared = prepareOn(target, declared(action.action), action.params);
    if (!prepared && (prepared.error().code == ErrorCode::Unavailable || prepared.error().code == ErrorCode::Timeout))
        return execution::Unavailable{prepared.error().message};
    if (!prepared)
        return outcomeFromReceipt(target, action.id, prepared.error().message);
    prepared->plan.ignore = action.ignored;
    return target.execute(action.id, prepared->plan, approved);
}

QString Catalog::definitionOf(const QString& action, const QString& source) const
{
    const auto entry = this->source(source);
    if (!entry)
        return {};
    const SourceConfig& config = (*entry)->config;
    const ActionDefinition* definition = declared(action);
    const bool exists = definition ? definition->source == config.name : action == editRowsAction && config.edits;
    if (!exists && serviceFor(action) != *entry)
        return {};
    return digestOf(
        toBytes(Json::array({action, behaviourOf(config), definition ? behaviourOf(*definition) : Json()})));
}

QString Catalog::definitionOf(const Action& action) const
{
    if (action.undoes.isEmpty())
        return definitionOf(action.action, action.source);
    const auto entry = source(action.source);
    return entry ? undoDefinition((*entry)->config) : QString();
}

Result<> Catalog::validate(const ActionDefinition& action) const
{
    const auto entry = source(action.source);
    if (!entry)
        return entry.error();
    const Result<ActionDefinition> resolved = resolvedOn(*(*entry)->source, action);
    if (!resolved)
        return resolved.error();
    Json samples = Json::object();
    for (const Parameter& parameter : resolved->params)
        samples[parameter.name.toStdString()] = sampleCell(parameter.type);
    return (*entry)->source->validate(planOf(*resolved, samples));
}

const ActionDefinition* Catalog::declared(const QString& action) const
{
    const auto found = std::ranges::find(m_actions, action, &ActionDefinition::name);
    return found == m_actions.end() ? nullptr : &*found;
}

Result<QString> Catalog::sourceFor(const QString& action, const Json& params) const
{
    if (const ActionDefinition* definition = declared(action))
        return definition->source;
    const QStringList editable = editableSources();
    if (action != editRowsAction || editable.isEmpty())
        return unknownAction(action);

    const Json& given = member(params, "source");
    if (given.is_null() && editable.size() == 1)
        return editable.front();
    if (editable.contains(stringIn(given)))
        return stringIn(given);
    return Error{ErrorCode::Invalid,
                 QString(R"(Parameter "source" must be a source that allows edits, one of %1, not %2.)")
                     .arg(toText(editable), shown(given))};
}

Error Catalog::unknownAction(const QString& action) const
{
    QStringList names = namesOf(m_actions);
    if (!editableSources().isEmpty())
        names << editRowsAction;
    Error error = unknownName("action", action, names, ErrorCode::NotFound);
    if (action == editRowsAction)
        error.message += R"( It exists only for a source with "edits": true in belay.json.)";
    else if (std::ranges::any_of(m_sources, [](const Entry& entry) { return isService(entry.config.url); }))
        error.message += " The actions of a service are named SOURCE.NAME, as list_actions shows.";
    else if (names.isEmpty())
        error.message += R"( This workspace is read-only until belay.json declares some under "actions".)";
    return error;
}

} // namespace belay
