#include "app/tools/workspace/workspace.h"

#include "app/config/config_store.h"
#include "app/sources/driver.h"
#include "app/tools/workspace/rule_targets.h"

#include <QDir>
#include <QFileInfo>
#include <QLockFile>

namespace belay {

QString userDataFolder(const QProcessEnvironment& environment)
{
    QString data = environment.value("XDG_DATA_HOME");
    if (!QDir::isAbsolutePath(data))
        data = environment.value("HOME", QDir::homePath()) + "/.local/share";
    return QDir::cleanPath(data + "/belay");
}

Result<QString> perUserWorkspace(const QProcessEnvironment& environment)
{
    const QDir parent(userDataFolder(environment));
    const QString folder = QDir::cleanPath(parent.absoluteFilePath("workspace"));
    if (QFile::exists(configPath(folder)))
        return folder;

    // The desktop and a command may both be run for the first time at once.
    QLockFile lock(parent.filePath("workspace.lock"));
    if (!parent.mkpath(".") || !lock.lock()) {
        return Error{ErrorCode::Configuration,
                     QString("Cannot make a workspace in %1. Name another folder with -w.").arg(parent.path())};
    }
    if (QFile::exists(configPath(folder)))
        return folder;
    if (const Result<> made = initDemoWorkspace(folder); !made)
        return made.error();
    return folder;
}

bool namesWorkspace(const QString& option, const QProcessEnvironment& environment)
{
    return !option.isEmpty() || !environment.value("BELAY_WORKSPACE").isEmpty() || QFile::exists(configPath("."));
}

Result<QString> findWorkspace(const QString& option, const QProcessEnvironment& environment)
{
    if (!namesWorkspace(option, environment)) {
        // That one is surely meant, but a folder above may be anybody's, and its `belay.json` can start programs.
        for (QDir above = QDir::current(); above.cdUp();) {
            if (QFile::exists(configPath(above.path()))) {
                return Error{
                    ErrorCode::Configuration,
                    QString("This folder is inside the workspace %1. Run Belay there, or name a workspace with -w.")
                        .arg(above.path())};
            }
        }
        return perUserWorkspace(environment);
    }

    const QString named = option.isEmpty() ? environment.value("BELAY_WORKSPACE") : option;
    const QFileInfo place(named.isEmpty() ? "." : named);
    const bool isTheFile = place.isFile() && place.fileName() == "belay.json";
    const QString folder = QDir::cleanPath(isTheFile ? place.absolutePath() : place.absoluteFilePath());
    if (const Result<> present = requireConfig(folder); !present)
        return present.error();
    return folder;
}

Result<Config> loadConfig(const QString& workspace, const QProcessEnvironment& environment,
                          const std::optional<QByteArray>& unsaved)
{
    const auto resolveUrl = [&](const QString& sourceUrl, const QString& url) {
        return driverFor(sourceUrl).resolve(url, workspace, environment);
    };
    const auto allowKey = [](const QString& sourceUrl, const QString& key) -> Result<> {
        const QString takers = sourcesThatTake(key);
        if (takers.isEmpty() || driverFor(sourceUrl).traits().keys.contains(key))
            return Done{};
        return Error{ErrorCode::Configuration, QString("Only %1 takes it.").arg(takers)};
    };
    const auto fit = [](const Rule& rule, const Config& config) { return fitRule(rule, config); };
    return readConfig(workspace, environment, {resolveUrl, allowKey, isService, fit}, unsaved);
}

Result<QString> loadStoreUrl(const QString& workspace, const QProcessEnvironment& environment,
                             const std::optional<QByteArray>& unsaved)
{
    const auto resolveUrl = [&](const QString& /*sourceUrl*/, const QString& url) {
        return driverFor(url).resolve(url, workspace, environment);
    };
    return readStoreUrl(workspace, environment, {resolveUrl}, unsaved);
}

Result<QString> stateFolder(const QString& workspace)
{
    const QString folder = QDir(workspace).absoluteFilePath(".belay");
    if (QDir().mkdir(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner)) {
        // Transcripts and previews hold the user's data, and a workspace often lives in a repository.
        QFile ignored(folder + "/.gitignore");
        if (ignored.open(QIODevice::WriteOnly))
            ignored.write("*\n");
    }
    if (!QFileInfo(folder).isDir()) {
        return Error{ErrorCode::Storage,
                     QString("Cannot make the folder %1. Check that the workspace is writable and the disk not full.")
                         .arg(folder)};
    }
    return folder;
}

} // namespace belay
