#include "app/sources/driver.h"

#include "app/sources/postgres/postgres_driver.h"
#include "app/sources/service/service_driver.h"
#include "app/sources/sqlite/sqlite_driver.h"

#include <array>

namespace belay {
namespace {

constexpr auto knownUrls = R"("sqlite:PATH", "postgresql://USER@HOST/DATABASE" or "https://HOST/PATH")";

class NoDriver final : public Driver
{
public:
    NoDriver() : Driver(Traits{}) { }

    [[nodiscard]] bool recognises(const QString& /*url*/) const override { return false; }
    [[nodiscard]] QString defaultName(const QString& /*url*/) const override { return {}; }

    [[nodiscard]] Result<QString> resolve(const QString& url, const QString& /*folder*/,
                                          const QProcessEnvironment& /*environment*/) const override
    {
        return Error{ErrorCode::Configuration,
                     url.contains("://") ? QString("Expected %1.").arg(knownUrls)
                                         : R"(Expected "sqlite:" before the path, as in "sqlite:shop.db".)"};
    }

    [[nodiscard]] Result<std::shared_ptr<Source>> open(const SourceConfig& config,
                                                       const Limits& /*limits*/) const override
    {
        return Error{ErrorCode::Configuration,
                     QString(R"(The source "%1" needs a url such as %2.)").arg(config.name, knownUrls)};
    }
};

std::array<const Driver*, 3> allDrivers()
{
    return {&sqlite::driver(), &postgres::driver(), &service::driver()};
}

} // namespace

const Driver& driverFor(const QString& url)
{
    for (const Driver* driver : allDrivers()) {
        if (driver->recognises(url))
            return *driver;
    }
    static const NoDriver none;
    return none;
}

QString sourcesThatTake(const QString& key)
{
    QStringList titles;
    for (const Driver* driver : allDrivers()) {
        if (driver->traits().keys.contains(key))
            titles << driver->traits().title;
    }
    return titles.join(" or ");
}

QString urlOfLocation(const QString& fileOrUrl)
{
    const bool isUrl = driverFor(fileOrUrl).recognises(fileOrUrl) || fileOrUrl.contains("://");
    return isUrl ? fileOrUrl : sqlite::scheme + fileOrUrl;
}

bool isService(const QString& url)
{
    return service::driver().recognises(url);
}

Result<std::shared_ptr<Source>> openSource(const SourceConfig& config, const Limits& limits)
{
    return driverFor(config.url).open(config, limits);
}

} // namespace belay
