#pragma once

#include "models/base/json.h"

#include <optional>

namespace belay::mcp {

namespace code {
constexpr int parseError = -32700;
constexpr int invalidRequest = -32600;
constexpr int methodNotFound = -32601;
constexpr int invalidParams = -32602;
constexpr int internalError = -32603;
// From revision 2026-07-28.
constexpr int headerMismatch = -32020;
constexpr int unsupportedRevision = -32022;
} // namespace code

struct RpcError
{
    int code = code::internalError;
    QString message;
    Json data;
};

/// One JSON-RPC 2.0 message.
struct RpcMessage
{
    enum class Kind { Request, Notification, Response };

    Kind kind = Kind::Notification;
    Json id; ///< A string or an integer. Null in a notification, and in an error about an unreadable request.
    QString method;
    Json params; ///< An object, or null.
    Json result;
    std::optional<RpcError> error;

    static RpcMessage request(Json id, QString method, Json params = {});
    static RpcMessage notification(QString method, Json params = {});
    static RpcMessage success(Json id, Json result);
    static RpcMessage failure(Json id, RpcError error);

    /// Fails with `Invalid`, saying what is wrong. A batch is not a message: read its items one by one.
    static Result<RpcMessage> fromJson(Json json);
    [[nodiscard]] Json toJson() const;
    /// As stdio carries it: one line, with its line feed.
    [[nodiscard]] QByteArray toLine() const;
};

} // namespace belay::mcp
