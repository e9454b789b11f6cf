#pragma once

/// What an attached client and its server say to each other. Each message is `{"type": NAME, "body": {…}}`.
///
///     client: hello                     server: the missed events as updates, then welcome; or goodbye
///     client: request                   server: reply
///                                       server: update and deltas at any time; goodbye last
///
/// `hello` and `goodbye` must keep their form in every version, since they are how a mismatch is explained.

#include "app/platform/http/socket_limits.h"
#include "models/base/codec.h"
#include "models/protocol/commands.h"
#include "models/protocol/queries.h"

namespace belay::wire {

/// Rises with each change that an older program would misread.
constexpr int protocolVersion = 1;
QString productVersion();

constexpr auto attachPath = "attach";

/// Room for a request's largest body and its envelope.
constexpr qsizetype maxRequestBytes = maxInputBytes + maxHeaderBytes;
/// A server refuses requests beyond this many unanswered ones on a socket.
constexpr int maxRequestsInFlight = 64;

struct Hello
{
    static constexpr auto type = "hello";

    int protocol = 0;
    QString version;
    QString client;   ///< The same for each of a client's sockets, so that the server can drop the earlier one.
    Cursor after;     ///< The last event that it has seen, unless this is its first connection.
    QStringList work; ///< The sessions and actions that its commands have named, for an engine that only runs those.

    static void fields(auto& self, auto field)
    {
        field("protocol", self.protocol);
        field("version", self.version);
        field("client", self.client);
        field("after", self.after);
        field("work", self.work);
    }
};

struct Welcome
{
    static constexpr auto type = "welcome";

    qint64 seq = 0; ///< Updates bring every event after this one.
    Overview overview;

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("overview", self.overview);
    }
};

/// Every request that the server began has been answered by now, and it will begin no other.
struct Goodbye
{
    static constexpr auto type = "goodbye";

    Error reason; ///< `Disconnected` when the server is shutting down.

    static void fields(auto& self, auto field) { field("reason", self.reason); }
};

struct ClientRequest
{
    static constexpr auto type = "request";

    qint64 number = 0;
    CommandId id; ///< Empty for a query.
    QString name;
    Json arguments;

    static void fields(auto& self, auto field)
    {
        field("number", self.number);
        field("id", self.id);
        field("name", self.name);
        field("arguments", self.arguments);
    }
};

struct Reply
{
    static constexpr auto type = "reply";

    qint64 number = 0;
    Json result;
    std::optional<Error> error;

    static void fields(auto& self, auto field)
    {
        field("number", self.number);
        field("result", self.result);
        field("error", self.error);
    }
};

struct Committed : Update
{
    static constexpr auto type = "update";
};

struct Streamed
{
    static constexpr auto type = "deltas";

    std::vector<Delta> deltas;

    static void fields(auto& self, auto field) { field("deltas", self.deltas); }
};

template<class Message>
QByteArray pack(const Message& message)
{
    return toBytes(Json{{"type", Message::type}, {"body", encode(message)}});
}

/// The message in `envelope`, if it is one of that type.
template<class Message>
std::optional<Message> unpack(const Json& envelope)
{
    if (member(envelope, "type") != Message::type)
        return {};
    Result<Message> message = decode<Message>(member(envelope, "body"));
    return message ? std::optional(*std::move(message)) : std::nullopt;
}

/// Allows for the levels that an envelope and a record add to a value of the greatest depth.
Result<Json> parseEnvelope(const QByteArray& bytes);

ClientRequest requestFor(const CommandId& id, const Command& command);
ClientRequest requestFor(const Query& query);
Result<Command> commandIn(const ClientRequest& request);
Result<Query> queryIn(const ClientRequest& request);

} // namespace belay::wire
