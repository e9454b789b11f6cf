#include "models/items/drafts.h"

namespace belay {

const Drafts::Draft* Drafts::stream(const Delta& delta)
{
    constexpr qsizetype latestCharacters = 60;
    Writer& writer = m_writers[delta.author];
    Draft& draft = writer.draft;
    if (delta.turn <= writer.answeredTurn || delta.turn < draft.turn)
        return nullptr;
    if (delta.turn != draft.turn || delta.offset != draft.end)
        draft = {.turn = delta.turn, .start = delta.offset};
    if (draft.text.size() < keptCharacters)
        draft.text += delta.text;
    draft.end = delta.offset + delta.text.size();
    draft.latest = (draft.latest + delta.text.right(latestCharacters)).right(latestCharacters);
    if (!draft.latest.isEmpty() && draft.latest.front().isLowSurrogate())
        draft.latest.remove(0, 1);
    return &draft;
}

void Drafts::note(const Message& message)
{
    Writer& writer = m_writers[message.agent];
    if (message.role == MessageRole::Assistant)
        writer.answeredTurn = std::max(writer.answeredTurn, message.turn);
    else if (message.role == MessageRole::User && !message.shared)
        writer.promptedTurn = std::max(writer.promptedTurn, message.turn);
    if (writer.draft.turn <= writer.answeredTurn)
        writer.draft = {};
}

void Drafts::keepLiving(const Session& session)
{
    for (const Member& member : session.members) {
        if (const auto writer = m_writers.find(member.name); member.endedAt && writer != m_writers.end())
            writer->second.draft = {};
    }
}

std::optional<Drafts::Draft> Drafts::of(const Session& session, const Member& member) const
{
    const auto found = m_writers.find(member.name);
    const Writer writer = found == m_writers.end() ? Writer{} : found->second;
    const bool thinks = session.working && member.state == WorkState::Running && member.tool.isEmpty();
    // A pause lets the model finish what it is writing.
    if (writer.draft.turn > 0 && (thinks || member.state == WorkState::Paused))
        return writer.draft;
    const int turn = writer.promptedTurn > writer.answeredTurn ? writer.promptedTurn : session.currentTurn;
    if (thinks && turn > writer.answeredTurn)
        return Draft{.turn = turn};
    return std::nullopt;
}

} // namespace belay
