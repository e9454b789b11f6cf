#pragma once

#include "app/tools/catalog/catalog.h"
#include "models/protocol/commands.h"
#include "models/protocol/coordination_tools.h"
#include "models/records/message.h"

namespace belay {

constexpr auto proposeActionTool = "propose_action";
constexpr auto undoActionName = "undo";

/// Every built-in tool, always in the same order and words, since providers cache them.
const QList<ToolSpec>& builtInTools();

/// Runs `describe_ontology`, `find`, `query_objects`, `get_object`, `run_sql` or `list_actions`, for a model that works
/// for `asker`. Blocks on the source.
Result<ToolOutput> runReadTool(const Catalog& catalog, const QString& tool, const Json& arguments,
                               const QString& asker = {});

/// A call to `propose_action`.
struct ProposeCall : ProposeAction
{
    bool dryRun = false;
    std::optional<qint64> expectRows;
    ActionId replaces;
    ActionId undoes; ///< Set for the action "undo".
};

/// The arguments of the two tools that need the engine.
Result<ProposeCall> readProposeArguments(const Json& arguments);
Result<ActionId> readGetActionArguments(const Json& arguments);

/// `Catalog::outline` for a call to `propose_action`, unless its arguments are wrong.
std::optional<Proposal> outlineCall(const Catalog& catalog, const Json& arguments);

} // namespace belay
