#include "app/workspace/source_url.h"

#include <QDir>

namespace belay {

Result<QString> databasePath(const QString& url, const QString& folder, const QProcessEnvironment& environment)
{
    if (!url.startsWith("sqlite:", Qt::CaseInsensitive)) {
        return Error{ErrorCode::Configuration,
                     url.contains("://")
                         ? R"(Expected "sqlite:PATH", "postgresql://USER@HOST/DATABASE" or "https://HOST/PATH".)"
                         : R"(Expected "sqlite:" before the path, as in "sqlite:shop.db".)"};
    }
    QString path = url.section(':', 1);
    if (path.startsWith("//"))
        path.remove(0, 2);
    if (path.isEmpty() || path == ":memory:")
        return Error{ErrorCode::Configuration, R"(Expected the path of a database file, as in "sqlite:shop.db".)"};
    if (path.startsWith("~/"))
        path.replace(0, 1, environment.value("HOME", QDir::homePath()));
    return QDir::cleanPath(QDir(folder).absoluteFilePath(path));
}

} // namespace belay
