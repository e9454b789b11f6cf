#pragma once

#include "app/server/attach/subscribers.h"

namespace belay {

class SessionReplies;
struct Route;
struct SignInState;

/// A request that has passed every check, on its way through a route. It is a child of its exchange, and so the
/// context for the route's queries.
class RestCall : public QObject
{
    Q_OBJECT

public:
    RestCall(http::Exchange& exchange, Subscribers& subscribers);

    http::Exchange& exchange;
    Subscribers& subscribers;
    Json arguments; ///< From the path, and from the query or the body.
    const Route* route = nullptr;
    Host* host = nullptr;
    SignInState* signIn = nullptr;
    SessionReplies* sessionReplies = nullptr;
    QByteArray body;
    CommandId commandId;
    Caller caller;                          ///< Nobody on an open route.
    std::unique_ptr<Connection> connection; ///< Acts as the caller, or on an open route as a viewer.
    Milliseconds outcomeWait{0};            ///< How long an approval waits for its action to end.
    /// The request was well formed, so what the engine finds wrong with it is 422, not 400 or 404.
    bool judgesContent = false;

    /// The arguments as a record. If they do not fit it, the call has been answered.
    template<class T>
    std::optional<T> read()
    {
        Result<T> value = decode<T>(arguments);
        if (!value)
            exchange.respond(http::errorResponse(400, value.error()));
        return value ? std::optional(*std::move(value)) : std::nullopt;
    }

    /// The untyped reply to a command, or the call's failure.
    void submit(Command command, std::function<void(const Json&)> done);

    void reply(int status, const Json& body);
    void fail(const Error& error);
    /// Answers with whatever it is given.
    Callback<Json> replying(int status);
};

int statusFor(ErrorCode code);

} // namespace belay
