#include "app/sources/service/service_driver.h"

#include "app/sources/service/service_source.h"

#include <QUrl>

namespace belay::service {
namespace {

class ServiceDriver final : public Driver
{
public:
    ServiceDriver() : Driver({.title = "a service", .keys = {"token"}, .urlIsSecret = true}) { }

    [[nodiscard]] bool recognises(const QString& url) const override
    {
        return url.startsWith("http://", Qt::CaseInsensitive) || url.startsWith("https://", Qt::CaseInsensitive);
    }

    [[nodiscard]] Result<QString> resolve(const QString& url, const QString& /*folder*/,
                                          const QProcessEnvironment& /*environment*/) const override
    {
        const QUrl parsed(url, QUrl::StrictMode);
        if (recognises(url) && parsed.isValid() && !parsed.host().isEmpty() && parsed.userInfo().isEmpty())
            return url;
        return Error{ErrorCode::Configuration,
                     "Expected a URL that starts with http:// or https://, with no user name or password."};
    }

    [[nodiscard]] QString defaultName(const QString& /*url*/) const override { return "service"; }

    [[nodiscard]] Result<std::shared_ptr<Source>> open(const SourceConfig& config, const Limits& limits) const override
    {
        if (const Result<QString> usable = resolve(config.url, {}, {}); !usable)
            return usable.error();
        return makeSource(config, limits);
    }
};

} // namespace

const Driver& driver()
{
    static const ServiceDriver instance;
    return instance;
}

} // namespace belay::service
