#include "app/sources/sqlite/sqlite_driver.h"

#include "app/sources/sqlite/sqlite_source.h"

#include <QDir>

namespace belay::sqlite {
namespace {

class SqliteDriver final : public Driver
{
public:
    SqliteDriver() : Driver({.title = "a SQLite source", .dialect = "SQLite", .keys = {"ignore", "labels"}}) { }

    [[nodiscard]] bool recognises(const QString& url) const override
    {
        return url.startsWith(scheme, Qt::CaseInsensitive);
    }

    [[nodiscard]] Result<QString> resolve(const QString& url, const QString& folder,
                                          const QProcessEnvironment& environment) const override
    {
        QString path = localFile(url);
        if (path.startsWith("//"))
            path.remove(0, 2);
        if (path.isEmpty() || path == ":memory:")
            return missingPath();
        if (path.startsWith("~/"))
            path.replace(0, 1, environment.value("HOME", QDir::homePath()));
        return QString(scheme + QDir::cleanPath(QDir(folder).absoluteFilePath(path)));
    }

    /// Relative for a file inside the workspace, so that the two can move together.
    [[nodiscard]] QString writtenUrl(const QString& url, const QString& folder) const override
    {
        QString path = QDir(QDir(folder).absolutePath()).relativeFilePath(localFile(url));
        if (path.startsWith("../"))
            return url;
        if (path.startsWith('~') || path.startsWith(':'))
            path.prepend("./");
        return scheme + path;
    }

    [[nodiscard]] QString defaultName(const QString& url) const override
    {
        return QFileInfo(localFile(url)).completeBaseName();
    }

    [[nodiscard]] QString localFile(const QString& url) const override { return url.section(':', 1); }

    [[nodiscard]] Result<std::shared_ptr<Source>> open(const SourceConfig& config, const Limits& limits) const override
    {
        const QString path = localFile(config.url);
        if (path.isEmpty())
            return missingPath();
        return makeSource(path, config, limits);
    }

private:
    static Error missingPath()
    {
        return {ErrorCode::Configuration, R"(Expected the path of a database file, as in "sqlite:shop.db".)"};
    }
};

} // namespace

const Driver& driver()
{
    static const SqliteDriver instance;
    return instance;
}

} // namespace belay::sqlite
