#pragma once

/// What the routes do. Most only relay one query or command.

#include "app/server/rest/rest_call.h"

namespace belay::handlers {

template<class Q>
void query(RestCall& call)
{
    if (std::optional query = call.read<Q>())
        call.connection->fetch(*std::move(query), call.replying(200));
}

template<class C, int status = 200>
void command(RestCall& call)
{
    if (std::optional command = call.read<C>())
        call.connection->submit(call.commandId, *std::move(command), call.replying(status));
}

/// Answers with the action and all of its changes.
void replyWithAction(RestCall& call, int status, const Json& action);

/// A command whose reply is an action. One that makes a proposal has the status 201.
template<class C, int status = 200>
void actionCommand(RestCall& call)
{
    call.judgesContent = status == 201;
    if (std::optional command = call.read<C>())
        call.submit(*std::move(command), [&call](const Json& action) { replyWithAction(call, status, action); });
}

void health(RestCall& call);
void metrics(RestCall& call);
void home(RestCall& call);
void docs(RestCall& call);
void openApi(RestCall& call);
void getAction(RestCall& call);
void listActions(RestCall& call);
void listChanges(RestCall& call);
void approve(RestCall& call);
void addToken(RestCall& call);
void attach(RestCall& call);

struct Health
{
    QString status;
    QString service;
    Timestamp timestamp;
    qint64 activeConnections = 0;
    std::optional<qint64> activeHeists; ///< Unknown while the store cannot be read.
    QString version;
    QString role; ///< `standby` if the server that was asked does not run the engine itself, and otherwise `leader`.
    bool serversAgree = true;

    static void fields(auto& self, auto field)
    {
        field("status", self.status);
        field("service", self.service);
        field("timestamp", self.timestamp);
        field("active_connections", self.activeConnections);
        field("active_heists", self.activeHeists);
        field("version", self.version);
        field("role", self.role);
        field("servers_agree", self.serversAgree);
    }
};

/// Of a server that has no leader to ask.
Health unhealthyStandby();

} // namespace belay::handlers
