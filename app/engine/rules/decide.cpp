#include "app/engine/rules/decide.h"

#include "app/engine/rules/admin.h"
#include "app/engine/rules/automations.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/control.h"
#include "app/engine/rules/coordination.h"
#include "app/engine/rules/crews.h"
#include "app/engine/rules/dashboards.h"
#include "app/engine/rules/discussion.h"
#include "app/engine/rules/drill.h"
#include "app/engine/rules/duplicates.h"
#include "app/engine/rules/execution.h"
#include "app/engine/rules/guest_calls.h"
#include "app/engine/rules/guests.h"
#include "app/engine/rules/members.h"
#include "app/engine/rules/previews.h"
#include "app/engine/rules/proposals.h"
#include "app/engine/rules/restore.h"
#include "app/engine/rules/retention.h"
#include "app/engine/rules/sessions.h"
#include "app/engine/rules/settings.h"
#include "app/engine/rules/settle.h"
#include "app/engine/rules/slack.h"
#include "app/engine/rules/standing.h"
#include "app/engine/rules/tokens.h"
#include "app/engine/rules/turns.h"
#include "app/engine/rules/undo.h"
#include "app/engine/rules/verdicts.h"
#include "app/engine/rules/watches.h"
#include "models/base/text.h"

#include <set>

namespace belay {
namespace {

using rules::Draft;

Result<> checkRole(const State& state, const CommandInput& request)
{
    return std::visit(
        [&]<class C>(const C& /*command*/) -> Result<> {
            if (!allows(request.actor.role, C::permission))
                return forbidden(request.actor, C::name);
            return request.actor.role == Role::Member ? rules::checkMemberMay(state, request) : Done{};
        },
        request.command);
}

Result<Subject> dispatch(Draft& draft, const CommandInput& request)
{
    if (const auto allowed = checkRole(draft.records(), request); !allowed)
        return allowed.error();
    return std::visit(
        [&]<class C>(const C& command) -> Result<Subject> {
            if constexpr (std::is_same_v<C, ProposeAction>)
                return request.proposal ? rules::handle(draft, command, *request.proposal)
                                        : rules::handle(draft, command, rules::deniedUnseen(draft, command).value());
            else if constexpr (std::is_same_v<C, EditAction> || std::is_same_v<C, UndoAction>)
                return rules::handle(draft, command, request.proposal.value());
            else if constexpr (std::is_same_v<C, SaveDashboard>)
                return rules::handle(draft, command, request.spec.value());
            else
                return rules::handle(draft, command);
        },
        request.command);
}

Result<Subject> dispatch(Draft& draft, const auto& result)
{
    if (const Result<> handled = rules::handle(draft, result); !handled)
        return handled.error();
    return Subject();
}

std::set<SessionId> touchedSessions(const State& layer)
{
    std::set<SessionId> ids;
    for (const auto& [id, session] : layer.sessions)
        ids.insert(id);
    for (const auto& [id, agent] : layer.agents)
        ids.insert(agent.sessionId);
    for (const auto& [id, record] : layer.actions) {
        if (!record.action.sessionId.isEmpty() && isOpen(record.action.status))
            ids.insert(record.action.sessionId);
        std::ranges::copy_if(record.watchers, std::inserter(ids, ids.end()),
                             [&layer](const SessionId& watcher) { return layer.find(watcher) != nullptr; });
    }
    return ids;
}

} // namespace

Result<Decision> decide(const State& state, const Input& input, const Context& context)
{
    const auto* request = std::get_if<CommandInput>(&input);
    Draft draft(state, context, request ? request->actor : Actor{engineActor});
    Result<Subject> subject = std::visit([&draft](const auto& given) { return dispatch(draft, given); }, input);
    if (subject) {
        rules::noteRuns(draft);
        rules::auditPreviewIn(draft, input);
        for (const SessionId& id : touchedSessions(draft.records()))
            rules::settle(draft, id);
    }
    if (!draft.unread().empty())
        return Decision{.unread = draft.unread()};
    if (!subject)
        return subject.error();
    return Decision{draft.take(), *std::move(subject)};
}

Result<std::optional<Intent>> previewNeededBy(const State& state, const CommandInput& request, const Context& context)
{
    if (const auto allowed = checkRole(state, request); !allowed)
        return allowed.error();
    const auto* propose = std::get_if<ProposeAction>(&request.command);
    const auto* edit = std::get_if<EditAction>(&request.command);
    const auto* undo = std::get_if<UndoAction>(&request.command);
    if (request.proposal || (!propose && !edit && !undo))
        return std::optional<Intent>();
    if (const auto problem = context.setup.problem())
        return *problem;
    Draft draft(state, context, request.actor);
    if (propose && rules::deniedUnseen(draft, *propose))
        return std::optional<Intent>();
    if (propose) {
        return std::optional(Intent{.action = propose->action,
                                    .params = propose->params,
                                    .outline = rules::outlineOf(context, propose->action, propose->params)});
    }
    if (undo) {
        const auto original = rules::undoable(state, undo->id);
        if (!original)
            return original.error();
        return std::optional(Intent{.undoes = **original, .outline = undoOf(**original)});
    }

    const auto old = rules::cardOpenTo(state, edit->id, rules::choiceMadeBy(*edit), context.now);
    if (!old)
        return old.error();
    const Action& action = (*old)->action;
    if (!edit->exclude.empty() && !edit->params.empty())
        return Error{ErrorCode::Invalid, R"(Give either "params" or "exclude", not both.)"};
    if (!edit->exclude.empty()) {
        const Proposal outline{.action = action.action, .source = action.source, .params = action.params};
        return std::optional(Intent{.outline = outline, .partOf = action, .exclude = edit->exclude});
    }
    if (!edit->params.is_object())
        return Error{ErrorCode::Invalid, R"("params" must be an object, or "exclude" a list of rows.)"};
    Intent edited{action.action, action.params, action.kind, action.agent};
    edited.params.update(edit->params);
    if (traitsOf(action.kind).hasRows)
        edited.outline = rules::outlineOf(context, edited.action, edited.params);
    // The replacement is still its proposer's, so a denial would keep it from being approved.
    if (edited.outline) {
        if (const Rule* rule = rules::denialOf(draft, rules::partyOf(**old), *edited.outline, action.reason))
            return Error{ErrorCode::Conflict, rules::deniedBy(*rule).message};
    }
    return std::optional(edited);
}

Error forbidden(const Actor& actor, const char* requestName)
{
    return {ErrorCode::Forbidden,
            QString("%1 has the role %2, which may not %3.")
                .arg(actor.name, nameOf(actor.role), QString(requestName).replace('_', ' '))};
}

Error noSuch(const SessionId& id)
{
    return {ErrorCode::NotFound, QString("There is no session \"%1\".").arg(shortened(id.text, 80))};
}

Error noSuch(const DashboardId& id)
{
    return {ErrorCode::NotFound, QString("There is no dashboard \"%1\".").arg(shortened(id.text, 80))};
}

Error noSuch(const ActionId& id)
{
    return {ErrorCode::NotFound, QString("There is no action \"%1\".").arg(shortened(id.text, 80))};
}

} // namespace belay
