#include "app/agents/providers/explanation.h"

#include "models/base/text.h"

#include <cmath>

namespace belay {
namespace {

constexpr qsizetype longestDetail = 400;

QString keyAdvice(const ProviderConfig& provider)
{
    if (provider.apiKeyEnv.isEmpty())
        return "Put a key in an environment variable, and name that in the provider's api_key_env in belay.json.";
    return QString(
               "Put a valid key in the environment variable %1 and start Belay again, or paste it into the desktop.")
        .arg(provider.apiKeyEnv);
}

/// The cause continues "The provider NAME".
Explanation outline(Failure::Kind kind, const ProviderConfig& provider, const QString& address, const QString& model)
{
    using enum Failure::Kind;
    const QString checkAddress = "Check the provider's base URL and api.";
    switch (kind) {
    case Unreachable:
        return {ErrorCode::Unavailable, "cannot be reached at " + address,
                "Check that the server is running, and that the provider's base URL is right."};
    case Insecure:
        return {ErrorCode::Unavailable, "has no trusted connection at " + address,
                "Check its certificate, name a private authority in SSL_CERT_FILE, or use http:// if the server does "
                "not speak TLS."};
    case Silent:
        return {ErrorCode::Unavailable, "sent nothing for " + spokenDuration(provider.silenceLimit),
                "Try again, or raise the provider's silence_seconds if the model is just slow."};
    case BrokenOff:
        return {ErrorCode::Unavailable, "broke off its reply", "Try again later."};
    case Busy:
        return {ErrorCode::Unavailable, "is overloaded or failing", "Try again later."};
    case WrongKey:
        return {ErrorCode::Model, provider.apiKeyEnv.isEmpty() ? "wants a key" : "refused the key",
                keyAdvice(provider)};
    case Forbidden:
        return {ErrorCode::Model, "denied access", QString("Check that your key may use \"%1\".").arg(model)};
    case ProxyRefused:
        return {ErrorCode::Model, "is behind a proxy that wants another password",
                "Give it in http_proxy or https_proxy, as in http://USER:PASSWORD@HOST:PORT."};
    case OutOfCredit:
        return {ErrorCode::Model, "says that the credit or the spending limit is used up",
                "Add credit or raise the limit in your account there."};
    case NotFound:
        return {ErrorCode::Model, QString("has no model \"%1\" at %2").arg(model, address),
                "Check the model's name, that the server has it, and the provider's base URL."};
    case Redirected:
        return {ErrorCode::Model, "answered with a redirect from " + address,
                "Belay follows none, so that your key goes nowhere else: make the new address the base URL."};
    case ContextTooLong:
        return {ErrorCode::Model, "says that the request is too long for the model's context",
                "Send a shorter message in a new session, or use a model with a larger context."};
    case Nonsense:
        return {ErrorCode::Model, "sent something other than a model's reply from " + address, checkAddress};
    case TooLarge:
        return {ErrorCode::LimitExceeded, "sent a reply larger than the limit of 16 MiB",
                "Ask for less, or set the provider's max_output_tokens."};
    case ReasoningRefused:
    case SignatureMissing:
    case CallIdsRefused:
    case ToolsRefused:
    case Refused:
        break;
    }
    return {ErrorCode::Model, "refused the request",
            "Check that the model supports tools, and the provider's settings in belay.json."};
}

} // namespace

Explanation explain(const Failure& failure, const ProviderConfig& provider, const Endpoint& endpoint,
                    const QString& model)
{
    // Redacted first, because shortening could leave half a key that no longer matches.
    QStringList details{revealInvisible(shortened(endpoint.redacted(failure.detail).simplified(), longestDetail))};
    if (failure.status != 0)
        details.prepend("HTTP " + QString::number(failure.status));
    details.removeAll(QString());

    Explanation explanation = outline(failure.kind, provider, endpoint.address, model);
    if (failure.kind == Failure::Kind::ContextTooLong && failure.status == 429) {
        explanation.cause = "says that the request is larger than your rate limit allows";
        explanation.advice = "Raise that limit, or set the provider's context_tokens and max_output_tokens below it.";
    }
    explanation.cause =
        QString("The provider \"%1\" %2%3.")
            .arg(provider.name, explanation.cause, details.isEmpty() ? "" : " (" + details.join(": ") + ')');
    return explanation;
}

QString spokenDuration(Milliseconds duration)
{
    const double seconds = std::chrono::duration<double>(duration).count();
    if (seconds >= 7200)
        return QString::number(seconds / 3600, 'f', 0) + " h";
    if (seconds >= 120)
        return QString::number(seconds / 60, 'f', 0) + " min";
    return QString::number(std::round(seconds * 10) / 10) + " s";
}

} // namespace belay
