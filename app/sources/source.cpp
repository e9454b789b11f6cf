#include "app/sources/source.h"

#include "app/sources/sqlite/sqlite_source.h"

namespace belay {

Result<std::shared_ptr<Source>> openSource(const SourceConfig& config, const Limits& limits)
{
    const QString scheme = "sqlite:";
    if (config.url.startsWith(scheme) && config.url.size() > scheme.size())
        return sqlite::makeSource(config.url.mid(scheme.size()), config, limits);

    // A URL may hold a password, so no message repeats it.
    return Error{ErrorCode::Configuration,
                 QString("The source \"%1\" does not name a SQLite file, and this version of Belay governs SQLite "
                         "only. Give its url as sqlite:PATH.")
                     .arg(config.name)};
}

} // namespace belay
