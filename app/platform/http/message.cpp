#include "app/platform/http/message.h"

#include "models/base/codec.h"

#include <QCryptographicHash>

namespace belay::http {

QByteArray Request::header(const QByteArray& name) const
{
    const auto found = headers.find(name);
    return found == headers.end() ? QByteArray() : found->second;
}

Response jsonResponse(int status, const Json& body)
{
    return {status, "application/json", toBytes(body) + '\n'};
}

Response errorResponse(int status, const Error& error)
{
    return jsonResponse(status, {{"error", encode(error)}});
}

Response htmlResponse(const QString& page, int status)
{
    const QString style = page.section("</style>", 0, 0).section("<style>", 1);
    const QByteArray styleHash = QCryptographicHash::hash(style.toUtf8(), QCryptographicHash::Sha256).toBase64();
    return {status,
            "text/html; charset=utf-8",
            page.toUtf8(),
            {{"Content-Security-Policy",
              "default-src 'none'; style-src 'sha256-" + styleHash
                  + "'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
             {"X-Frame-Options", "DENY"}}};
}

QByteArray headOf(const Response& response, bool keepAlive, bool chunked)
{
    QByteArray head = "HTTP/1.1 " + QByteArray::number(response.status) + ' ' + reasonPhrase(response.status) + "\r\n";
    head.reserve(256);
    const auto add = [&head](QByteArrayView name, QByteArrayView value) {
        head.append(name).append(": ").append(value).append("\r\n");
    };
    if (!response.contentType.isEmpty())
        add("Content-Type", response.contentType);
    if (chunked)
        add("Transfer-Encoding", "chunked");
    else
        add("Content-Length", QByteArray::number(response.body.size()));
    add("Connection", keepAlive ? "keep-alive" : "close");
    // Any address may begin with a token, so none may be kept or passed on.
    add("Cache-Control", "no-store");
    add("Referrer-Policy", "no-referrer");
    add("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers)
        add(name, value);
    return head.append("\r\n");
}

} // namespace belay::http
