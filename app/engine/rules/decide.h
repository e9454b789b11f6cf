#pragma once

#include "app/engine/rules/change.h"
#include "app/engine/rules/context.h"
#include "app/engine/rules/inputs.h"

namespace belay {

struct MessageSeq
{
    qint64 seq = 0;
};

/// A command's reply, or the record that the reply will hold once its whole batch is decided.
using Subject = std::variant<std::monostate, SessionId, ActionId, MessageSeq, Json>;

struct Decision
{
    Change change; ///< A layer over the state that it was decided on.
    Subject subject;
    /// If there are any, nothing was decided: add them to the context's readings, and ask again.
    std::set<WantedAgent> unread;
};

/// Something to preview.
struct Intent
{
    QString action;
    Json params;
    ActionKind kind = ActionKind::Rows;
    QString agent;                   ///< See Action::agent.
    std::optional<Action> undoes;    ///< Instead of all those.
    std::optional<Proposal> outline; ///< For the audit, unless it will not reach a source.
    std::optional<Action> partOf;    ///< Instead of the action and its parameters: this card, less `exclude`.
    std::vector<RowName> exclude;
};

/// The whole of Belay's behaviour, as a pure function. `state` must hold all live records, and the one that a
/// command names. A result that comes too late to matter gives an empty change.
Result<Decision> decide(const State& state, const Input& input, const Context& context);

/// What must be previewed before the request can be decided, if anything. It refuses what `decide` would refuse
/// anyway, so that no such request reaches a database.
Result<std::optional<Intent>> previewNeededBy(const State& state, const CommandInput& request, const Context& context);

Error forbidden(const Actor& actor, const char* requestName);
Error noSuch(const SessionId& id);
Error noSuch(const DashboardId& id);
Error noSuch(const ActionId& id);

} // namespace belay
