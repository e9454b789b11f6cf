#pragma once

#include "app/server/rest/rest_call.h"

namespace belay::heist {

// In heist_control.cpp.
void start(RestCall& call);
void pause(RestCall& call);
void resume(RestCall& call);
void stop(RestCall& call);
void sendCommand(RestCall& call);
void listCommands(RestCall& call);
void takeTurn(RestCall& call);
void status(RestCall& call);
void listActive(RestCall& call);
void detectMole(RestCall& call);
void moleStatus(RestCall& call);
void evaluate(RestCall& call);
void revealMole(RestCall& call);

/// The running and paused sessions of a channel, or of all if it is empty, newest first.
void findActive(RestCall& call, const QString& inChannel, Callback<std::vector<Session>> done);

// In heist_analytics.cpp.
void listSessions(RestCall& call);
void sessionDetails(RestCall& call);
void agentActivity(RestCall& call);
void toolStatistics(RestCall& call);
void summary(RestCall& call);

} // namespace belay::heist
