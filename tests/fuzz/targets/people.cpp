#include "app/platform/http/browser.h"
#include "app/server/sign_in/id_token.h"
#include "app/server/sign_in/identity.h"
#include "app/server/slack/slack_message.h"
#include "models/base/names.h"
#include "models/base/text.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

#include <cjose/cjose.h>

#include <memory>

namespace belay::test {
namespace {

/// An identity provider's key, so that inputs get past the signature.
class SigningKey
{
public:
    [[nodiscard]] Json published() const
    {
        const std::unique_ptr<char, decltype(&free)> text(cjose_jwk_to_json(m_key.get(), false, nullptr), free);
        return {{"keys", Json::array({json(text.get())})}};
    }

    [[nodiscard]] QString sign(const QByteArray& claims) const
    {
        const std::unique_ptr<cjose_header_t, decltype(&cjose_header_release)> header(cjose_header_new(nullptr),
                                                                                      cjose_header_release);
        cjose_header_set(header.get(), CJOSE_HDR_ALG, CJOSE_HDR_ALG_ES256, nullptr);
        const std::unique_ptr<cjose_jws_t, decltype(&cjose_jws_release)> signature(
            cjose_jws_sign(m_key.get(), header.get(), reinterpret_cast<const uint8_t*>(claims.constData()),
                           static_cast<std::size_t>(claims.size()), nullptr),
            cjose_jws_release);
        const char* token = nullptr;
        return signature && cjose_jws_export(signature.get(), &token, nullptr) ? QString(token) : QString();
    }

private:
    std::unique_ptr<cjose_jwk_t, decltype(&cjose_jwk_release)> m_key{
        cjose_jwk_create_EC_random(CJOSE_JWK_EC_P_256, nullptr), cjose_jwk_release};
};

/// The input is the claims of an ID token.
bool fuzzSignIn(const QByteArray& bytes)
{
    static const SigningKey key;
    static const Json keys = key.published();
    const ExpectedToken expected{"https://id.example", "belay", "n", Timestamp(std::chrono::seconds(1'000))};
    const QString token = key.sign(bytes);
    const QString asHeader =
        QString::fromLatin1(bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals));
    if (!token.startsWith(asHeader + '.'))
        require(!verifyIdToken(asHeader + '.' + token.section('.', 1), keys, expected), "An altered token is taken.");

    const Result<Json> claims = verifyIdToken(token, keys, expected);
    if (!claims)
        return false;
    require(member(*claims, "nonce") == "n" && member(*claims, "exp") > 900, "An old or foreign token is taken.");
    const Result<Identity> identity = identityFrom(
        *claims, {.roles = {{"leads", Role::Operator}, {"staff", Role::Viewer}}, .groupsClaim = "realm.groups"});
    if (!identity)
        return false;
    const Actor& actor = identity->actor;
    require(checkTokenName(actor.name).ok(), "A person gets a name that no token may have.");
    require(actor.role == (actor.groups.contains("leads") ? Role::Operator : Role::Viewer), "A role fits no group.");
    return true;
}

bool fuzzForm(const QByteArray& bytes)
{
    const http::Form form = http::parseForm(bytes);
    require(form.size() <= 32, "A form is past the limit.");
    require(isPrintableAscii(QString::fromLatin1(http::encodeForm(form))), "A form would break an address.");
    const http::Cookie cookie{"belay"};
    http::Response response;
    cookie.set(response, cookie.valueIn({.headers = {{"cookie", "belay=" + bytes}}}), std::chrono::hours(1));
    require(isPrintableAscii(QString::fromLatin1(response.headers.back().second)), "A cookie would break a header.");
    return !form.empty();
}

/// Slack refuses a text that is empty or too long, and reads mentions and links in any that is not plain.
void requirePlainTexts(const Json& part)
{
    if (const Json& text = member(part, "text"); text.is_string()) {
        require(member(part, "type") == "plain_text", "Slack would read markup in a text.");
        require(!stringIn(text).isEmpty() && stringIn(text).size() <= 3'000, "Slack would refuse a text.");
    }
    if (part.is_structured())
        std::for_each(part.begin(), part.end(), requirePlainTexts);
}

/// The input is what Slack sends for a click, and also each text of a card that goes there.
bool fuzzSlack(const QByteArray& bytes)
{
    const QString text = QString::fromUtf8(bytes);
    Action card;
    card.id = {"act_1"};
    card.digest = "d1";
    card.action = "restock";
    card.title = card.summary = card.proposedBy = card.requestedBy = text;
    const RowChange row{
        .table = text, .key = {{"id", text}}, .before = {{"a", 1}}, .after = {{"a", text}}, .columns = {"a"}};
    const Json posted = slackCard(card, {row}, {}, true);
    for (const Json& message : {posted, slackNotice(text)}) {
        require(!stringIn(message["text"]).contains('<'), "A notification could mention somebody.");
        requirePlainTexts(message["blocks"]);
    }
    const std::optional<SlackClick> own = slackClickIn({{"actions", posted["blocks"].back()["elements"]}});
    require(own && own->card == card.id && own->digest == card.digest, "A button names another card.");

    const Result<Json> payload = parseJson(bytes);
    const std::optional<SlackClick> click = payload ? slackClickIn(*payload) : std::nullopt;
    require(!click || !click->digest.isEmpty(), "A click would decide a card whatever it shows.");
    return click.has_value();
}

} // namespace

FuzzTargets peopleTargets()
{
    return {{"sign_in", fuzzSignIn}, {"form", fuzzForm}, {"slack", fuzzSlack}};
}

} // namespace belay::test
