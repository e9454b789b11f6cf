#include "app/server/rest/rest_call.h"

namespace belay {

RestCall::RestCall(http::Exchange& exchange, Subscribers& subscribers)
    : QObject(&exchange), exchange(exchange), subscribers(subscribers)
{ }

void RestCall::submit(Command command, std::function<void(const Json&)> done)
{
    connection->submit(commandId, std::move(command), [this, done = std::move(done)](const Result<Json>& result) {
        if (result)
            done(*result);
        else
            fail(result.error());
    });
}

void RestCall::reply(int status, const Json& body)
{
    exchange.respond(http::jsonResponse(status, body));
}

void RestCall::fail(const Error& error)
{
    // A missing record that the path names is still 404.
    const bool isContent =
        error.code == ErrorCode::Invalid || (error.code == ErrorCode::NotFound && !arguments.contains("id"));
    exchange.respond(http::errorResponse(judgesContent && isContent ? 422 : statusFor(error.code), error));
}

Callback<Json> RestCall::replying(int status)
{
    return [this, status](const Result<Json>& result) {
        if (result)
            reply(status, *result);
        else
            fail(result.error());
    };
}

int statusFor(ErrorCode code)
{
    switch (code) {
    case ErrorCode::Invalid:
        return 400;
    case ErrorCode::Unauthorized:
        return 401;
    case ErrorCode::Forbidden:
        return 403;
    case ErrorCode::NotFound:
        return 404;
    case ErrorCode::Conflict:
        return 409;
    case ErrorCode::CheckFailed:
    case ErrorCode::Refused:
    case ErrorCode::LimitExceeded:
        return 422;
    case ErrorCode::Model:
        return 502;
    case ErrorCode::Configuration:
    case ErrorCode::Unavailable:
    case ErrorCode::Storage:
    case ErrorCode::Disconnected:
        return 503;
    case ErrorCode::Timeout:
        return 504;
    case ErrorCode::Incompatible:
    case ErrorCode::Internal:
        break;
    }
    return 500;
}

} // namespace belay
