#pragma once

/// What the routes of the Heist control API share: who sees which session, and that API's forms of failure.

#include "app/server/rest/rest_call.h"

namespace belay::heist {

/// Marks the sessions that were started through this API.
constexpr auto channel = "heist";
constexpr auto notFound = "Session not found";

/// Whom `--trust-loopback` lets in. No token can have this name.
Caller loopbackCaller();

/// The body, if it has the route's parameters with their types. Otherwise the call has been answered with 422.
std::optional<Json> readBody(RestCall& call);

/// The API refuses with the status 200.
void refuse(RestCall& call, const QString& reason);
/// A refusal if the request was at fault, and otherwise the status of the engine's trouble.
void fail(RestCall& call, const Error& error);

/// Hands `found` the session that the path names. One that the caller may not see is as `missing` as one that does
/// not exist, which by default is refused.
void findSession(RestCall& call, std::function<void(const Session&)> found, std::function<void()> missing = {});

/// A callback that answers the call on an error, and otherwise hands the value to `next`.
template<class T>
Callback<T> then(RestCall& call, std::function<void(const T&)> next)
{
    return [&call, next = std::move(next)](const Result<T>& result) {
        return result ? next(*result) : fail(call, result.error());
    };
}

/// Calls `visit` with each message of the list, and then `done`. Those that `needsText` picks have all of their text.
struct MessageWalk
{
    ListMessages query;
    std::function<bool(const Message&)> needsText;
    std::function<void(const Message&)> visit;
    std::function<void()> done;
};

void walkMessages(RestCall& call, MessageWalk walk);

/// Null for an empty text.
Json textOrNull(const QString& text);
/// Null until the mole is known.
Json isCorrect(const QString& mole, const QString& suspect);
QString verdict(DrillOutcome outcome, const QString& mole, const QString& suspect);

} // namespace belay::heist
