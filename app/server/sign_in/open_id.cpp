#include "app/server/sign_in/open_id.h"

#include "app/platform/http/browser.h"
#include "app/platform/remote/engine_address.h"
#include "app/server/sign_in/id_token.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace belay {
namespace {

QString pkceChallengeOf(const QString& verifier)
{
    return QString::fromLatin1(QCryptographicHash::hash(verifier.toLatin1(), QCryptographicHash::Sha256)
                                   .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals));
}

} // namespace

OpenIdFlow::OpenIdFlow(Terms terms, JsonClient& client, QObject* parent)
    : QObject(parent), m_terms(std::move(terms)), m_client(client)
{ }

void OpenIdFlow::begin(const Callback<QUrl>& done)
{
    m_fail = done;
    discover([this, done] {
        QStringList scopes = m_terms.config.scopes;
        if (scopes.isEmpty()) {
            scopes = {"profile", "email"};
            // Some providers refuse a scope that they do not know.
            if (providerLists("scopes_supported", "groups"))
                scopes << "groups";
        }
        scopes.prepend("openid");
        scopes.removeDuplicates();

        QUrl page = endpoint("authorization_endpoint");
        const QByteArray request = http::encodeForm({{"response_type", "code"},
                                                     {"client_id", m_terms.config.clientId},
                                                     {"redirect_uri", m_terms.callback.toString(QUrl::FullyEncoded)},
                                                     {"scope", scopes.join(' ')},
                                                     {"state", state()},
                                                     {"nonce", derived("nonce")},
                                                     {"code_challenge", pkceChallengeOf(derived("verifier"))},
                                                     {"code_challenge_method", "S256"}});
        page.setQuery((page.hasQuery() ? page.query(QUrl::FullyEncoded) + '&' : QString()) + request);
        done(page);
    });
}

void OpenIdFlow::finish(const QString& code, const Callback<Json>& done)
{
    m_fail = done;
    const auto verify = [this, done](const Json& tokens) {
        ask({.url = endpoint("jwks_uri")}, "its keys", [this, tokens, done](const Json& keys) {
            const Result<Json> claims =
                verifyIdToken(stringIn(member(tokens, "id_token")), keys,
                              {m_terms.config.issuer, m_terms.config.clientId, derived("nonce"), m_terms.now});
            if (!claims)
                return done(claims);
            addUserInfo(*claims, stringIn(member(tokens, "access_token")), done);
        });
    };
    discover([this, code, verify] { ask(tokenRequest(code), "an ID token", verify); });
}

QString OpenIdFlow::derived(const char* purpose) const
{
    return digestOf(QByteArray(purpose) + ' ' + m_terms.secret.toUtf8());
}

QUrl OpenIdFlow::endpoint(const char* name) const
{
    return {stringIn(member(m_provider, name)), QUrl::StrictMode};
}

bool OpenIdFlow::providerLists(const char* list, const char* value) const
{
    const Json& values = member(m_provider, list);
    return std::find(values.begin(), values.end(), value) != values.end();
}

JsonRequest OpenIdFlow::tokenRequest(const QString& code) const
{
    const SignInConfig& config = m_terms.config;
    JsonRequest request{.url = endpoint("token_endpoint"), .contentType = http::formType};
    http::Form form{{"grant_type", "authorization_code"},
                    {"code", code},
                    {"redirect_uri", m_terms.callback.toString(QUrl::FullyEncoded)},
                    {"code_verifier", derived("verifier")}};
    constexpr auto methods = "token_endpoint_auth_methods_supported";
    if (config.clientSecret.isEmpty()
        || (providerLists(methods, "client_secret_post") && !providerLists(methods, "client_secret_basic"))) {
        form.insert({{"client_id", config.clientId}, {"client_secret", config.clientSecret}});
    } else {
        const QByteArray pair =
            QUrl::toPercentEncoding(config.clientId) + ':' + QUrl::toPercentEncoding(config.clientSecret);
        request.authorization = "Basic " + pair.toBase64();
    }
    request.body = http::encodeForm(form);
    return request;
}

void OpenIdFlow::ask(const JsonRequest& request, const char* what, const Step& next)
{
    m_client.send(request, this, [this, what, next](const Result<JsonReply>& reply) {
        if (reply && reply->status == 200 && reply->body.is_object())
            return next(reply->body);
        const QString cause = !reply
            ? reply.error().message
            : QString("It answered %1 %2")
                    .arg(QString::number(reply->status), shortened(stringIn(member(reply->body, "error")), 80))
                    .trimmed()
                + '.';
        m_fail({ErrorCode::Unavailable, QString("The sign-in provider did not give %1. %2").arg(what, cause)});
    });
}

void OpenIdFlow::discover(const std::function<void()>& next)
{
    const QString& issuer = m_terms.config.issuer;
    const QUrl address((issuer.endsWith('/') ? issuer : issuer + '/') + ".well-known/openid-configuration");
    ask({.url = address}, "its description", [this, next](const Json& provider) {
        m_provider = provider;
        if (const QString named = stringIn(member(provider, "issuer")); named != m_terms.config.issuer) {
            return m_fail({ErrorCode::Configuration,
                           QString(R"(The sign-in provider calls itself "%1". "issuer" must be exactly that.)")
                               .arg(shortened(named, 200))});
        }
        for (const char* name : {"authorization_endpoint", "token_endpoint", "jwks_uri"}) {
            if (!isSafeForSecrets(endpoint(name))) {
                return m_fail({ErrorCode::Configuration,
                               QString("The sign-in provider's %1 is not an https:// address.").arg(name)});
            }
        }
        next();
    });
}

void OpenIdFlow::addUserInfo(const Json& claims, const QString& accessToken, const Callback<Json>& done)
{
    static const QRegularExpression fitsAHeader(R"(\A[!-~]+\z)");
    const QUrl address = endpoint("userinfo_endpoint");
    if (!isSafeForSecrets(address) || !fitsAHeader.match(accessToken).hasMatch())
        return done(claims);
    ask({address, "Bearer " + accessToken.toLatin1()}, "your groups", [claims, done](const Json& info) {
        if (member(info, "sub") != member(claims, "sub"))
            return done(
                Error{ErrorCode::Unauthorized, "The provider described somebody else than its ID token names."});
        Json all = info;
        all.update(claims);
        // The two may disagree, and then the token's address is not the one that was verified.
        if (claims.contains("email") && !claims.contains("email_verified") && member(info, "email") != claims["email"])
            all.erase("email_verified");
        done(std::move(all));
    });
}

} // namespace belay
