#include "app/engine/rules/admin.h"

#include "app/engine/rules/control.h"
#include "app/engine/rules/guests.h"
#include "app/engine/rules/standing.h"
#include "models/base/codec.h"
#include "models/base/digest.h"

#include "models/base/text.h"

#include <QRegularExpression>

namespace belay::rules {
namespace {

void logToken(Draft& draft, EventType type, const AccessToken& token)
{
    draft.log(type, Severity::Info, QString("%1 (%2)").arg(token.name, nameOf(token.role))).details = {
        {"name", token.name}, {"role", nameOf(token.role)}};
}

void forget(Draft& draft, const QString& agent)
{
    draft.change().memoryErasures.push_back({agent, draft.context().nextNumber()});
}

} // namespace

Result<Subject> handle(Draft& draft, const AddToken& command)
{
    static const QRegularExpression sha256(R"(\A[0-9a-f]{64}\z)");
    if (const auto named = checkTokenName(command.tokenName); !named)
        return named.error();
    if (!sha256.match(command.digest).hasMatch())
        return Error{ErrorCode::Invalid, "\"digest\" must be a SHA-256 in lower-case hexadecimal."};
    if (draft.records().findToken(command.tokenName)) {
        return Error{ErrorCode::Conflict,
                     QString("There is already a token named \"%1\". Revoke it first, or choose another name.")
                         .arg(command.tokenName)};
    }
    const AccessToken token{command.tokenName, command.role, command.digest, draft.now()};
    draft.records().tokens[token.name] = token;
    logToken(draft, EventType::TokenAdded, token);
    return Subject(encode(token));
}

Result<Subject> handle(Draft& draft, const RevokeToken& command)
{
    const AccessToken* found = draft.records().findToken(command.tokenName);
    if (!found)
        return Error{ErrorCode::NotFound,
                     QString("There is no token named \"%1\".").arg(shortened(command.tokenName, 80))};
    const AccessToken token = *found;
    draft.records().tokens[token.name] = std::nullopt;
    logToken(draft, EventType::TokenRevoked, token);
    dismissGuestsOf(draft, token.name);
    return Subject(encode(token));
}

Result<Subject> handle(Draft& draft, const SaveAgent& command)
{
    if (const auto named = checkAgentName(command.agent); !named)
        return named.error();
    const Result<AgentInfo>& info = draft.context().readings.savedAgent.value();
    if (!info)
        return Error{ErrorCode::Invalid, info.error().message};
    draft.log(EventType::AgentSaved, Severity::Info, command.agent).details = {
        {"agent", command.agent}, {"tools", encode(info->tools)}, {"file_digest", digestOf(command.text.toUtf8())}};
    return Subject(encode(*info));
}

Result<Subject> handle(Draft& draft, const DeleteAgent& command)
{
    if (const auto named = checkAgentName(command.agent); !named)
        return named.error();
    for (const SessionId& id : draft.records().sessionIds()) {
        for (const AgentId& member : agentsOf(*draft.find(id))) {
            const Agent& agent = *draft.find(member);
            if (agent.kind == command.agent && !agent.endedAt && !agent.isGuest() && isActive(*draft.find(id)))
                stopAgent(draft, member);
        }
    }
    forget(draft, command.agent);
    draft.log(EventType::AgentDeleted, Severity::Info, command.agent).details = {{"agent", command.agent}};
    return Subject(Json::object());
}

Result<Subject> handle(Draft& draft, const ClearMemory& command)
{
    if (const auto named = checkAgentName(command.agent); !named)
        return named.error();
    const std::optional<qint64> note = command.number;
    if (note && (*note < 1 || *note >= draft.context().nextNumber()))
        return Error{ErrorCode::NotFound, QString("There is no note %1.").arg(*note)};
    if (note)
        draft.change().memoryErasures.push_back({command.agent, *note + 1, *note});
    else
        forget(draft, command.agent);
    Event& event =
        draft.log(EventType::MemoryCleared, Severity::Info,
                  note ? QString("%1, only note %2").arg(command.agent, QString::number(*note)) : command.agent);
    event.details = {{"agent", command.agent}};
    if (note)
        event.details["note"] = *note;
    return Subject(Json::object());
}

Result<Subject> handle(Draft& draft, const DeleteSession& command)
{
    const Session* session = draft.find(command.id);
    if (!session)
        return noSuch(command.id);
    if (isActive(*session)) {
        return Error{ErrorCode::Conflict,
                     QString("The session is %1. Stop it before you delete it.").arg(nameOf(session->status))};
    }
    if (draft.records().isLive(*session))
        return Error{ErrorCode::Conflict,
                     "One of the session's actions is still running. Delete it once that has ended."};
    dropRulesOf(draft, command.id);
    draft.change().erasures.push_back(command.id);
    draft.log(*session, EventType::SessionDeleted, Severity::Info, "its text was erased");
    return Subject(Json::object());
}

} // namespace belay::rules
