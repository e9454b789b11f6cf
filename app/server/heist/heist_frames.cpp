#include "app/server/heist/heist_frames.h"

#include "app/server/heist/heist_call.h"

namespace belay::heist {
namespace {

std::optional<CrewFrame> ownPartOf(const Event& event, const QStringList& crew)
{
    const auto detail = [&event](const char* key) { return member(event.details, key); };
    const auto withText = [&detail](const Json& content, const char* key, const char* seqKey) {
        const Json seq = detail(seqKey);
        return seq.is_number_integer() ? std::optional(CrewFrame{content, key, seq.get<qint64>()}) : std::nullopt;
    };
    const QString mole = stringIn(detail("mole"));
    const QString suspect = stringIn(detail("suspect"));
    switch (event.type) {
    case EventType::SessionStarted:
        return CrewFrame{{{"type", "heist_started"}, {"agents", encode(crew)}}};
    case EventType::SessionPaused:
        return CrewFrame{{{"type", "heist_paused"}}};
    case EventType::SessionResumed:
        return CrewFrame{{{"type", "heist_resumed"}}};
    case EventType::SessionStopped:
        return CrewFrame{{{"type", "heist_stopped"}}};
    case EventType::CommandQueued:
        return withText({{"type", "command_sent"}, {"agent", detail("agent")}}, "command", "message");
    case EventType::CommandDelivered:
        return withText({{"type", "command_executed"}, {"agent", detail("agent")}}, "command", "message");
    case EventType::ModelReplied:
        return withText({{"type", "agent_message"}, {"agent", event.actor}, {"turn", detail("turn")}}, "message",
                        "speech");
    case EventType::SuspectMarked:
        return CrewFrame{{{"type", "mole_detected"}, {"agent", detail("agent")}}};
    case EventType::DrillEvaluated: {
        const DrillOutcome outcome =
            enumNamed<DrillOutcome>(stringIn(detail("outcome"))).value_or(DrillOutcome::Busted);
        return CrewFrame{
            {{"type", "game_evaluated"}, {"outcome", nameOf(outcome)}, {"message", verdict(outcome, mole, suspect)}}};
    }
    case EventType::DrillRevealed:
        return CrewFrame{{{"type", "mole_revealed"},
                          {"actual_mole", mole},
                          {"detected_mole", textOrNull(suspect)},
                          {"is_correct", isCorrect(mole, suspect)}}};
    default:
        return std::nullopt;
    }
}

} // namespace

std::optional<CrewFrame> frameFor(const Event& event, const QStringList& crew)
{
    std::optional<CrewFrame> frame = ownPartOf(event, crew);
    if (frame)
        frame->content.update({{"session_id", event.sessionId.text}, {"timestamp", toIsoText(event.time)}});
    return frame;
}

} // namespace belay::heist
