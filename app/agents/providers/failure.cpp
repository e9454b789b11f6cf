#include "app/agents/providers/failure.h"

#include "app/agents/providers/dialect.h"
#include "models/base/back_off.h"

#include <QDateTime>
#include <QRegularExpression>

#include <cmath>

namespace belay {
namespace {

bool mentions(const QString& text, const char* pattern)
{
    return text.contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

QString messageIn(const Json& error)
{
    if (error.is_string())
        return stringIn(error);
    // OpenRouter passes on the reason of the service behind it.
    const QString upstream = stringIn(member(member(error, "metadata"), "raw"));
    return (stringIn(member(error, "message")) + ' ' + upstream).trimmed();
}

QString codesIn(const Json& error)
{
    return QStringList{stringIn(member(error, "type")), stringIn(member(error, "code")),
                       stringIn(member(member(error, "details"), "error_code"))}
        .join(' ');
}

/// llama.cpp answers 500 when its chat template refuses a request, which no wait will mend.
std::optional<Failure::Kind> faultOfForm(int status, const QString& words)
{
    using enum Failure::Kind;
    const bool isTemplates = mentions(words, "jinja|while executing|generate parser|schema conversion|parse grammar");
    if (status != 400 && status != 422 && !(status == 500 && isTemplates))
        return std::nullopt;
    if (mentions(words, "different conversation|(invalid|corrupted).{0,12}signature|encrypted.content"))
        return ReasoningRefused;
    if (mentions(words, "missing a .?thought.signature"))
        return SignatureMissing;
    if (mentions(words, "call id.{0,120}length (of )?9"))
        return CallIdsRefused;
    const char* aboutSchemas = R"(input_schema|invalid schema|function_parameters|function_declarations|tools[.\[]\d)";
    const bool isOtherCause = mentions(words, "--jinja|must alternate");
    return !isOtherCause && (isTemplates || mentions(words, aboutSchemas)) ? ToolsRefused : Refused;
}

Failure::Kind kindOf(int status, const QString& words)
{
    using enum Failure::Kind;
    if (status >= 300 && status < 400)
        return Redirected;
    if (status == 402 || mentions(words, "insufficient_quota|spend_limit|billing_error|credit balance is too low"))
        return OutOfCredit;
    if (status == 401 || (status == 400 && mentions(words, "api key not valid|pass a valid api key")))
        return WrongKey;
    if (status == 403)
        return Forbidden;
    if (status == 407)
        return ProxyRefused;
    if (status == 404 || status == 405 || mentions(words, "model_not_found|not a valid model"))
        return NotFound;
    const char* tooLong = "prompt is too long|context[ _](length|window|size|limit)|maximum model length|"
                          "input token count|input is too long";
    if (status == 413 || mentions(words, status == 429 ? "request too large|tokens must be reduced" : tooLong))
        return ContextTooLong;
    if (const std::optional<Failure::Kind> fault = faultOfForm(status, words))
        return *fault;
    return status == 408 || status == 409 || status == 429 || status >= 500 ? Busy : Refused;
}

/// The status that an error in a stream would have had, had it come first.
int impliedStatus(const Json& error)
{
    if (const qint64 code = countIn(member(error, "code")); code >= 400 && code < 600)
        return static_cast<int>(code);
    const std::array<std::pair<const char*, int>, 5> statuses{{{"rate_limit", 429},
                                                               {"authentication|invalid_api_key", 401},
                                                               {"permission", 403},
                                                               {"not_found", 404},
                                                               {"invalid|policy", 400}}};
    for (const auto& [pattern, status] : statuses) {
        if (mentions(codesIn(error), pattern))
            return status;
    }
    return 500;
}

std::optional<Milliseconds> durationIn(const QByteArray& number, double unit)
{
    bool isNumber = false;
    const double value = number.toDouble(&isNumber) * unit;
    if (!isNumber || std::isnan(value) || value < 0)
        return std::nullopt;
    return Milliseconds(std::llround(std::min(value, 1e12)));
}

std::optional<Timestamp> httpDate(QByteArray text)
{
    const QDateTime date = QDateTime::fromString(QString::fromLatin1(text.replace("GMT", "+0000")), Qt::RFC2822Date);
    return date.isValid() ? std::optional(Timestamp(Milliseconds(date.toMSecsSinceEpoch()))) : std::nullopt;
}

QByteArray headerIn(const HttpHeaders& headers, const char* name)
{
    const auto found = headers.find(name);
    return found == headers.end() ? QByteArray() : found->second;
}

std::optional<Milliseconds> requestedWait(const HttpHeaders& headers, Timestamp now)
{
    if (const auto wait = durationIn(headerIn(headers, "retry-after-ms"), 1))
        return wait;
    if (const auto wait = durationIn(headerIn(headers, "retry-after"), 1000))
        return wait;
    // By the server's own clock if it tells the time, since ours may be wrong.
    if (const auto date = httpDate(headerIn(headers, "retry-after")))
        return std::max(*date - httpDate(headerIn(headers, "date")).value_or(now), Milliseconds(0));
    return std::nullopt;
}

/// As in "Please try again in 1m6.24s", "retry after 7 seconds", or Google's "retryDelay": "41s".
std::optional<Milliseconds> waitNamedIn(const QString& words)
{
    static const QString part = R"((\d+(?:\.\d+)?) ?(ms|milliseconds?|h|hours?|m|minutes?|s|seconds?)(?![a-z]) ?)";
    static const QRegularExpression onePart(part);
    static const QRegularExpression wait(R"((?:(?:try again|retry) (?:in|after) |retrydelay"\s*:\s*")((?:)" + part
                                         + ")+)");
    const QString named = wait.match(words.toLower()).captured(1);
    std::optional<Milliseconds> total;
    for (const QRegularExpressionMatch& match : onePart.globalMatch(named)) {
        const QString unit = match.captured(2);
        const double scale = unit == "ms" || unit.startsWith("milli") ? 1
            : unit[0] == 's'                                          ? 1e3
            : unit[0] == 'm'                                          ? 6e4
                                                                      : 3.6e6;
        total =
            total.value_or(Milliseconds()) + durationIn(match.captured(1).toLatin1(), scale).value_or(Milliseconds());
    }
    return total;
}

} // namespace

bool Failure::mayPass() const
{
    if (kind == Kind::OutOfCredit || kind == Kind::ContextTooLong)
        return false;
    return retryHint.value_or(kind == Kind::Unreachable || kind == Kind::Silent || kind == Kind::BrokenOff
                              || kind == Kind::Busy);
}

Json errorIn(const Json& document)
{
    const Json& object = document.is_array() && !document.empty() ? document.front() : document;
    const Json& error = member(object, "error");
    if ((error.is_object() && !error.empty()) || !stringIn(error).isEmpty())
        return error;
    return member(object, "object") == "error" ? object : Json();
}

Failure httpFailure(int status, const HttpHeaders& headers, const QByteArray& body, Timestamp now)
{
    const Result<Json> document = parseJson(body);
    const Json error = document ? errorIn(*document) : Json();
    Failure failure{.detail = messageIn(error), .status = status, .retryAfter = requestedWait(headers, now)};
    if (failure.detail.isEmpty() && !body.trimmed().startsWith('<'))
        failure.detail = document ? toText(*document) : QString::fromUtf8(body);
    failure.kind = kindOf(status, codesIn(error) + ' ' + failure.detail);
    if (!failure.retryAfter)
        failure.retryAfter = waitNamedIn(failure.detail + ' ' + QString::fromUtf8(body));
    if (const QByteArray hint = headerIn(headers, "x-should-retry"); hint == "true" || hint == "false")
        failure.retryHint = hint == "true";
    return failure;
}

Failure reportedFailure(const Json& error)
{
    const QString message = messageIn(error);
    return {.kind = kindOf(impliedStatus(error), codesIn(error) + ' ' + message),
            .detail = message.isEmpty() ? toText(error) : message,
            .retryAfter = waitNamedIn(message + ' ' + toText(error))};
}

Milliseconds retryDelay(const Failure& failure, int retry, double chance)
{
    const Milliseconds wait = backOffAfter(retry - 1, Milliseconds(500), std::chrono::seconds(8));
    return failure.retryAfter.value_or(std::chrono::round<Milliseconds>(wait * (1 - chance / 4)));
}

} // namespace belay
