#include "app/sources/postgres/url.h"

#include <QRegularExpression>
#include <QUrl>
#include <libpq-fe.h>

#include <map>
#include <memory>

namespace belay::postgres {
namespace {

auto optionsIn(const QString& url)
{
    return std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>(
        PQconninfoParse(url.toUtf8().constData(), nullptr), PQconninfoFree);
}

} // namespace

bool isUrl(const QString& text)
{
    return text.startsWith("postgresql://") || text.startsWith("postgres://");
}

Result<> checkUrl(const QString& url)
{
    // After a stray @ or /, libpq takes part of the password for the host or the port, and its errors quote those.
    static const QRegularExpression unambiguous(R"(\A\w+://([^@/?]*@)?[^@\x00]*\z)");
    if (isUrl(url) && unambiguous.match(url).hasMatch() && optionsIn(url))
        return Done{};
    return Error{ErrorCode::Configuration,
                 "Expected postgresql://USER@HOST:PORT/DATABASE, with only options that libpq knows. In a name or a "
                 "password, write @ as %40, / as %2F, ? as %3F and % as %25."};
}

QString withoutPassword(const QString& url)
{
    static const QRegularExpression afterUser(R"(\A(\w+://[^@/:]*):[^@/]*@)");
    QStringList options = url.section('?', 1).split('&', Qt::SkipEmptyParts);
    options.removeIf([](const QString& option) {
        return QUrl::fromPercentEncoding(option.section('=', 0, 0).toUtf8()).endsWith("password");
    });
    const QString address = url.section('?', 0, 0).replace(afterUser, R"(\1@)");
    return options.isEmpty() ? address : address + '?' + options.join('&');
}

QString isolatedUrl(const QString& url)
{
    // An empty path would mean the usual one. libpq cannot be told to refuse Kerberos before version 16, but it gets no
    // ticket for a service that nobody has.
    constexpr auto noFile = "/dev/null/none";
    static const std::map<QString, QString> neutral{{"hostaddr", ""},
                                                    {"port", "5432"},
                                                    {"user", ""},
                                                    {"dbname", ""},
                                                    {"password", ""},
                                                    {"passfile", noFile},
                                                    {"options", ""},
                                                    {"application_name", "Belay"},
                                                    {"sslcert", noFile},
                                                    {"sslkey", noFile},
                                                    {"sslcertmode", "disable"},
                                                    {"gssencmode", "disable"},
                                                    {"krbsrvname", "belay-none"},
                                                    {"gssdelegation", "0"}};
    QString isolated = url;
    const auto options = optionsIn(url);
    for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
        if (const auto value = neutral.find(option->keyword); !option->val && value != neutral.end())
            isolated += (isolated.contains('?') ? '&' : '?') + value->first + '=' + value->second;
    }
    return isolated;
}

QString databaseIn(const QString& url)
{
    const auto options = optionsIn(url);
    for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
        if (qstrcmp(option->keyword, "dbname") == 0)
            return QString::fromUtf8(option->val);
    }
    return {};
}

} // namespace belay::postgres
