#include "app/server/dispatcher.h"

#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"
#include "app/server/host/accounts.h"
#include "app/server/rest/rest_call.h"
#include "models/base/digest.h"

namespace belay {
namespace {

void refuseRequest(http::Exchange& exchange, const Error& error)
{
    qCInfo(lcServer) << "A request from" << exchange.peer().toString() << "was refused:" << error;
    http::Response response = http::errorResponse(statusFor(error.code), error);
    if (error.code == ErrorCode::Unauthorized)
        response.headers.emplace_back("WWW-Authenticate", "Bearer");
    exchange.respond(response);
}

/// An exception in `work` ends only this request.
void serveGuarded(http::Exchange& exchange, const QString& place, const std::function<void()>& work)
{
    guarded(place, work, [&exchange](const Error& error) { exchange.respond(http::errorResponse(500, error)); });
}

/// Other schemes are left to a proxy in front.
std::optional<QString> bearerToken(const http::Request& request)
{
    const QString value = QString::fromUtf8(request.header("authorization"));
    if (!value.startsWith("Bearer ", Qt::CaseInsensitive))
        return {};
    return value.section(' ', 1).trimmed();
}

/// From a program on this machine, and neither through a proxy nor from another site's page.
bool isFromLoopback(const http::Exchange& exchange)
{
    const auto wasSent = [&exchange](const char* name) { return exchange.request().headers.contains(name); };
    return exchange.peer().isLoopback() && HostPolicy().check(exchange.request())
        && std::ranges::none_of(std::array{"forwarded", "x-forwarded-for", "x-real-ip"}, wasSent);
}

const Route* findRoute(const QByteArray& method, const QStringList& segments)
{
    const auto found = std::ranges::find_if(routes(), [&](const Route& route) {
        return route.method == (method == "HEAD" ? "GET" : method) && hasPath(route, segments);
    });
    return found == routes().end() ? nullptr : &*found;
}

/// It does not quote the path, which may hold a mistyped token.
http::Response noRoute(const QStringList& segments)
{
    QByteArrayList methods;
    for (const Route& route : routes()) {
        if (hasPath(route, segments))
            methods << route.method;
    }
    if (methods.isEmpty())
        return http::errorResponse(404, {ErrorCode::NotFound, "There is no such route. /docs lists them all."});
    const QString message = QString("This route takes %1.").arg(QString::fromLatin1(methods.join(" or ")));
    http::Response response = http::errorResponse(405, {ErrorCode::Invalid, message});
    response.headers.emplace_back("Allow", methods.join(", "));
    return response;
}

Error wrongRole(const Route& route, Role role)
{
    return {ErrorCode::Forbidden,
            QString("The role %1 may not do this. It takes %2.").arg(nameOf(role), route.roles().join(" or "))};
}

CommandId commandIdFor(const http::Request& request)
{
    const QByteArray key = request.header("idempotency-key");
    // The id is stored, and a header may be long.
    return key.isEmpty() ? Connection::newCommandId() : CommandId{digestOf(key)};
}

} // namespace

Dispatcher::Dispatcher(Host& host, Keyring& keyring, Subscribers& subscribers, Milliseconds outcomeWait)
    : m_host(host), m_keyring(keyring), m_subscribers(subscribers), m_outcomeWait(outcomeWait)
{ }

void Dispatcher::dispatch(http::Exchange& exchange, const PortPolicy& policy)
{
    if (const Result<> allowed = policy.hosts.check(exchange.request()); !allowed)
        return refuseRequest(exchange, allowed.error());
    m_keyring.whenCurrent(&exchange, [this, &exchange, policy] {
        serveGuarded(exchange, "a request", [&] { authorize(exchange, policy); });
    });
}

void Dispatcher::authorize(http::Exchange& exchange, const PortPolicy& policy)
{
    const http::Request& request = exchange.request();
    RequestTarget target = RequestTarget::parse(request.target);
    Result<Caller> caller =
        Error{ErrorCode::Unauthorized,
              "This needs a token, in \"Authorization: Bearer TOKEN\" or as the path's first segment. See /docs."};
    if (!target.segments.isEmpty() && !beginsARoute(target.segments.first())) {
        caller = identify(exchange, target.segments.first(), policy);
        if (caller)
            target.segments.removeFirst();
    }
    if (const std::optional<QString> token = bearerToken(request))
        caller = identify(exchange, *token, policy);

    const Route* route = findRoute(request.method, target.segments);
    if (route && !route->permission)
        return run(exchange, *route, {target.segments}, {}, {});
    if (!caller && route && route->loopbackCaller && policy.trustsLoopback && !bearerToken(request)
        && isFromLoopback(exchange))
        caller = route->loopbackCaller();
    if (!caller)
        return refuseRequest(exchange, caller.error());
    if (!route)
        return exchange.respond(noRoute(target.segments));
    if (!allows(caller->actor.role, *route->permission))
        return refuseRequest(exchange, wrongRole(*route, caller->actor.role));
    if (const Result<> held = exchange.holdFor({caller->tokenDigest, allows(caller->actor.role, Permission::Operate)});
        !held)
        return exchange.respond(http::errorResponse(429, held.error()));

    if (!route->isWebSocket()) {
        return exchange.readBody([this, &exchange, route, target, caller = *caller](const QByteArray& body) {
            serveGuarded(exchange, QString::fromLatin1(route->method) + ' ' + route->path,
                         [&] { run(exchange, *route, target, caller, body); });
        });
    }
    if (request.wantsWebSocket)
        return run(exchange, *route, target, *caller, {});
    http::Response response = http::errorResponse(426, {ErrorCode::Invalid, "This route is a WebSocket."});
    response.headers.emplace_back("Upgrade", "websocket");
    exchange.respond(response);
}

Result<Caller> Dispatcher::identify(const http::Exchange& exchange, const QString& secret,
                                    const PortPolicy& policy) const
{
    if (!matchesDigest(secret, policy.localSecretDigest))
        return m_keyring.identify(secret);
    // Only this process's own account and root can read the secret.
    const auto [from, to] = exchange.ports();
    return Caller{actorConnecting(from, to).value_or(localActor()), policy.localSecretDigest};
}

void Dispatcher::run(http::Exchange& exchange, const Route& route, const RequestTarget& target, const Caller& caller,
                     const QByteArray& body)
{
    if (m_keyring.wasRevoked(caller))
        return refuseRequest(exchange, tokenRevoked());
    Result<Json> arguments = argumentsFor(route, target, body);
    if (!arguments)
        return exchange.respond(http::errorResponse(400, arguments.error()));

    auto* call = new RestCall(exchange, m_subscribers);
    call->arguments = *std::move(arguments);
    call->route = &route;
    call->monitor = &m_host.monitor();
    call->body = body;
    if (route.method != "GET")
        call->commandId = commandIdFor(exchange.request());
    call->caller = caller;
    call->outcomeWait = m_outcomeWait;
    if (!route.isWebSocket())
        call->connection = m_host.connect(caller.actor);
    route.run(*call);
}

} // namespace belay
