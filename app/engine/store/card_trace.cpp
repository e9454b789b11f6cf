#include "app/engine/store/history.h"
#include "app/engine/store/text_search.h"
#include "models/base/limits.h"
#include "models/base/text.h"

#include <set>

namespace belay {
namespace {

/// Each holds up to a mebibyte.
constexpr int messagePagesPerTrace = 16;
constexpr qsizetype longTextPerTrace = 32 * mebibyte;

/// Every result counts, since an error or another card's rows can carry a text as well as a query can.
bool isResult(const Message& message)
{
    return message.role == MessageRole::Tool || message.origin == Origin::Result;
}

QString argumentsInALine(const Json& arguments)
{
    const bool hasOneText = arguments.size() == 1 && arguments.front().is_string();
    const QString text = hasOneText ? stringIn(arguments.front()) : arguments.empty() ? QString() : toText(arguments);
    return shortened(startOf(text, 2'000).simplified(), 300);
}

/// Is given a session's messages, newest first.
class ReadingCollector
{
public:
    ReadingCollector(History& history, QString wanted) : m_history(history), m_wanted(std::move(wanted)) { }

    Result<> take(const Message& message)
    {
        for (const ToolCall& call : message.toolCalls) {
            if (const auto found = m_withoutCall.extract({message.turn, call.id}))
                trace.reads[found.mapped()].arguments = argumentsInALine(call.arguments);
        }
        if (!isResult(message))
            return Done{};
        const bool needsRest = !m_wanted.isEmpty() && message.text.size() < message.length;
        m_longText += needsRest ? message.length : 0;
        trace.cut = trace.cut || trace.reads.size() == Trace::mostReads || m_longText > longTextPerTrace;
        if (trace.cut)
            return Done{};
        const Result<QString> text = needsRest ? m_history.wholeText(message.seq) : message.text;
        if (!text)
            return text.error();
        if (!text->contains(m_wanted, Qt::CaseInsensitive))
            return Done{};
        if (message.role == MessageRole::Tool)
            m_withoutCall[{message.turn, message.callId}] = trace.reads.size();
        trace.reads.push_back({message.seq,
                               message.agent,
                               message.time,
                               message.tool,
                               {},
                               message.summary,
                               message.isError,
                               store::excerptAround(*text, m_wanted)});
        return Done{};
    }

    [[nodiscard]] bool isDone() const { return trace.cut && m_withoutCall.empty(); }

    Trace trace;

private:
    History& m_history;
    QString m_wanted;
    std::map<std::pair<int, QString>, std::size_t> m_withoutCall;
    qsizetype m_longText = 0;
};

Result<Trace> readingsBefore(History& history, const Action& action, const QString& wanted)
{
    ReadingCollector collector(history, wanted);
    // Messages and actions are numbered by one count.
    ListMessages query{action.sessionId, Order::NewestFirst, action.number, maxPageSize};
    for (int read = 0; query.after && !collector.isDone() && read < messagePagesPerTrace; ++read) {
        const Result<Page<Message>> page = history.page(query);
        if (!page)
            return page.error();
        for (const Message& message : page->items) {
            if (const Result<> taken = collector.take(message); !taken)
                return taken.error();
        }
        query.after = page->next;
    }
    collector.trace.cut = collector.trace.cut || query.after;
    std::ranges::reverse(collector.trace.reads);
    return std::move(collector.trace);
}

Result<> addNotes(History& history, const Session& session, const ActionRecord& record, const QString& wanted,
                  Trace& trace)
{
    std::set<QString> kinds;
    for (const Member& member : session.members) {
        if (!kinds.insert(member.agent).second)
            continue;
        const Result<Agent> agent = history.agent(agentIdOf(session.id, member.name));
        if (!agent)
            return agent.error();
        const auto given = history.page(ListMemories{member.agent, agent->number, memoriesShown, agent->privateTo});
        const auto latest = history.page(ListMemories{.agent = member.agent, .limit = maxPageSize});
        if (!given || !latest)
            return given ? latest.error() : given.error();
        for (const Memory& note : given->items) {
            if (agent->number < record.action.number && note.text.contains(wanted, Qt::CaseInsensitive))
                trace.recalled.push_back(note);
        }
        for (const Memory& note : latest->items) {
            if (note.sessionId == session.id && note.request == record.requestSeq)
                trace.kept.push_back(note);
        }
    }
    std::ranges::sort(trace.recalled, {}, &Memory::number);
    std::ranges::sort(trace.kept, {}, &Memory::number);
    return Done{};
}

} // namespace

Result<Trace> History::page(const TraceAction& query)
{
    const Result<ActionRecord> record = action(query.id);
    if (!record)
        return record.error();
    const Result<Session> origin = session(record->action.sessionId);
    // It had no session, or that was deleted, and perhaps a later one has taken its id.
    if (origin ? origin->number > record->action.number : origin.error().code == ErrorCode::NotFound)
        return Trace();
    if (!origin)
        return origin.error();
    Result<Trace> trace = readingsBefore(*this, record->action, query.text);
    if (const Result<> added = trace ? addNotes(*this, *origin, *record, query.text, *trace) : Done{}; !added)
        return added.error();
    return trace;
}

} // namespace belay
