#include "app/sources/relational/secret_names.h"

#include <QRegularExpression>

namespace belay::relational {
namespace {

/// "passwordHash", "PASSWORD_HASH" and "Password Hash" all give " password hash ".
QString wordsOf(QString name)
{
    static const QRegularExpression boundary(
        "(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{3})\\d$|[^A-Za-z0-9]+");
    return ' ' + name.replace(boundary, " ").simplified().toLower() + ' ';
}

bool namesSecret(const QString& words)
{
    static const QRegularExpression secret(
        " (\\w*pass ?(word|wd|phrase|code)\\w*|pwd|pw|pswd|(pass|pwd?|token|key)hash|(?<!boarding |season |day "
        ")pass(?= $| hash)|salt(?= $)|\\w*secrets?|credentials?|"
        "\\w*token|(access|refresh|auth|api|oauth) tokens|bearer|jwt|(?<!prior )authorization(?= $| header| code)|"
        "(api|access|private|priv|secret|signing|encryption|session|auth|license|activation|ssh|stream|master|hmac|"
        "recovery|webhook|stripe|openai|anthropic|aws) ?keys?|"
        "[th]?otp|(mfa|2fa|two factor) (seed|key|codes?)|(recovery|backup|reset|verification|security|auth) ?codes?|"
        "security answer|(?<!map )pin(?= $| hash| digest)|connection string|dsn|seed phrase|mnemonic|"
        "((credit)?card|cc) ?(number|num|no)|credit ?card(?= $)|ccn|pan(?= $| number)|cv[vc]2?|"
        "ssn|social (security|insurance)|national ?(id|identity|insurance)\\w*|passport(?= $| no| num| id)|"
        "(tax|taxpayer|government) ?id\\w*|driv(ers?( s)?|ing) licen[cs]e|i?tin(?= $)|nino|aadhaa?r|cpf) ");
    return words.contains(secret);
}

/// As in is_secret, password_changed_at or token_type: it is about a secret, and not one itself.
bool isOnlyAboutIt(const QString& words)
{
    static const QRegularExpression about(
        "^ (is|has|num|n|max|min|total|count|use|uses|require|requires|needs|must|allow|force|failed) |"
        " (at|on|date|time|timestamp|expires?|expiry|expiration|in|ttl|count|used|usage|limit|budget|cost|price|type|"
        "kind|name|label|status|state|enabled|required|verified|changed|updated|sent|length|policy|algorithm|algo|"
        "method|version|attempts|url|uri|endpoint|prefix|last( ?4| "
        "four)?|country|symbol|address|balance|amount|decimals|scopes?|owner|set|strength|description|by|issuer|login) "
        "$|"
        "(token|secret|key|credential|password|card)s? ids? $| per token $");
    return words.contains(about);
}

} // namespace

bool holdsNoSecret(const QString& type)
{
    static const QRegularExpression plain(R"(\A(bool|date|time|interval))", QRegularExpression::CaseInsensitiveOption);
    return type.contains(plain);
}

bool looksSecret(const QString& table, const QString& column, const QString& type)
{
    static const QRegularExpression measure("real|float|double", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression secretLink(R"(^ (database|db|(password )?reset) ur[li] $)");
    if (holdsNoSecret(type) || type.contains(measure))
        return false;
    const QString words = wordsOf(column);
    if (words.contains(secretLink))
        return true;
    if (namesSecret(words))
        return !isOnlyAboutIt(words);
    // In api_keys or secrets, the table's name says what "key" or "value" is.
    static const QRegularExpression bare(
        R"(^ ((hashed|encrypted) )?(key|value|hash|digest|code|number)( (hash|digest))? $)");
    static const QRegularExpression plural("s $");
    const QString singular = wordsOf(table).replace(plural, " ");
    return words.contains(bare) && !isOnlyAboutIt(singular)
        && (namesSecret(singular) || (words == " number " && singular.endsWith(" card ")));
}

} // namespace belay::relational
