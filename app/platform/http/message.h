#pragma once

#include "models/base/json.h"

#include <map>
#include <vector>

namespace belay::http {

/// A request's line and headers.
struct Request
{
    QByteArray method;
    QByteArray target; ///< May hold a token, so it is never logged or quoted.
    /// Names are in lower case. The values of a repeated header are joined with commas.
    std::map<QByteArray, QByteArray> headers;
    bool keepAlive = false;
    bool wantsWebSocket = false;

    [[nodiscard]] QByteArray header(const QByteArray& name) const;
};

struct Response
{
    int status = 200;
    QByteArray contentType;
    QByteArray body;
    std::vector<std::pair<QByteArray, QByteArray>> headers;
};

Response jsonResponse(int status, const Json& body);
Response errorResponse(int status, const Error& error);
/// A page that may use its first style element and post forms to this server. It can run and load nothing, and no other
/// page can frame it.
Response htmlResponse(const QString& page, int status = 200);

QByteArray reasonPhrase(int status);

/// The status line and the headers, with the empty line that ends them.
QByteArray headOf(const Response& response, bool keepAlive, bool chunked = false);

} // namespace belay::http
