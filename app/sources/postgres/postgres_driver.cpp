#include "app/sources/postgres/postgres_driver.h"

#include "app/sources/postgres/postgres_source.h"
#include "app/sources/postgres/url.h"

#include <QRegularExpression>
#include <QUrl>

namespace belay::postgres {
namespace {

class PostgresDriver final : public Driver
{
public:
    PostgresDriver()
        : Driver({.title = "a PostgreSQL source",
                  .dialect = "PostgreSQL, where a name with a capital letter needs double quotes",
                  .keys = {"ignore", "labels", "read_url", "settings", "preview_may_call", "isolated"}})
    { }

    [[nodiscard]] bool recognises(const QString& url) const override { return isUrl(url); }

    [[nodiscard]] Result<QString> resolve(const QString& url, const QString& /*folder*/,
                                          const QProcessEnvironment& /*environment*/) const override
    {
        if (const Result<> usable = checkUrl(url); !usable)
            return usable.error();
        return url;
    }

    [[nodiscard]] QString publicUrl(const QString& url) const override { return withoutPassword(url); }

    [[nodiscard]] std::map<QString, QString> passwordsIn(const QString& url) const override
    {
        static const QRegularExpression afterUser(R"(\A\w+://[^@/:]*:([^@/]*)@)");
        std::map<QString, QString> passwords{{"password", afterUser.match(url.section('?', 0, 0)).captured(1)}};
        for (const QString& option : url.section('?', 1).split('&')) {
            if (const QString name = QUrl::fromPercentEncoding(option.section('=', 0, 0).toUtf8());
                name.endsWith("password"))
                passwords[name] = option.section('=', 1);
        }
        std::erase_if(passwords, [](const auto& entry) { return entry.second.isEmpty(); });
        for (auto& [option, password] : passwords)
            password = QByteArray::fromPercentEncoding(password.toUtf8()).toPercentEncoding();
        return passwords;
    }

    [[nodiscard]] QString withPassword(const QString& url, const QString& option,
                                       const QString& password) const override
    {
        return url + (url.contains('?') ? '&' : '?') + option + '=' + password;
    }

    [[nodiscard]] QString adviceOnPasswords() const override { return "Put it in ~/.pgpass, or set PGPASSWORD."; }
    [[nodiscard]] QString defaultName(const QString& url) const override { return databaseIn(url); }

    [[nodiscard]] Result<std::shared_ptr<Source>> open(const SourceConfig& config, const Limits& limits) const override
    {
        return makeSource(config, limits);
    }
};

} // namespace

const Driver& driver()
{
    static const PostgresDriver instance;
    return instance;
}

} // namespace belay::postgres
