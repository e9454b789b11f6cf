#include "app/tools/catalog/tools.h"

#include "app/tools/catalog/action_tools.h"
#include "app/tools/catalog/describe_ontology.h"
#include "app/tools/catalog/find_objects.h"
#include "app/tools/catalog/get_object.h"
#include "app/tools/catalog/row_tools.h"
#include "app/tools/catalog/tool_definitions.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

namespace belay {
namespace {

using namespace arguments;

/// What a call of a read tool has besides its arguments.
struct ReadContext
{
    const Catalog& catalog;
    const QString& asker;

    [[nodiscard]] Source& source(const QString& name) const { return *need(catalog.source(name))->source; }
};

ToolOutput answer(const ReadContext& context, const DescribeOntologyTool& given)
{
    return describeOntology(context.catalog, given, context.asker);
}

ToolOutput answer(const ReadContext& context, const FindTool& given)
{
    Source& source = context.source(given.source);
    const Ontology ontology = need(source.describe());
    const Json found =
        findObjects(source, ontology, given.text, given.type.isEmpty() ? nullptr : &typeNamed(ontology, given.type));
    return {toText(found), counted(std::ssize(found.at("matches")), "object")};
}

ToolOutput answer(const ReadContext& context, const QueryObjectsTool& given)
{
    return queryObjects(context.source(given.source), given);
}

ToolOutput answer(const ReadContext& context, const GetObjectTool& given)
{
    Source& source = context.source(given.source);
    const Ontology ontology = need(source.describe());
    return {toText(need(getObject(source, ontology, typeNamed(ontology, given.type), given.key))), "1 object"};
}

ToolOutput answer(const ReadContext& context, const RunSqlTool& given)
{
    return runSql(context.source(given.source), given);
}

ToolOutput answer(const ReadContext& context, const ListActionsTool& given)
{
    return need(listActions(context.catalog, given.source));
}

struct ReadTool : ToolSpec
{
    ToolOutput (*run)(const ReadContext& context, const Json& given);
};

template<class Tool>
ReadTool readTool()
{
    return {specOf<Tool>(),
            [](const ReadContext& context, const Json& given) { return answer(context, readAs<Tool>(given)); }};
}

const std::vector<ReadTool>& readTools()
{
    static const std::vector<ReadTool> tools{readTool<DescribeOntologyTool>(), readTool<FindTool>(),
                                             readTool<QueryObjectsTool>(),     readTool<GetObjectTool>(),
                                             readTool<RunSqlTool>(),           readTool<ListActionsTool>()};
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

Result<ToolOutput> runReadTool(const Catalog& catalog, const QString& tool, const Json& arguments, const QString& asker)
{
    const auto found = std::ranges::find(readTools(), tool, &ToolSpec::name);
    if (found == readTools().end())
        return unknownName("read tool", tool, namesOf(readTools()), ErrorCode::NotFound);
    return caught([&] { return found->run({catalog, asker}, arguments); });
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
