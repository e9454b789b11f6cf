#include "app/agents/steps/transcripts.h"

namespace belay {
namespace {

qsizetype roughBytesOf(const Message& message)
{
    qsizetype bytes = 2 * (qsizetype{sizeof(Message)} + message.text.size());
    for (const ToolCall& call : message.toolCalls)
        bytes += toBytes(call.arguments).size();
    return message.providerData.is_null() ? bytes : bytes + toBytes(message.providerData).size();
}

} // namespace

Result<Transcripts::Knowledge> Transcripts::read(const CallModel& step, History& history)
{
    std::unique_lock lock(m_mutex);
    std::unique_ptr<Settled> settled(m_settled.take(step.agent.number));
    lock.unlock();
    if (!settled)
        settled = std::make_unique<Settled>();

    const Agent& agent = step.agent;
    const ListMemories earlier{
        .agent = agent.kind, .after = agent.number, .limit = memoriesShown, .privateTo = agent.privateTo};
    Result<Page<Memory>> memories = settled->hasMemories ? history.page(earlier) : Page<Memory>();
    if (!memories)
        return memories.error();
    settled->hasMemories = !memories->items.empty();

    const qint64 known = settled->messages.empty() ? 0 : settled->messages.back().seq;
    Result<std::vector<Message>> newer = history.transcript(agent, !step.crew.isEmpty(), known);
    if (!newer)
        return newer.error();
    auto next = newer->begin();
    for (; next != newer->end() && !isQueued(*next); ++next) {
        settled->bytes += roughBytesOf(*next);
        settled->messages.push_back(std::move(*next));
    }
    std::vector<Message> messages = settled->messages;
    std::move(next, newer->end(), std::back_inserter(messages));

    const qsizetype bytes = settled->bytes;
    lock.lock();
    m_settled.insert(agent.number, settled.release(), bytes);
    return Knowledge{std::move(messages), std::move(memories->items)};
}

void Transcripts::forget(qint64 agentNumber)
{
    const std::scoped_lock lock(m_mutex);
    m_settled.remove(agentNumber);
}

} // namespace belay
