#include "app/server/heist/heist_call.h"
#include "app/server/heist/heist_handlers.h"
#include "app/server/rest/session_replies.h"
#include "models/client/replies.h"

namespace belay::heist {
namespace {

constexpr int usualRounds = 10;

/// As `Connection::send`, but under the request's own command id.
template<class C>
void submit(RestCall& call, C command, Callback<typename C::Reply> done)
{
    call.connection->submit(call.commandId, std::move(command), [done = std::move(done)](const Result<Json>& reply) {
        done(reply ? decode<typename C::Reply>(*reply) : reply.error());
    });
}

Drill drillOf(const Session& session)
{
    return session.drill.value_or(Drill{});
}

Json sabotageEvents(const Drill& drill)
{
    Json events = Json::array();
    for (const int turn : drill.sabotagedTurns) {
        events.push_back({{"type", encode(drill.sabotage)},
                          {"description", drill.mole + " spoke under its secret brief."},
                          {"severity", 1},
                          {"turn", turn}});
    }
    return events;
}

Json statusOf(const Session& session)
{
    const Drill drill = drillOf(session);
    Json described{{"session_id", session.id.text},
                   {"status", nameOf(session.status)},
                   {"agents", encode(session.agents)},
                   {"config", session.labels.is_object() ? session.labels : Json::object()},
                   {"start_time", toIsoText(session.createdAt)},
                   {"current_turn", session.currentTurn},
                   {"mole", textOrNull(drill.mole)},
                   {"sabotage_pattern", encode(drill.sabotage)},
                   {"detected_mole", textOrNull(drill.suspect)},
                   {"game_outcome", encode(drill.outcome)},
                   {"sabotage_events", sabotageEvents(drill)}};
    if (session.endedAt)
        described["end_time"] = toIsoText(*session.endedAt);
    return described;
}

void replyNotFound(RestCall& call)
{
    call.reply(404, {{"detail", notFound}});
}

/// `from` is the only status that the API allows it in, though the engine would also resume a failed session.
template<class C>
void changeStatus(RestCall& call, SessionStatus from, SessionStatus to, const char* message)
{
    findSession(call, [&call, from, to, message](const Session& session) {
        const QString wrongStatus = "Session is not " + nameOf(from);
        if (session.status != from)
            return refuse(call, wrongStatus);
        submit(call, C{session.id}, [=, &call](const Result<Session>& changed) {
            if (!changed && changed.error().code == ErrorCode::Conflict && !session.overBudget)
                return refuse(call, wrongStatus);
            if (!changed)
                return fail(call, changed.error());
            call.reply(
                200,
                {{"success", true}, {"session_id", session.id.text}, {"message", message}, {"status", nameOf(to)}});
        });
    });
}

/// The suspect comes from the audit, since another may have been marked after the evaluation that stands.
void replyWithEvaluation(RestCall& call, const Session& session)
{
    const ListEvents query{.session = session.id, .text = nameOf(EventType::DrillEvaluated)};
    queryAll(*call.connection, query, &call, then<std::vector<Event>>(call, [&call, session](const auto& events) {
        const Drill drill = drillOf(session);
        const auto judged = std::ranges::find(events, EventType::DrillEvaluated, &Event::type);
        const QString suspect = judged == events.end() ? drill.suspect : stringIn(member(judged->details, "suspect"));
        call.reply(200,
                   {{"success", true},
                    {"session_id", session.id.text},
                    {"outcome", encode(drill.outcome)},
                    {"message", verdict(drill.outcome.value_or(DrillOutcome::Busted), drill.mole, suspect)},
                    {"actual_mole", drill.mole},
                    {"detected_mole", textOrNull(suspect)},
                    {"sabotage_events", sabotageEvents(drill)},
                    {"sabotage_score", drill.sabotagedTurns.size()}});
    }));
}

} // namespace

void start(RestCall& call)
{
    const std::optional<Json> body = readBody(call);
    if (!body)
        return;
    const Json& config = member(*body, "config");
    const Json& rounds = member(config, "rounds");
    const StartSession command{.agents = *decode<QStringList>(member(*body, "agents")),
                               .rounds = rounds.is_null() ? usualRounds : rounds.get<int>(),
                               .drill = member(config, "mole") != false,
                               .external = member(config, "external") == true,
                               .requestedId = {stringIn(member(*body, "session_id"))},
                               .channel = channel,
                               .labels = config};
    if (command.requestedId.isEmpty())
        return refuse(call, "\"session_id\" must not be empty.");
    submit(call, command, then<Session>(call, [&call](const Session& session) {
               call.reply(200,
                          {{"success", true},
                           {"session_id", session.id.text},
                           {"message", QString("Heist session %1 started").arg(session.id.text)},
                           {"agents", encode(session.agents)},
                           {"mole_selected", session.drill.has_value()},
                           {"sabotage_pattern", nullptr}});
           }));
}

void pause(RestCall& call)
{
    changeStatus<PauseSession>(call, SessionStatus::Running, SessionStatus::Paused, "Heist paused");
}

void resume(RestCall& call)
{
    changeStatus<ResumeSession>(call, SessionStatus::Paused, SessionStatus::Running, "Heist resumed");
}

void stop(RestCall& call)
{
    const auto succeed = [&call] {
        const QString message = QString("Heist %1 stopped").arg(stringIn(member(call.arguments, "id")));
        call.reply(200, {{"success", true}, {"message", message}});
    };
    const auto stopFound = [&call, succeed](const Session& session) {
        submit(call, StopSession{session.id}, [&call, succeed](const Result<Session>& stopped) {
            return stopped || stopped.error().code == ErrorCode::Conflict ? succeed() : fail(call, stopped.error());
        });
    };
    findSession(call, stopFound, succeed);
}

void sendCommand(RestCall& call)
{
    const std::optional<Json> body = readBody(call);
    if (!body)
        return;
    findSession(call, [&call, body = *body](const Session& session) {
        const SteerAgent steer{session.id, stringIn(member(body, "agent")), stringIn(member(body, "command"))};
        submit(call, steer, then<Message>(call, [&call, steer](const Message& /*queued*/) {
                   call.reply(200,
                              {{"success", true},
                               {"session_id", steer.id.text},
                               {"message", "Command sent to " + steer.agent},
                               {"command", steer.command}});
               }));
    });
}

void listCommands(RestCall& call)
{
    const QString agent = stringIn(member(call.arguments, "agent"));
    const auto commands = std::make_shared<Json>(Json::array());
    const auto isListed = [agent](const Message& command) {
        return agent.isEmpty() || (command.agent == agent && isQueued(command));
    };
    const auto add = [commands, isListed](const Message& command) {
        if (isListed(command)) {
            commands->push_back({{"agent", command.agent},
                                 {"command", command.text},
                                 {"timestamp", toIsoText(command.time)},
                                 {"executed", !isQueued(command)}});
        }
    };
    const auto answer = [&call, agent, commands] {
        call.reply(200,
                   {{"session_id", member(call.arguments, "id")},
                    {"agent", textOrNull(agent)},
                    {"commands", *commands},
                    {"count", commands->size()}});
    };
    const auto list = [=, &call](const Session& session) {
        walkMessages(call, {{.id = session.id, .commandsOnly = true}, isListed, add, answer});
    };
    findSession(call, list, answer);
}

void takeTurn(RestCall& call)
{
    const std::optional<Json> body = readBody(call);
    if (!body)
        return;
    findSession(call, [&call, body = *body](const Session& session) {
        const TakeTurn turn{session.id, stringIn(member(body, "agent")), member(body, "turn").get<int>()};
        submit(call, turn, then<TurnGrant>(call, [&call](const TurnGrant& grant) {
                   if (!grant.command)
                       return call.reply(200, {{"paused", grant.paused}, {"command", nullptr}});
                   readWholeMessage(*call.connection, {.seq = *grant.command}, &call,
                                    then<QString>(call, [&call](const QString& text) {
                                        call.reply(200, {{"paused", false}, {"command", text}});
                                    }));
               }));
    });
}

void status(RestCall& call)
{
    const auto reply = [&call](const Session& session) {
        const http::Response response = http::jsonResponse(200, statusOf(session));
        call.sessionReplies->keep(*call.route, session, response.body);
        call.exchange.respond(response);
    };
    findSession(call, reply, [&call] { replyNotFound(call); });
}

void findActive(RestCall& call, const QString& inChannel, Callback<std::vector<Session>> done)
{
    const Timestamp never = std::chrono::sys_days(std::chrono::year(9999) / 1 / 1);
    const ListSessions query{.limit = maxPageSize, .activeSince = never, .channel = inChannel};
    queryAll(*call.connection, query, &call, [done = std::move(done)](Result<std::vector<Session>> sessions) {
        if (sessions)
            std::erase_if(*sessions, std::not_fn(isActive));
        done(std::move(sessions));
    });
}

void listActive(RestCall& call)
{
    findActive(call, call.caller.channel, then<std::vector<Session>>(call, [&call](const auto& sessions) {
                   Json listed = Json::array();
                   std::transform(sessions.rbegin(), sessions.rend(), std::back_inserter(listed), statusOf);
                   call.reply(200, {{"active_sessions", listed}, {"count", listed.size()}});
               }));
}

void detectMole(RestCall& call)
{
    const std::optional<Json> body = readBody(call);
    if (!body)
        return;
    findSession(call, [&call, suspect = stringIn(member(*body, "agent"))](const Session& session) {
        submit(call, MarkSuspect{session.id, suspect}, then<Session>(call, [&call, suspect](const Session& marked) {
                   call.reply(200,
                              {{"success", true},
                               {"session_id", marked.id.text},
                               {"detected_mole", suspect},
                               {"message", suspect + " marked as detected mole"}});
               }));
    });
}

void moleStatus(RestCall& call)
{
    findSession(call, [&call](const Session& session) {
        const Drill drill = drillOf(session);
        call.reply(200,
                   {{"session_id", session.id.text},
                    {"actual_mole", textOrNull(drill.mole)},
                    {"detected_mole", textOrNull(drill.suspect)},
                    {"is_correct", isCorrect(drill.mole, drill.suspect)},
                    {"game_outcome", encode(drill.outcome)}});
    });
}

void evaluate(RestCall& call)
{
    findSession(call, [&call](const Session& session) {
        submit(call, EvaluateDrill{session.id},
               then<Session>(call, [&call](const Session& judged) { replyWithEvaluation(call, judged); }));
    });
}

void revealMole(RestCall& call)
{
    const auto reveal = [&call](const Session& session) {
        if (!session.drill)
            return call.reply(404, {{"detail", "This session has no mole"}});
        submit(call, RevealMole{session.id}, then<Session>(call, [&call](const Session& revealed) {
                   const Drill drill = drillOf(revealed);
                   call.reply(200,
                              {{"success", true},
                               {"actual_mole", drill.mole},
                               {"detected_mole", textOrNull(drill.suspect)},
                               {"is_correct", isCorrect(drill.mole, drill.suspect)},
                               {"message", "The mole was " + drill.mole}});
               }));
    };
    findSession(call, reveal, [&call] { replyNotFound(call); });
}

} // namespace belay::heist
