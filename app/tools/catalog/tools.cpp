#include "app/tools/catalog/tools.h"

#include "app/sources/driver.h"
#include "app/tools/catalog/action_tools.h"
#include "app/tools/catalog/get_object.h"
#include "app/tools/catalog/row_output.h"
#include "app/tools/catalog/tool_definitions.h"
#include "models/base/codec.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

namespace belay {
namespace {

using namespace arguments;

/// A fuller description would crowd a small model's context, so only the names are given.
constexpr qsizetype longestOntology = 24 * kibibyte;

Source& sourceIn(const Catalog& catalog, const QString& name)
{
    return *need(catalog.source(name))->source;
}

Ontology aroundType(const Ontology& ontology, const QString& name)
{
    const ObjectType& type = typeNamed(ontology, name);
    Ontology part{{type}, ontology.links};
    std::erase_if(part.links, [&type](const Link& link) { return link.from != type.name && link.to != type.name; });
    return part;
}

void keepOnlyNames(Json& description)
{
    description["note"] =
        "There are too many fields to list. Call describe_ontology with a type for its fields and links.";
    for (Json& source : description["sources"]) {
        source.erase("links");
        for (Json& type : source["types"])
            type = {{"name", type["name"]}};
    }
}

ToolOutput answer(const Catalog& catalog, const DescribeOntologyTool& given)
{
    const QString& type = given.type;
    const bool wantsAll = type.isEmpty() && given.source.isEmpty() && catalog.sources().size() > 1;

    Json description = {{"sources", Json::array()}};
    qint64 typeCount = 0;
    for (const Catalog::Entry& entry :
         wantsAll ? catalog.sources() : std::vector{*need(catalog.source(given.source))}) {
        Result<Ontology> ontology = entry.source->describe();
        // One source that is down must not hide the others.
        Json source = {{"types", Json::array()}};
        if (!ontology && wantsAll)
            source["error"] = ontology.error().message;
        else
            source = encode(type.isEmpty() ? need(std::move(ontology)) : aroundType(need(std::move(ontology)), type));
        source["name"] = entry.config.name;
        if (const QString& dialect = driverFor(entry.config.url).traits().dialect; !dialect.isEmpty())
            source["dialect"] = dialect;
        typeCount += std::ssize(source["types"]);
        description["sources"].push_back(std::move(source));
    }
    if (type.isEmpty() && toBytes(description).size() > longestOntology)
        keepOnlyNames(description);
    return {toText(description), counted(typeCount, "type")};
}

ToolOutput outputOf(const Rows& rows)
{
    Json table = tableForModel(rows);
    if (rows.cut) {
        table["note"] = QString("There are more rows than these. Filter or aggregate to learn about the rest. "
                                + stringIn(member(table, "note")))
                            .trimmed();
    }
    return {toText(table),
            counted(std::ssize(rows.rows), "row") + (rows.cut ? ", cut" : "")
                + (rows.filtered.isEmpty() ? "" : ", under row-level security")};
}

ToolOutput answer(const Catalog& catalog, const QueryObjectsTool& given)
{
    Source& source = sourceIn(catalog, given.source);
    return outputOf(need(runQuery(source, objectQueryFrom(need(source.describe()), given))));
}

ToolOutput answer(const Catalog& catalog, const GetObjectTool& given)
{
    Source& source = sourceIn(catalog, given.source);
    const Ontology ontology = need(source.describe());
    return {toText(need(getObject(source, ontology, typeNamed(ontology, given.type), given.key))), "1 object"};
}

ToolOutput answer(const Catalog& catalog, const RunSqlTool& given)
{
    return outputOf(need(sourceIn(catalog, given.source).read({given.sql})));
}

ToolOutput answer(const Catalog& catalog, const ListActionsTool& given)
{
    return need(listActions(catalog, given.source));
}

struct ReadTool : ToolSpec
{
    ToolOutput (*run)(const Catalog& catalog, const Json& given);
};

template<class Tool>
ReadTool readTool()
{
    return {specOf<Tool>(),
            [](const Catalog& catalog, const Json& given) { return answer(catalog, readAs<Tool>(given)); }};
}

const std::vector<ReadTool>& readTools()
{
    static const std::vector<ReadTool> tools{readTool<DescribeOntologyTool>(), readTool<QueryObjectsTool>(),
                                             readTool<GetObjectTool>(), readTool<RunSqlTool>(),
                                             readTool<ListActionsTool>()};
    return tools;
}

} // namespace

const QList<ToolSpec>& builtInTools()
{
    static const QList<ToolSpec> tools = QList<ToolSpec>(readTools().begin(), readTools().end())
        + QList<ToolSpec>{specOf<ProposeActionTool>(),    specOf<GetActionTool>(),    specOf<WithdrawActionTool>(),
                          specOf<PublishDashboardTool>(), specOf<GetDashboardTool>(), specOf<SpawnAgentTool>(),
                          specOf<CallTowerTool>(),        specOf<RememberTool>()};
    return tools;
}

Result<ToolOutput> runReadTool(const Catalog& catalog, const QString& tool, const Json& arguments)
{
    const auto found = std::ranges::find(readTools(), tool, &ToolSpec::name);
    if (found == readTools().end())
        return unknownName("read tool", tool, namesOf(readTools()), ErrorCode::NotFound);
    return caught([&] { return found->run(catalog, arguments); });
}

Result<ProposeCall> readProposeArguments(const Json& arguments)
{
    return caught([&] {
        const auto given = readAs<ProposeActionTool>(arguments);
        const Json params = unwrapped(given.params);
        if (!params.is_object() && !params.is_null())
            refuseValue("params", "an object that maps each parameter's name to its value", params);
        // A workspace may declare an action of that name, which is then no undo of Belay's.
        const QString id = stringIn(member(params, "id"));
        const bool undoes = given.action == undoActionName && id.startsWith("act_");
        return ProposeCall{{given.action, params.is_null() ? Json::object() : params, given.reason, given.title},
                           given.dryRun,
                           given.expectRows,
                           given.replaces,
                           {undoes ? id : QString()}};
    });
}

std::optional<Proposal> outlineCall(const Catalog& catalog, const Json& arguments)
{
    const Result<ProposeCall> request = readProposeArguments(arguments);
    if (request && !request->undoes.isEmpty())
        return Proposal{.action = undoActionName, .params = {{"id", request->undoes.text}}};
    Result<Proposal> outline = request ? catalog.outline(request->action, request->params) : request.error();
    return outline ? std::optional(*std::move(outline)) : std::nullopt;
}

Result<ActionId> readGetActionArguments(const Json& arguments)
{
    return caught([&] { return readAs<GetActionTool>(arguments).id; });
}

} // namespace belay
