#include "tests/server/heist/script.h"

namespace belay::test {

Json HeistRig::ok(const QString& line, const Json& body) const
{
    const HttpReply reply = plain(line, body);
    if (reply.status != 200)
        abortTest(line + ": " + reply.body);
    return reply.json();
}

Json HeistRig::startCrew(const QString& id, const Json& config) const
{
    return ok("POST /api/heist/start",
              {{"session_id", id}, {"agents", json(R"(["planner", "hacker"])")}, {"config", config}});
}

Json refusal(const QString& reason)
{
    return {{"success", false}, {"error", reason}};
}

Json nextHeistFrame(SocketClient& socket)
{
    Json frame = socket.next();
    while (frame.contains("seq"))
        frame = socket.next();
    return withoutTime(frame);
}

Json withoutTime(Json object, const char* key)
{
    if (!fromIsoText(stringIn(member(object, key))))
        abortTest(QString("No time under %1 in %2").arg(key, toText(object)));
    object.erase(key);
    return object;
}

} // namespace belay::test
