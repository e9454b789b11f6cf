#include "app/engine/rules/admin.h"

#include "app/engine/rules/control.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

void forget(Draft& draft, const QString& agent)
{
    draft.change().memoryErasures.push_back({agent, draft.context().nextNumber()});
}

} // namespace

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

} // namespace belay::rules
