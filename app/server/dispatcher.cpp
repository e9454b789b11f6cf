#include "app/server/dispatcher.h"

#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"
#include "app/server/host/accounts.h"
#include "app/server/pages/entry_pages.h"
#include "app/server/rest/rest_call.h"
#include "models/base/digest.h"

namespace belay {
namespace {

/// The most that a request without a token may send.
constexpr qint64 largestOpenBody = 16 * kibibyte;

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
    const QByteArray wanted = method == "HEAD" ? "GET" : method;
    const auto found = std::ranges::find_if(
        routes(), [&](const Route& route) { return hasPath(route, segments) && route.method == wanted; });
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

Actor accountBehind(const http::Exchange& exchange)
{
    const auto [from, to] = exchange.ports();
    const std::optional<Actor> known = actorConnecting(from, to);
    return known ? *known : localActor();
}

Dispatcher::Dispatcher(Host& host, Keyring& keyring, Subscribers& subscribers, Milliseconds outcomeWait)
    : m_host(host),
      m_keyring(keyring),
      m_subscribers(subscribers),
      m_outcomeWait(outcomeWait),
      m_replies(host.connect({"server", Role::Admin}))
{ }

void Dispatcher::dispatch(http::Exchange& exchange, const PortPolicy& policy)
{
    HostPolicy hosts = policy.hosts;
    if (const QUrl address = m_host.config()->publicUrl; !address.isEmpty())
        hosts.names << address.host();
    if (const Result<> allowed = hosts.check(exchange.request()); !allowed)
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
        return route->takesBody() ? admit(exchange, *route, target, {}, false) : run(exchange, *route, target, {}, {});
    const QString cookie = !caller && route && route->isPage ? sessionCookie(m_host).valueIn(request) : QString();
    if (!cookie.isEmpty())
        caller = m_keyring.identify(cookie);
    if (!caller && route && route->loopbackCaller && policy.trustsLoopback && !bearerToken(request)
        && isFromLoopback(exchange))
        caller = route->loopbackCaller();
    if (!caller && request.target == "/" && http::wantsPage(request))
        return exchange.respond(http::redirectResponse("inbox"));
    if (!caller)
        return refuse(exchange, route, target, caller.error());
    if (!route)
        return exchange.respond(noRoute(target.segments));
    if (!allows(caller->actor.role, *route->permission))
        return refuse(exchange, route, target, wrongRole(*route, caller->actor.role));
    admit(exchange, *route, target, *caller, !cookie.isEmpty());
}

void Dispatcher::admit(http::Exchange& exchange, const Route& route, const RequestTarget& target, const Caller& caller,
                       bool byCookie)
{
    const http::Request& request = exchange.request();
    if (!route.permission
        && (request.headers.contains("transfer-encoding")
            || request.header("content-length").toLongLong() > largestOpenBody)) {
        return exchange.respond(http::errorResponse(
            413, {ErrorCode::LimitExceeded, "This route takes a body of at most 16 KiB, with a Content-Length."}));
    }
    const http::Holder holder{caller.tokenDigest, allows(caller.actor.role, Permission::Operate)};
    if (const Result<> held = route.permission ? exchange.holdFor(holder) : Done{}; !held)
        return exchange.respond(http::errorResponse(429, held.error()));

    if (!route.isWebSocket()) {
        return exchange.readBody([this, &exchange, &route, target, caller, byCookie](const QByteArray& body) {
            // A browser sends its cookie unasked, so only the guard shows that the form is this server's own.
            if (byCookie && route.takesBody() && !Visit(m_host, exchange.request(), route).isGuarding(body))
                return refuse(
                    exchange, &route, target,
                    {ErrorCode::Forbidden, "The form is too old, or is not Belay's own. Open the page again."});
            serveGuarded(exchange, QString::fromLatin1(route.method) + ' ' + route.path,
                         [&] { run(exchange, route, target, caller, body); });
        });
    }
    if (request.wantsWebSocket)
        return run(exchange, route, target, caller, {});
    http::Response response = http::errorResponse(426, {ErrorCode::Invalid, "This route is a WebSocket."});
    response.headers.emplace_back("Upgrade", "websocket");
    exchange.respond(response);
}

void Dispatcher::refuse(http::Exchange& exchange, const Route* route, const RequestTarget& target,
                        const Error& error) const
{
    const http::Request& request = exchange.request();
    if (!route || !route->isPage || !http::wantsPage(request))
        return refuseRequest(exchange, error);
    const Visit visit(m_host, request, *route);
    Error shown = error;
    if (error.code == ErrorCode::Unauthorized)
        shown.message = visit.guard.isEmpty() ? "" : "Your sign-in has ended.";
    exchange.respond(pageRefusal(visit, request, shown, {target.segments.value(route->segments.indexOf("{id}"))}));
}

Result<Caller> Dispatcher::identify(const http::Exchange& exchange, const QString& secret,
                                    const PortPolicy& policy) const
{
    if (policy.localSecretDigest.isEmpty() || !matchesDigest(secret, policy.localSecretDigest))
        return m_keyring.identify(secret);
    return Caller{policy.localAccount.isEmpty() ? accountBehind(exchange) : accountNamed(policy.localAccount),
                  policy.localSecretDigest};
}

void Dispatcher::run(http::Exchange& exchange, const Route& route, const RequestTarget& target, const Caller& caller,
                     const QByteArray& body)
{
    if (m_keyring.wasRevoked(caller))
        return refuseRequest(exchange, tokenRevoked());
    if (const QByteArray* kept =
            m_replies.find(route, {target.segments.value(route.segments.indexOf(u"{id}"))}, caller))
        return exchange.respond({200, "application/json", *kept});
    // Programs and proxies add to the address of /health, for one.
    const bool heedsQuery = route.permission || route.isPage;
    Result<Json> arguments = argumentsFor(route, heedsQuery ? target : RequestTarget{target.segments}, body);
    if (!arguments)
        return exchange.respond(http::errorResponse(400, arguments.error()));

    auto* call = new RestCall(exchange, m_subscribers);
    call->arguments = *std::move(arguments);
    call->route = &route;
    call->host = &m_host;
    call->signIn = &m_signIn;
    call->sessionReplies = &m_replies;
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
