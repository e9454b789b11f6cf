#pragma once

#include "app/server/rest/routes.h"

namespace belay {

/// The parts of a request's target.
struct RequestTarget
{
    QStringList segments; ///< Decoded.
    QString query;        ///< As it was sent.

    static RequestTarget parse(const QByteArray& target);
};

bool hasPath(const Route& route, const QStringList& segments);

/// Gathers the path's arguments, and the parameters from the query or the body, into one object. Refuses a key that
/// the route does not list, so that a misspelt filter or option cannot pass unnoticed.
Result<Json> argumentsFor(const Route& route, const RequestTarget& target, const QByteArray& body);

} // namespace belay
