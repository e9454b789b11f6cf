#include "app/server/sign_in/id_token.h"

#include <QRegularExpression>
#include <cjose/cjose.h>

#include <algorithm>
#include <memory>

namespace belay {
namespace {

constexpr auto clockLeeway = std::chrono::seconds(60);
constexpr std::size_t shortestRsaKey = 2048;

Error badIdToken(const QString& fault)
{
    return {ErrorCode::Unauthorized, QString("The provider's ID token %1, so you are not signed in.").arg(fault)};
}

Json jsonPartOf(const QString& token, qsizetype index)
{
    const Result<Json> part =
        parseJson(QByteArray::fromBase64(token.section('.', index, index).toLatin1(), QByteArray::Base64UrlEncoding));
    return part ? *part : Json();
}

bool keySuits(const Json& key, const Json& header)
{
    const auto allowsValue = [&key](const char* name, const Json& value) {
        return value.is_null() || member(key, name).is_null() || member(key, name) == value;
    };
    const bool isElliptic = stringIn(member(header, "alg")).startsWith("ES");
    return member(key, "kty") == (isElliptic ? "EC" : "RSA") && allowsValue("use", "sig")
        && allowsValue("alg", member(header, "alg")) && allowsValue("kid", member(header, "kid"));
}

bool isSignedWith(const QByteArray& token, const Json& key)
{
    const QByteArray keyText = toBytes(key);
    const std::unique_ptr<cjose_jwk_t, decltype(&cjose_jwk_release)> jwk(
        cjose_jwk_import(keyText.constData(), static_cast<std::size_t>(keyText.size()), nullptr), cjose_jwk_release);
    const std::unique_ptr<cjose_jws_t, decltype(&cjose_jws_release)> jws(
        cjose_jws_import(token.constData(), static_cast<std::size_t>(token.size()), nullptr), cjose_jws_release);
    return jwk && jws && (member(key, "kty") == "EC" || cjose_jwk_get_keysize(jwk.get(), nullptr) >= shortestRsaKey)
        && cjose_jws_verify(jws.get(), jwk.get(), nullptr);
}

bool isMeantFor(const Json& claims, const Json& clientId)
{
    const Json& audience = member(claims, "aud");
    const Json& party = member(claims, "azp");
    if (audience.is_object() || std::find(audience.begin(), audience.end(), clientId) == audience.end())
        return false;
    return party.is_null() ? audience.size() == 1 : party == clientId;
}

Result<> checkIdClaims(const Json& claims, const ExpectedToken& expected)
{
    const auto secondsAt = [](Timestamp time) {
        return std::chrono::duration<double>(time.time_since_epoch()).count();
    };
    const Json& expiry = member(claims, "exp");
    const Json& start = member(claims, "nbf");
    if (stringIn(member(claims, "iss")) != expected.issuer)
        return badIdToken("is from another issuer");
    if (!isMeantFor(claims, expected.clientId))
        return badIdToken("is meant for another audience");
    if (!expiry.is_number() || expiry.get<double>() <= secondsAt(expected.now - clockLeeway))
        return badIdToken("has expired by this server's clock");
    if (start.is_number() && start.get<double>() > secondsAt(expected.now + clockLeeway))
        return badIdToken("is not yet valid by this server's clock");
    if (stringIn(member(claims, "nonce")) != expected.nonce)
        return badIdToken("belongs to another sign-in");
    if (stringIn(member(claims, "sub")).isEmpty())
        return badIdToken("names nobody");
    return Done{};
}

} // namespace

Result<Json> verifyIdToken(const QString& token, const Json& keys, const ExpectedToken& expected)
{
    static const QRegularExpression compactForm(R"(\A[\w-]+\.[\w-]+\.[\w-]*\z)");
    static const QRegularExpression acceptedAlgorithm(R"(\A[REP]S(256|384|512)\z)");
    if (!compactForm.match(token).hasMatch())
        return badIdToken("is missing or malformed");
    const Json header = jsonPartOf(token, 0);
    if (!acceptedAlgorithm.match(stringIn(member(header, "alg"))).hasMatch() || header.contains("crit"))
        return badIdToken("is not signed with an RSA or elliptic-curve key");

    const Json& published = member(keys, "keys");
    const auto signedIt = [&](const Json& key) { return keySuits(key, header) && isSignedWith(token.toLatin1(), key); };
    if (std::none_of(published.begin(), published.end(), signedIt))
        return badIdToken("is not signed with a key that the provider publishes");

    Json claims = jsonPartOf(token, 1);
    if (const Result<> checked = checkIdClaims(claims, expected); !checked)
        return checked.error();
    return claims;
}

} // namespace belay
