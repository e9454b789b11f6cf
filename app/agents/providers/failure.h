#pragma once

#include "app/platform/net/response_parser.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"

#include <QByteArray>

namespace belay {

/// Why one attempt at a model call brought no reply.
struct Failure
{
    enum class Kind {
        Unreachable,
        Insecure, ///< TLS could not be set up.
        Silent,
        BrokenOff,
        Busy, ///< Overloaded, rate-limited or failing for now.
        WrongKey,
        Forbidden,
        ProxyRefused,
        OutOfCredit,
        NotFound,
        Redirected,
        ContextTooLong,
        ReasoningRefused,
        SignatureMissing,
        CallIdsRefused,
        ToolsRefused,
        Refused,
        Nonsense,
        TooLarge,
    };

    Kind kind = Kind::Refused;
    QString detail; ///< The server's or the network's own words, which may hold secrets.
    int status = 0; ///< The HTTP status, if that is what failed.
    std::optional<bool> retryHint;
    std::optional<Milliseconds> retryAfter;

    [[nodiscard]] bool mayPass() const;
};

/// The error that a JSON reply or event reports, in any of the shapes that servers use, or null.
Json errorIn(const Json& document);

Failure httpFailure(int status, const HttpHeaders& headers, const QByteArray& body, Timestamp now);

/// For an error that arrived under the status 200.
Failure reportedFailure(const Json& error);

/// How long to wait before retry number `retry`, from 1. `chance`, from 0 to 1, spreads out clients that failed
/// together.
Milliseconds retryDelay(const Failure& failure, int retry, double chance);

} // namespace belay
