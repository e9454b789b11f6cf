#include "app/platform/json_rpc/json_rpc.h"

namespace belay::mcp {
namespace {

Error malformed(const QString& why)
{
    return {ErrorCode::Invalid, "Not a JSON-RPC 2.0 message: " + why};
}

Result<RpcMessage> responseIn(Json& json)
{
    const Json& id = member(json, "id");
    const Json& error = member(json, "error");
    if (error.is_object()) {
        const Json& number = member(error, "code");
        return RpcMessage::failure(id,
                                   {number.is_number_integer() ? number.get<int>() : code::internalError,
                                    stringIn(member(error, "message")), member(error, "data")});
    }
    if (id.is_null() || !json.contains("result"))
        return malformed(R"(it has no "method", no "error", and no "result" with an "id".)");
    return RpcMessage::success(id, std::move(json["result"]));
}

} // namespace

RpcMessage RpcMessage::request(Json id, QString method, Json params)
{
    return {.kind = Kind::Request, .id = std::move(id), .method = std::move(method), .params = std::move(params)};
}

RpcMessage RpcMessage::notification(QString method, Json params)
{
    return {.kind = Kind::Notification, .method = std::move(method), .params = std::move(params)};
}

RpcMessage RpcMessage::success(Json id, Json result)
{
    return {.kind = Kind::Response, .id = std::move(id), .result = std::move(result)};
}

RpcMessage RpcMessage::failure(Json id, RpcError error)
{
    return {.kind = Kind::Response, .id = std::move(id), .error = std::move(error)};
}

Result<RpcMessage> RpcMessage::fromJson(Json json)
{
    if (member(json, "jsonrpc") != "2.0")
        return malformed(R"(expected an object with "jsonrpc": "2.0".)");
    const Json id = member(json, "id");
    if (!id.is_null() && !id.is_string() && !id.is_number_integer())
        return malformed(R"("id" must be a string or an integer.)");
    if (!json.contains("method"))
        return responseIn(json);

    QString method = stringIn(json["method"]);
    if (method.isEmpty())
        return malformed(R"("method" must be a name.)");
    Json params = std::move(json["params"]);
    if (!params.is_null() && !params.is_object())
        return malformed(R"("params" must be an object.)");
    if (!json.contains("id"))
        return notification(std::move(method), std::move(params));
    if (id.is_null())
        return malformed(R"(the "id" of a request cannot be null.)");
    return request(id, std::move(method), std::move(params));
}

Json RpcMessage::toJson() const
{
    Json json = {{"jsonrpc", "2.0"}};
    if (kind != Kind::Notification)
        json["id"] = id;
    if (kind != Kind::Response) {
        json["method"] = method;
        if (!params.is_null())
            json["params"] = params;
    } else if (error) {
        json["error"] = {{"code", error->code}, {"message", error->message}};
        if (!error->data.is_null())
            json["error"]["data"] = error->data;
    } else {
        json["result"] = result;
    }
    return json;
}

QByteArray RpcMessage::toLine() const
{
    return toBytes(toJson()) + '\n';
}

} // namespace belay::mcp
