#include "app/engine/rules/members.h"

#include "app/engine/rules/crews.h"
#include "app/engine/rules/decide.h"

namespace belay::rules {
namespace {

Result<> checkOwnRecord(const State& state, const Actor& actor, const SessionId& id)
{
    const Session* session = state.find(id);
    return session && isOwnedBy(*session, actor) ? Result<>(Done{}) : noSuch(id);
}

Result<> checkOwnRecord(const State& state, const Actor& actor, const ActionId& id)
{
    const ActionRecord* record = state.find(id);
    return record && isOwnedBy(record->action, actor) ? Result<>(Done{}) : noSuch(id);
}

Result<> checkMembersCommand(const State& /*state*/, const Actor& actor, const StartSession& command)
{
    if (command.budget)
        return forbidden(actor, "set a budget");
    if (asksForGame(command) || command.external || !command.channel.isEmpty() || !command.requestedId.isEmpty())
        return forbidden(actor, "start such a session");
    return Done{};
}

Result<> checkMembersCommand(const State& state, const Actor& actor, const ResumeSession& command)
{
    Result<> own = checkOwnRecord(state, actor, command.id);
    if (own && state.find(command.id)->heldByOperator)
        return forbidden(actor, "resume what an operator has paused");
    return own;
}

/// A message starts a session again that has been stopped or has failed.
Result<> checkMembersCommand(const State& state, const Actor& actor, const SendMessage& command)
{
    if (const Result<> own = checkOwnRecord(state, actor, command.id); !own)
        return own.error();
    const Session& session = *state.find(command.id);
    if (session.heldByOperator && (session.status == SessionStatus::Stopped || session.status == SessionStatus::Failed))
        return forbidden(actor, "go on with what an operator has paused or stopped");
    return Done{};
}

Result<> checkMembersCommand([[maybe_unused]] const State& state, [[maybe_unused]] const Actor& actor,
                             [[maybe_unused]] const auto& command)
{
    if constexpr (requires { checkOwnRecord(state, actor, command.id); })
        return checkOwnRecord(state, actor, command.id);
    else
        return Done{};
}

} // namespace

Result<> checkMemberMay(const State& state, const CommandInput& request)
{
    return std::visit([&](const auto& command) { return checkMembersCommand(state, request.actor, command); },
                      request.command);
}

} // namespace belay::rules
