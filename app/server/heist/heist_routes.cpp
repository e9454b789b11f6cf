#include "app/server/heist/heist_routes.h"

#include "app/server/heist/heist_call.h"
#include "app/server/heist/heist_frames.h"
#include "app/server/heist/heist_handlers.h"
#include "app/server/rest/route_groups.h"

namespace belay {
namespace {

using Shape = std::vector<std::pair<const char*, Json>>;

Json shaped(const Shape& shape)
{
    Json object = schema::ofType("object");
    for (const auto& [name, type] : shape)
        schema::addProperty(object, name, type);
    return object;
}

/// For a reply that may be a refusal instead.
Json refusable(Json object)
{
    object["properties"]["success"] = schema::ofType("boolean");
    object["properties"]["error"] = schema::ofType("string");
    object.erase("required");
    return object;
}

/// The API's routes, with the types that their replies are made of.
class HeistTable
{
public:
    [[nodiscard]] std::vector<Route> control() const
    {
        const Json changed = refusable(shaped({m_id, m_message, {"status", m_text}}));
        const Json command =
            shaped({{"agent", m_text}, {"command", m_text}, {"timestamp", m_time}, {"executed", m_flag}});
        return {
            post(
                "/api/heist/start", "Start a crew", heist::start,
                refusable(shaped({m_id, m_message, m_agents, {"mole_selected", m_flag}, {"sabotage_pattern", m_name}})),
                {{"session_id", "A new id of your choice.", true},
                 {"agents", "The crew, in the order in which it speaks.", true},
                 {"config", "Kept with the session. `mole` is true, `external` false and `rounds` 10 by default."}}),
            post("/api/heist/{id}/pause", "Pause a crew", heist::pause, changed),
            post("/api/heist/{id}/resume", "Resume a crew", heist::resume, changed),
            post("/api/heist/{id}/stop", "Stop a crew", heist::stop, shaped({{"success", m_flag}, m_message})),
            post("/api/heist/{id}/command", "Command one of a crew", heist::sendCommand,
                 refusable(shaped({m_id, m_message, {"command", m_text}})),
                 {{"agent", "One of the crew.", true}, {"command", "What it must do.", true}}),
            get("/api/heist/{id}/commands", "List a crew's commands", heist::listCommands,
                shaped({m_id, {"agent", m_name}, {"commands", schema::listOf(command)}, {"count", m_count}}),
                {{"agent", "Only those that still wait for this agent."}}),
            post("/api/heist/{id}/turn", "Ask for a turn, as an agent that runs elsewhere", heist::takeTurn,
                 refusable(shaped({{"paused", m_flag}, {"command", m_name}})),
                 {{"agent", "Who wants to speak.", true}, {"turn", "Becomes the session's `current_turn`.", true}}),
            orMissing(get("/api/heist/{id}/status", "Get a crew's status", heist::status, session())),
            get("/api/heist/active", "List what is running or paused", heist::listActive,
                shaped({{"active_sessions", schema::listOf(session())}, {"count", m_count}})),
        };
    }

    [[nodiscard]] std::vector<Route> drill() const
    {
        const Shape::value_type mole{"actual_mole", m_name};
        const Shape::value_type correct{"is_correct", schema::orNull(m_flag)};
        return {
            post("/api/heist/{id}/detect-mole", "Name the mole", heist::detectMole,
                 refusable(shaped({m_id, m_suspect, m_message})), {{"agent", "The suspect.", true}}),
            get("/api/heist/{id}/mole-status", "See how a drill stands", heist::moleStatus,
                refusable(shaped({m_id, mole, m_suspect, correct, {"game_outcome", m_name}}))),
            post("/api/heist/{id}/evaluate-detection", "Judge the suspect", heist::evaluate,
                 refusable(shaped({m_id,
                                   {"outcome", schemaOf<DrillOutcome>()},
                                   m_message,
                                   mole,
                                   m_suspect,
                                   sabotage(),
                                   {"sabotage_score", m_count}}))),
            orMissing(post("/api/heist/{id}/reveal-mole", "Show who the mole is", heist::revealMole,
                           shaped({{"success", m_flag}, mole, m_suspect, correct, m_message}))),
        };
    }

    [[nodiscard]] std::vector<Route> analytics() const
    {
        const auto list = [](const Shape& item) { return schema::listOf(shaped(item)); };
        const Shape::value_type tool{"tool_name", m_text};
        const Shape::value_type rate{"success_rate", m_number};
        const Shape figures{m_id,
                            {"start_time", m_time},
                            {"end_time", schema::orNull(m_time)},
                            {"total_turns", m_count},
                            {"status", m_text},
                            {"message_count", m_count}};
        Shape details = figures;
        details.emplace_back("messages",
                             list({{"turn_id", m_count},
                                   {"agent_name", m_text},
                                   {"agent_role", m_text},
                                   m_message,
                                   {"timestamp", m_time}}));
        details.emplace_back("tool_usage", list({{"agent", m_text}, tool, {"success", m_flag}}));
        return {
            get("/api/sessions", "List sessions in figures", heist::listSessions,
                shaped({{"sessions", list(figures)}, {"total_sessions", m_count}})),
            get("/api/session/{id}", "Read what a crew said", heist::sessionDetails, refusable(shaped(details))),
            get("/api/agent-activity/{id}", "Count who spoke, and after whom", heist::agentActivity,
                shaped({m_id,
                        {"activity", list({{"agent_name", m_text}, {"message_count", m_count}})},
                        {"interactions", list({{"from_agent", m_text}, {"to_agent", m_text}, {"count", m_count}})}})),
            get("/api/tool-stats", "Count tool calls", heist::toolStatistics,
                shaped({{"tools", list({tool, {"total_calls", m_count}, {"successful_calls", m_count}, rate})},
                        {"total_tools", m_count}})),
            get("/api/stats/summary", "Sum up all sessions", heist::summary,
                shaped({{"total_sessions", m_count},
                        {"completed_sessions", m_count},
                        {"completion_rate", m_number},
                        {"avg_turns_per_session", m_number},
                        {"tool_success_rates", list({tool, rate, {"total_uses", m_count}})}})),
        };
    }

private:
    using Parameters = std::vector<RouteParameter>;

    Route get(const char* path, const char* summary, void (*run)(RestCall&), const Json& reply,
              const Parameters& parameters = {}) const
    {
        Json config = shaped({{"mole", m_flag}, {"external", m_flag}, {"rounds", m_count}});
        config.erase("required");
        const bool mayRefuse = !reply.contains("required");
        return {.method = "GET",
                .path = path,
                .group = "Heist control API",
                .summary = summary,
                .permission = Permission::Read,
                .argumentSchema = shaped({{"id", m_text},
                                          m_id,
                                          m_agents,
                                          {"config", config},
                                          {"agent", m_text},
                                          {"command", m_text},
                                          {"turn", m_count}}),
                .parameters = parameters,
                .replies = {{200, mayRefuse ? "Done, unless `error` says why not." : "Done.", reply}},
                .run = run,
                .readsOwnInput = true,
                .loopbackCaller = heist::loopbackCaller};
    }

    Route post(const char* path, const char* summary, void (*run)(RestCall&), const Json& reply,
               const Parameters& parameters = {}) const
    {
        Route route = get(path, summary, run, reply, parameters);
        route.method = "POST";
        route.permission = Permission::Operate;
        if (!parameters.empty()) {
            const Json fault = shaped({{"loc", schema::listOf(m_text)}, {"msg", m_text}, {"type", m_text}});
            route.replies.push_back({422, "The body is malformed.", shaped({{"detail", schema::listOf(fault)}})});
        }
        return route;
    }

    [[nodiscard]] Route orMissing(Route route) const
    {
        route.replies.push_back({404, "There is none.", shaped({{"detail", m_text}})});
        return route;
    }

    [[nodiscard]] Shape::value_type sabotage() const
    {
        return {
            "sabotage_events",
            schema::listOf(shaped(
                {{"type", schemaOf<Sabotage>()}, {"description", m_text}, {"severity", m_count}, {"turn", m_count}}))};
    }

    [[nodiscard]] Json session() const
    {
        Json object = shaped({m_id,
                              {"status", schemaOf<SessionStatus>()},
                              m_agents,
                              {"config", schema::ofType("object")},
                              {"start_time", m_time},
                              {"current_turn", m_count},
                              {"mole", m_name},
                              {"sabotage_pattern", m_name},
                              m_suspect,
                              {"game_outcome", m_name},
                              sabotage()});
        object["properties"]["end_time"] = m_time;
        return object;
    }

    Json m_text = schema::ofType("string");
    Json m_name = schema::orNull(m_text);
    Json m_flag = schema::ofType("boolean");
    Json m_count = schema::ofType("integer");
    Json m_number = schema::ofType("number");
    Json m_time = schemaOf<Timestamp>();
    Shape::value_type m_id{"session_id", m_text};
    Shape::value_type m_message{"message", m_text};
    Shape::value_type m_agents{"agents", schema::listOf(m_text)};
    Shape::value_type m_suspect{"detected_mole", m_name};
};

} // namespace

std::vector<Route> heistRoutes()
{
    const HeistTable table;
    std::vector<Route> all = table.control();
    std::ranges::move(table.drill(), std::back_inserter(all));
    std::ranges::move(table.analytics(), std::back_inserter(all));
    return all;
}

Route feedRoute()
{
    const auto run = [](RestCall& call) {
        if (const std::optional query = call.read<ListEvents>())
            call.subscribers.feed(call.exchange, call.caller, query->after, heist::frameFor);
    };
    return about<ListEvents>(
        {.method = "GET",
         .path = "/ws",
         .group = "Server",
         .summary = "Follow events as they happen",
         .description = "Each text frame is a JSON object with `type` and `timestamp`. The first has "
                        "the type `connected`, and each later one is an event. "
                        "A crew's events also bring the frames of the Heist control API, which have no `seq`.",
         .parameters = {{"after", "An event's `seq`. Every later event comes first, once each."}},
         .replies = {{101, "A WebSocket."}},
         .run = run,
         .loopbackCaller = heist::loopbackCaller});
}

} // namespace belay
