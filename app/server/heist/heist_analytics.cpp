#include "app/server/heist/heist_call.h"
#include "app/server/heist/heist_handlers.h"

namespace belay::heist {
namespace {

double ratio(qint64 part, qint64 whole)
{
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Json figuresOf(const SessionTally& tally)
{
    return {{"session_id", tally.id.text},       {"start_time", toIsoText(tally.createdAt)},
            {"end_time", encode(tally.endedAt)}, {"total_turns", tally.turns},
            {"status", nameOf(tally.status)},    {"message_count", tally.answers}};
}

struct Record
{
    std::map<QString, MemberRole> roles;
    Json messages = Json::array();
    Json toolUsage = Json::array();

    void add(const Message& message)
    {
        if (message.role == MessageRole::Tool)
            toolUsage.push_back({{"agent", message.agent}, {"tool_name", message.tool}, {"success", !message.isError}});
        if (!isAnswer(message))
            return;
        // Only a subagent can have joined since the session was read.
        const MemberRole role = roles.try_emplace(message.agent, MemberRole::Subagent).first->second;
        messages.push_back({{"turn_id", message.turn},
                            {"agent_name", message.agent},
                            {"agent_role", nameOf(role)},
                            {"message", message.text},
                            {"timestamp", toIsoText(message.time)}});
    }
};

template<class Key>
std::vector<std::pair<Key, qint64>> mostFirst(const std::map<Key, qint64>& counts)
{
    std::vector<std::pair<Key, qint64>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), &std::pair<Key, qint64>::second);
    return sorted;
}

struct Activity
{
    std::map<QString, qint64> answers;
    std::map<std::pair<QString, QString>, qint64> successions;
    QString lastSpeaker;

    void add(const Message& message)
    {
        if (!isAnswer(message))
            return;
        ++answers[message.agent];
        if (!lastSpeaker.isEmpty())
            ++successions[{lastSpeaker, message.agent}];
        lastSpeaker = message.agent;
    }

    [[nodiscard]] Json describe(const Json& sessionId) const
    {
        Json described{{"session_id", sessionId}, {"activity", Json::array()}, {"interactions", Json::array()}};
        for (const auto& [agent, count] : mostFirst(answers))
            described["activity"].push_back({{"agent_name", agent}, {"message_count", count}});
        for (const auto& [pair, count] : mostFirst(successions))
            described["interactions"].push_back(
                {{"from_agent", pair.first}, {"to_agent", pair.second}, {"count", count}});
        return described;
    }
};

} // namespace

void listSessions(RestCall& call)
{
    const auto list = [&call](const Statistics& statistics) {
        const auto answer = [&call, total = statistics.sessions](const Page<SessionTally>& newest) {
            Json sessions = Json::array();
            std::transform(newest.items.begin(), newest.items.end(), std::back_inserter(sessions), figuresOf);
            call.reply(200, {{"sessions", std::move(sessions)}, {"total_sessions", total}});
        };
        call.connection->query(ListTallies{.channel = call.caller.channel}, &call,
                               then<Page<SessionTally>>(call, answer));
    };
    call.connection->query(GetStatistics{call.caller.channel}, &call, then<Statistics>(call, list));
}

void sessionDetails(RestCall& call)
{
    const auto describe = [&call](const Session& session) {
        const auto record = std::make_shared<Record>();
        for (const Member& agent : session.members)
            record->roles[agent.name] = agent.role;
        const auto answer = [&call, session, record] {
            Json details = figuresOf({session.id, session.status, session.currentTurn, std::ssize(record->messages),
                                      session.createdAt, session.endedAt});
            details["messages"] = std::move(record->messages);
            details["tool_usage"] = std::move(record->toolUsage);
            call.reply(200, details);
        };
        walkMessages(call, {{.id = session.id}, isAnswer, std::bind_front(&Record::add, record), answer});
    };
    findSession(call, describe, [&call] { call.reply(200, {{"error", notFound}}); });
}

void agentActivity(RestCall& call)
{
    const auto activity = std::make_shared<Activity>();
    const auto answer = [&call, activity] { call.reply(200, activity->describe(member(call.arguments, "id"))); };
    const auto count = [&call, activity, answer](const Session& session) {
        const auto noText = [](const Message& /*message*/) { return false; };
        walkMessages(call, {{.id = session.id}, noText, std::bind_front(&Activity::add, activity), answer});
    };
    findSession(call, count, answer);
}

void toolStatistics(RestCall& call)
{
    const auto answer = [&call](const Statistics& statistics) {
        Json tools = Json::array();
        for (const ToolTally& tally : statistics.tools) {
            tools.push_back({{"tool_name", tally.tool},
                             {"total_calls", tally.calls},
                             {"successful_calls", tally.successes},
                             {"success_rate", ratio(tally.successes, tally.calls)}});
        }
        call.reply(200, {{"tools", tools}, {"total_tools", tools.size()}});
    };
    call.connection->query(GetStatistics{call.caller.channel}, &call, then<Statistics>(call, answer));
}

void summary(RestCall& call)
{
    const auto answer = [&call](const Statistics& statistics) {
        Json rates = Json::array();
        for (const ToolTally& tally : statistics.tools) {
            rates.push_back({{"tool_name", tally.tool},
                             {"success_rate", ratio(tally.successes, tally.calls)},
                             {"total_uses", tally.calls}});
        }
        call.reply(200,
                   {{"total_sessions", statistics.sessions},
                    {"completed_sessions", statistics.completedSessions},
                    {"completion_rate", ratio(statistics.completedSessions, statistics.sessions)},
                    {"avg_turns_per_session", ratio(statistics.turns, statistics.sessions)},
                    {"tool_success_rates", rates}});
    };
    call.connection->query(GetStatistics{call.caller.channel}, &call, then<Statistics>(call, answer));
}

} // namespace belay::heist
