#pragma once

#include "models/base/json.h"
#include "models/records/actor.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace belay {

class RestCall;
struct Caller;

/// A key of a POST's or a PUT's body, or of any other request's query.
struct RouteParameter
{
    const char* name;
    const char* description;
    bool required = false;
};

struct RouteReply
{
    int status;
    const char* description;
    Json schema; ///< Null for one of the usual errors, text or a WebSocket.
    const char* textType = "text/html";
};

/// One line of the table that gives dispatch, the checks on roles and arguments, `/openapi.json` and `/docs`.
struct Route
{
    QByteArray method;
    QString path; ///< A segment in braces is an argument.
    const char* group;
    const char* summary;
    const char* description = "";
    std::optional<Permission> permission; ///< None for a route that needs no token.
    Json argumentSchema;                  ///< Gives the types of the path's arguments and of the parameters.
    std::vector<RouteParameter> parameters;
    std::vector<RouteReply> replies; ///< Success first.
    void (*run)(RestCall& call) = nullptr;
    /// Its handler judges the body itself, and a key of the query that it does not list is ignored.
    bool readsOwnInput = false;
    /// If set, `--trust-loopback` opens it to this caller, so its handler must keep to the caller's `channel`.
    Caller (*loopbackCaller)() = nullptr;
    /// It is for a browser: it also takes the cookie, its body is a form, and it refuses with a page.
    bool isPage = false;
    QStringList segments; ///< Of the path. The table fills them in.

    [[nodiscard]] bool takesBody() const { return method == "POST" || method == "PUT"; }
    [[nodiscard]] bool isWebSocket() const { return replies.front().status == 101; }
    /// Such as `post_sessions_id_pause`.
    [[nodiscard]] QString id() const;
    [[nodiscard]] QStringList pathArguments() const;
    [[nodiscard]] Json schemaOfArgument(const QString& name) const;
    [[nodiscard]] QStringList roles() const;
};

const std::vector<Route>& routes();

/// Whether a path that starts with this segment is a route's, and so has no token in front.
bool beginsARoute(const QString& segment);

} // namespace belay
