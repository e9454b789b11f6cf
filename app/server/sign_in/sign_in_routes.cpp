#include "app/platform/logging/log.h"
#include "app/platform/remote/browser_login.h"
#include "app/server/pages/entry_pages.h"
#include "app/server/pages/page_call.h"
#include "app/server/rest/route_groups.h"
#include "app/server/sign_in/open_id.h"
#include "app/server/sign_in/sign_in.h"
#include "models/base/text.h"

namespace belay {
namespace {

constexpr auto attemptLifetime = std::chrono::minutes(10);
constexpr auto phoneLifetime = std::chrono::days(30);
constexpr auto pastedTokenLifetime = std::chrono::hours(12);

QString textArgument(const RestCall& call, const char* name)
{
    return stringIn(member(call.arguments, name));
}

/// Holds a sign-in while the browser is at the provider: a secret, and where to go afterwards, as a form.
http::Cookie attemptCookie(const Host& host)
{
    http::Cookie cookie = sessionCookie(host);
    cookie.name += "-attempt";
    return cookie;
}

Result<OpenIdFlow*> flowFor(RestCall& call, const QString& attempt)
{
    const std::optional<SignInConfig> config = call.host->config()->signIn;
    const QUrl base = call.host->publicUrl();
    if (!config || base.isEmpty()) {
        return Error{ErrorCode::NotFound,
                     R"(This server has no "sign_in" in its belay.json. Ask its admin for a token instead.)"};
    }
    // Anybody may ask, so a slow provider must not let them take every connection.
    if (!call.exchange.holdFor({"sign-in"}))
        return Error{ErrorCode::Unavailable, "Too many are signing in at once. Try again soon."};
    return new OpenIdFlow({*config, base.resolved(QUrl("login/callback")), attempt, call.host->now()},
                          call.signIn->client, &call);
}

void issueToken(RestCall& call, const Identity& identity, Milliseconds lifetime,
                const std::function<void(const Login&)>& done)
{
    const QString secret = newSecret();
    call.connection = call.host->connect(identity.actor);
    const AddOwnToken command{.digest = digestOf(secret.toUtf8()), .lifetime = lifetime, .subject = identity.subject};
    call.connection->send(command, &call, [&call, secret, done](const Result<AccessToken>& token) {
        return token ? done({secret, token->person, token->role, token->expiresAt}) : failPage(call, token.error());
    });
}

void admitBrowser(RestCall& call, const QString& token, Milliseconds lifetime, const ActionId& card)
{
    http::Response response = http::redirectResponse(visitOf(call).inboxLink(card));
    sessionCookie(*call.host).set(response, token, lifetime);
    attemptCookie(*call.host).set(response, {}, {});
    call.exchange.respond(response);
}

void beginSignIn(RestCall& call)
{
    http::Form wishes;
    for (const char* name : {"card", "challenge", "port"})
        wishes[name] = startOf(textArgument(call, name), 64);
    http::Form held = wishes;
    held["secret"] = newSecret();
    const QString attempt = QString::fromLatin1(http::encodeForm(held));
    const Result<OpenIdFlow*> flow = flowFor(call, attempt);
    if (!flow)
        return failPage(call, flow.error());

    (*flow)->begin([&call, wishes, attempt](const Result<QUrl>& provider) mutable {
        if (!provider) {
            qCWarning(lcServer) << "A sign-in could not begin:" << provider.error();
            return failPage(call, provider.error());
        }
        // The provider sends the browser back to the public address, so the cookie has to be set there. A proxy may
        // hide that it already is, hence the mark.
        const QUrl base = call.host->publicUrl();
        const QUrl asked("http://" + QString::fromUtf8(call.exchange.request().header("host")));
        if (asked.host() != base.host() && textArgument(call, "moved").isEmpty()) {
            wishes["moved"] = "true";
            return call.exchange.respond(
                http::redirectResponse(base.toEncoded() + "login?" + http::encodeForm(wishes)));
        }
        http::Response response = http::redirectResponse(provider->toString(QUrl::FullyEncoded));
        attemptCookie(*call.host).set(response, attempt, attemptLifetime);
        call.exchange.respond(response);
    });
}

void welcome(RestCall& call, const Identity& identity, const http::Form& wishes, Milliseconds lifetime)
{
    const QString challenge = http::fieldOf(wishes, "challenge");
    if (challenge.isEmpty()) {
        return issueToken(call, identity, lifetime, [&call, wishes, lifetime](const Login& login) {
            admitBrowser(call, login.token, lifetime, {http::fieldOf(wishes, "card")});
        });
    }
    const QString code = randomText(26);
    call.signIn->handOvers.keep(identity.subject, code + ' ' + challenge, identity, call.host->now());
    http::Response response =
        http::htmlResponse(handOverPage(identity.actor, code, http::fieldOf(wishes, "port").toUShort()));
    attemptCookie(*call.host).set(response, {}, {});
    call.exchange.respond(response);
}

/// The provider's latest word holds, so somebody who has left every mapped group loses what they still hold.
void endSignInsOf(RestCall& call, const QString& subject, const std::function<void()>& next)
{
    call.connection = call.host->connect({"server", Role::Admin});
    call.connection->query(ListTokens{}, &call, [&call, subject, next](const Result<Page<AccessToken>>& tokens) {
        for (const AccessToken& token : tokens ? tokens->items : std::vector<AccessToken>()) {
            if (token.subject == subject && token.parent.isEmpty())
                call.connection->send(RevokeToken{token.name}, &call, [](const Result<AccessToken>& /*ended*/) {});
        }
        // Its reply follows those of the commands.
        call.connection->query(ListTokens{}, &call, [next](const Result<Page<AccessToken>>& /*left*/) { next(); });
    });
}

Result<> checkCallback(const RestCall& call, const OpenIdFlow& flow, bool hasAttempt, const SignInConfig& config)
{
    if (!hasAttempt || textArgument(call, "state") != flow.state())
        return Error{ErrorCode::Unauthorized, "This sign-in took too long, or began in another browser. Start again."};
    if (call.arguments.contains("iss") && textArgument(call, "iss") != config.issuer)
        return Error{ErrorCode::Unauthorized, "Another provider answered than the one that was asked."};
    if (!call.arguments.contains("code")) {
        return Error{ErrorCode::Unauthorized,
                     QString("The provider did not sign you in (%1).").arg(shortened(textArgument(call, "error"), 80))};
    }
    return Done{};
}

void finishSignIn(RestCall& call)
{
    const SignInConfig config = call.host->config()->signIn.value_or(SignInConfig());
    const QString attempt = attemptCookie(*call.host).valueIn(call.exchange.request());
    const http::Form wishes = http::parseForm(attempt.toLatin1());
    const auto refuse = [&call, wishes](const Error& error) {
        qCInfo(lcServer) << "A sign-in from" << call.exchange.peer().toString() << "was refused:" << error;
        failPage(call, error, {http::fieldOf(wishes, "card")});
    };
    const Result<OpenIdFlow*> flow = flowFor(call, attempt);
    if (const Result<> fits = flow ? checkCallback(call, **flow, !attempt.isEmpty(), config) : flow.error(); !fits)
        return refuse(fits.error());
    (*flow)->finish(textArgument(call, "code"), [&call, config, wishes, refuse](const Result<Json>& claims) {
        const Result<Identity> identity = claims ? identityFrom(*claims, config) : claims.error();
        if (claims && !identity && identity.error().code == ErrorCode::Forbidden)
            return endSignInsOf(call, subjectOf(*claims), [refuse, identity] { refuse(identity.error()); });
        return identity ? welcome(call, *identity, wishes, config.lifetime) : refuse(identity.error());
    });
}

void handOverToken(RestCall& call)
{
    const QString challenge = digestOf(textArgument(call, "verifier").toUtf8());
    const std::optional<SignInConfig> config = call.host->config()->signIn;
    const std::optional<Identity> identity =
        call.signIn->handOvers.spend(textArgument(call, "code") + ' ' + challenge, call.host->now());
    if (!identity || !config)
        return call.fail({ErrorCode::Unauthorized, "The code is wrong, used, too old or meant for another program."});
    issueToken(call, *identity, config->lifetime, [&call](const Login& login) { call.reply(201, encode(login)); });
}

void signInWithToken(RestCall& call)
{
    const http::Form form = http::parseForm(call.body);
    const QString token = http::fieldOf(form, "token").trimmed();
    const ActionId card{startOf(http::fieldOf(form, "card"), 64)};
    const Result<Caller> caller = call.signIn->keyring.identify(token);
    return caller ? admitBrowser(call, token, pastedTokenLifetime, card) : failPage(call, caller.error(), card);
}

void signOut(RestCall& call)
{
    call.connection->send(EndOwnToken{}, &call, [&call](const Result<Done>& ended) {
        // A token that an admin made is not the browser's to end, and is only forgotten.
        if (!ended && statusFor(ended.error().code) >= 500)
            return failPage(call, ended.error());
        admitBrowser(call, {}, {}, {});
    });
}

Error deadPairing()
{
    return {ErrorCode::NotFound, "This code has been used, or is too old. Show a new one in Belay's window."};
}

void offerPairing(RestCall& call)
{
    const QString code = textArgument(call, "code");
    const std::optional<Actor> holder = call.host->pairings().peek(code, call.host->now());
    if (!holder)
        return failPage(call, deadPairing());
    call.exchange.respond(http::htmlResponse(pairingPage(visitOf(call), code, *holder)));
}

void acceptPairing(RestCall& call)
{
    const std::optional<Actor> holder = call.host->pairings().spend(textArgument(call, "code"), call.host->now());
    if (!holder)
        return failPage(call, deadPairing());
    issueToken(call, {*holder}, phoneLifetime,
               [&call](const Login& login) { admitBrowser(call, login.token, phoneLifetime, {}); });
}

std::vector<Route> providerRoutes(const char* group)
{
    const RouteReply absent{404, "The workspace has no `sign_in`."};
    const RouteReply unusable{503, "The provider cannot be used."};
    Json handOver = schema::ofType("object");
    for (const char* name : {"code", "verifier"})
        schema::addProperty(handOver, name, schema::ofType("string"));
    return {
        asPage({.method = "GET",
                .path = "/login",
                .group = group,
                .summary = "Sign in at the provider",
                .parameters = {{"card", "The card to open afterwards."},
                               {"challenge", "For a program: the SHA-256 of its `verifier`, in hexadecimal."},
                               {"port", "For a program: where on 127.0.0.1 the browser brings `?code=`."},
                               {"moved", "Set by the server once it has sent the browser to its public address."}},
                .replies = {{303, "To the provider."}, absent, unusable},
                .run = beginSignIn}),
        asPage({.method = "GET",
                .path = "/login/callback",
                .group = group,
                .summary = "Come back from the provider",
                .description = "Register this address with the provider as the redirect URI.",
                .parameters = {{"code", "From the provider."},
                               {"state", "From the provider."},
                               {"iss", "From the provider."},
                               {"error", "From the provider."}},
                .replies = {{303, "To the inbox or the card, with the cookie."},
                            {200, "A page that gives a program its code."},
                            {401, "The provider's answer does not hold."},
                            {403, "The person is in no mapped group."},
                            absent,
                            unusable},
                .run = finishSignIn}),
        {.method = "POST",
         .path = "/login/token",
         .group = group,
         .summary = "Exchange a program's code for a token",
         .argumentSchema = handOver,
         .parameters = {{"code", "It works once, for five minutes.", true},
                        {"verifier", "The program's secret.", true}},
         .replies = {{201, "The token, which expires.", schemaOf<Login>()},
                     {400, "The request is malformed."},
                     {401, "The code or the verifier is wrong."}},
         .run = handOverToken},
    };
}

} // namespace

std::vector<Route> signInRoutes()
{
    constexpr auto group = "Sign-in";
    const RouteReply admitted{303, "To the inbox, with the cookie."};
    const RouteReply dead{404, "The code is wrong, used or too old."};
    std::vector<Route> all = providerRoutes(group);
    all.insert(all.end(),
               {asPage({.method = "POST",
                        .path = "/login",
                        .group = group,
                        .summary = "Sign a browser in with a token",
                        .parameters = {{"token", "It is kept in the cookie.", true}, {"card", "The card to open."}},
                        .replies = {admitted, {401, "The token is wrong."}},
                        .run = signInWithToken}),
                asPage({.method = "POST",
                        .path = "/logout",
                        .group = group,
                        .summary = "Sign out",
                        .description = "Removes the cookie, and ends a token that signing in or pairing made.",
                        .permission = Permission::ReadActions,
                        .parameters = {{"guard", "From the page. It must come with the cookie."}},
                        .replies = {{303, "To the inbox."}},
                        .run = signOut}),
                asPage({.method = "GET",
                        .path = "/pair/{code}",
                        .group = group,
                        .summary = "Open a pairing code",
                        .replies = {{200, "A page that asks whether to pair."}, dead},
                        .run = offerPairing}),
                asPage({.method = "POST",
                        .path = "/pair/{code}",
                        .group = group,
                        .summary = "Pair a phone",
                        .description = "Spends the code.",
                        .replies = {admitted, dead},
                        .run = acceptPairing})});
    return all;
}

} // namespace belay
