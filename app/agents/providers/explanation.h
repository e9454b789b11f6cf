#pragma once

#include "app/agents/providers/endpoint.h"
#include "app/agents/providers/failure.h"

namespace belay {

/// A failure in the operator's terms, with no secret in it.
struct Explanation
{
    ErrorCode code = ErrorCode::Model;
    QString cause;
    QString advice;
};

Explanation explain(const Failure& failure, const ProviderConfig& provider, const Endpoint& endpoint,
                    const QString& model);

/// "0.5 s", "20 s", "3 min", "24 h".
QString spokenDuration(Milliseconds duration);

} // namespace belay
