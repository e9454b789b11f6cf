#include "app/sources/source.h"

#include "app/sources/postgres/postgres_source.h"
#include "app/sources/postgres/url.h"
#include "app/sources/service/service_source.h"
#include "app/sources/sqlite/sqlite_source.h"

#include <QUrl>

namespace belay {

bool allowsEdits(const SourceConfig& config)
{
    return config.edits && (config.hide.isEmpty() || !postgres::isUrl(config.url));
}

bool isService(const QString& url)
{
    return url.startsWith("http://", Qt::CaseInsensitive) || url.startsWith("https://", Qt::CaseInsensitive);
}

Result<std::shared_ptr<Source>> openSource(const SourceConfig& config, const Limits& limits)
{
    if (postgres::isUrl(config.url))
        return postgres::makeSource(config, limits);
    if (isService(config.url) && QUrl(config.url).userInfo().isEmpty())
        return service::makeSource(config, limits);
    const QString scheme = "sqlite:";
    if (config.url.startsWith(scheme) && config.url.size() > scheme.size())
        return sqlite::makeSource(config.url.mid(scheme.size()), config, limits);

    // A URL may hold a password, so no message repeats it.
    return Error{
        ErrorCode::Configuration,
        QString(
            "The source \"%1\" needs a url such as sqlite:PATH, postgresql://USER@HOST/DATABASE or https://HOST/PATH.")
            .arg(config.name)};
}

} // namespace belay
