#pragma once

#include "app/sources/source.h"

#include <QDeadlineTimer>

namespace belay::service {

struct ServiceCall
{
    QString call; ///< Such as "describe".
    Json body = Json::object();
    QString idempotencyKey;
    std::stop_token stop; ///< Hangs up, with the error `Conflict`.
};

struct Reply
{
    Result<Json> body;
    int status = 0;           ///< 0 without a whole reply.
    bool mayHaveActed = true; ///< False if the request never left, or the service turned it down.
};

/// Posts one request on a connection of its own, once, and blocks until the reply or the deadline. No message holds
/// the address, which may have a token in it. `timeLimit` is what `deadline` started from.
Reply post(const SourceConfig& source, const ServiceCall& request, QDeadlineTimer deadline, Milliseconds timeLimit);

/// The error for a reply that the contract does not allow.
Error breach(const SourceConfig& source, const QString& call, const QString& problem);

} // namespace belay::service
