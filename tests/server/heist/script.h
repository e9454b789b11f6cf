#pragma once

#include "tests/support/serving/served_rig.h"

namespace belay::test {

/// A server that trusts loopback, as a script without a token sees it.
class HeistRig : public ServedRig
{
public:
    HeistRig() { restart(); }
    void restart() { serve({}, {.trustsLoopback = true}); }

    [[nodiscard]] HttpReply plain(const QString& line, const Json& body = {}, const QByteArrayList& headers = {}) const
    {
        return call(line, body, {}, headers);
    }
    /// The body of a reply that must have the status 200.
    [[nodiscard]] Json ok(const QString& line, const Json& body = {}) const;
    /// A planner and a hacker.
    Json startCrew(const QString& id, const Json& config = {}) const;
    /// A drill whose agents run elsewhere, so that it stays as it is.
    void startQuietDrill(const QString& id) const { startCrew(id, {{"external", true}}); }
};

Json refusal(const QString& reason);

/// The next frame of the Heist API, without its `timestamp`. Belay's own events, which have a `seq`, are passed over.
Json nextHeistFrame(SocketClient& socket);

/// Checks that `key` holds a time, and takes it out.
Json withoutTime(Json object, const char* key = "timestamp");

} // namespace belay::test
