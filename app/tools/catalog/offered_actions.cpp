/// The part of the Catalog that deals with services, whose actions are their own.

#include "app/sources/service/service_call.h"
#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/catalog.h"
#include "models/base/name_lookup.h"

namespace belay {
namespace {

using namespace arguments;

Parameter offeredParameter(const Json& given)
{
    Parameter parameter;
    readKnown({{"type", parameter.type, Need::Required},
               {"name", parameter.name, Need::Required},
               {"description", parameter.description, Need::Optional}},
              given);
    parameter.minimum = member(given, "minimum");
    parameter.maximum = member(given, "maximum");
    parameter.minLength = member(given, "minLength");
    parameter.maxLength = member(given, "maxLength");
    parameter.choices = member(given, "enum");
    // The contract has single values only.
    if (parameter.type == ParameterType::Array || parameter.type == ParameterType::Object)
        refuseValue("type", "string, integer, number, boolean or date", member(given, "type"));
    if (given.contains("default"))
        parameter.defaultValue.emplace(given.at("default"));
    return parameter;
}

} // namespace

Result<std::vector<ActionDefinition>> Catalog::offeredActions(const Entry& service) const
{
    const Result<Json> offered = service.source->offeredActions();
    if (!offered)
        return offered.error();
    Result<std::vector<ActionDefinition>> actions = caught([&] {
        std::vector<ActionDefinition> read;
        for (const Json& given : itemsOf(*offered)) {
            ActionDefinition& action = read.emplace_back(ActionDefinition{.source = service.config.name});
            readKnown({{"name", action.name, Need::Required}, {"description", action.description, Need::Optional}},
                      given);
            action.name.prepend(prefixOf(service));
            for (const Json& parameter : itemsOf(member(given, "params")))
                action.params.push_back(offeredParameter(parameter));
        }
        return read;
    });
    if (!actions)
        return belay::service::breach(service.config, "describe", "a wrong action: " + actions.error().message);
    return actions;
}

QString Catalog::prefixOf(const Entry& service) const
{
    return m_sources.size() > 1 ? service.config.name + '.' : QString();
}

const Catalog::Entry* Catalog::serviceFor(const QString& action) const
{
    const auto found = std::ranges::find_if(m_sources, [&](const Entry& entry) {
        return isService(entry.config.url) && action.startsWith(prefixOf(entry));
    });
    return found == m_sources.end() || declared(action) ? nullptr : &*found;
}

Plan Catalog::planFor(const Entry& service, const QString& action, const Json& params) const
{
    return {.values = params, .offered = action.mid(prefixOf(service).size())};
}

Result<Proposal> Catalog::proposeOffered(const Entry& service, const QString& action, const Json& params) const
{
    return caught([&] {
        const std::vector<ActionDefinition> offered = need(offeredActions(service));
        const auto definition = std::ranges::find(offered, action, &ActionDefinition::name);
        if (definition == offered.end())
            throw unknownName("action", action, namesOf(offered), ErrorCode::NotFound);
        const Json checked = need(checkParameters(definition->params, params));
        return Proposal{.action = action,
                        .description = definition->description,
                        .source = service.config.name,
                        .params = checked,
                        .definition = definitionOf(action, service.config.name),
                        .guarantee = service.config.receipts ? Guarantee::ExactlyOnce : Guarantee::AtMostOnce,
                        .preview = need(service.source->preview(planFor(service, action, checked)))};
    });
}

} // namespace belay
