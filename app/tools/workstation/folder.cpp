#include "app/tools/workstation/folder.h"

#include "app/platform/process/database_files.h"
#include "models/base/name_lookup.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <filesystem>

namespace belay {
namespace {

constexpr qsizetype longestPath = 4'096;

bool isWithin(const QString& path, const QString& folder, Qt::CaseSensitivity sensitivity)
{
    return (path + '/').startsWith(folder.endsWith('/') ? folder : folder + '/', sensitivity);
}

/// Empty if a link on the way leads nowhere, since writing through it would create its target.
QString withoutLinks(const QString& cleanPath)
{
    QFileInfo existing(cleanPath);
    QString missing;
    while (!existing.exists()) {
        if (existing.isSymbolicLink())
            return {};
        missing.prepend('/' + existing.fileName());
        existing = QFileInfo(existing.path());
    }
    const QString real = existing.canonicalFilePath();
    return real.isEmpty() ? real : QDir::cleanPath(real + missing);
}

bool isHardLinkTo(const QStringList& files, const QString& path)
{
    const std::filesystem::path native = QFileInfo(path).filesystemFilePath();
    std::error_code missing;
    return is_regular_file(native, missing) && hard_link_count(native, missing) > 1
        && std::ranges::any_of(files, [&](const QString& file) {
               return equivalent(QFileInfo(file).filesystemFilePath(), native, missing);
           });
}

} // namespace

Result<Folder> Folder::open(const QString& path, const QString& workspace, const QStringList& shown)
{
    const QDir home(QFileInfo(workspace).canonicalFilePath());
    const QFileInfo root(QDir(workspace).filePath(path));
    if (!root.isDir())
        return Error{ErrorCode::Configuration, QString("The agent's folder %1 does not exist.").arg(root.filePath())};

    Folder folder;
    folder.m_root = root.canonicalFilePath();
    QFileInfoList own = QDir(home.filePath("agents")).entryInfoList(QDir::Files | QDir::Hidden);
    own.removeIf([](const QFileInfo& file) { return !file.isSymbolicLink(); });
    for (const char* name : {".belay", "belay.json", "agents"})
        own << QFileInfo(home.filePath(name));
    for (const QFileInfo& file : own)
        folder.m_private << (file.exists() ? file.canonicalFilePath() : file.filePath());
    folder.m_privateFiles << home.filePath("belay.json");
    for (const char* name : {".belay", "agents"}) {
        for (const QFileInfo& file : QDir(home.filePath(name)).entryInfoList(QDir::Files | QDir::Hidden))
            folder.m_privateFiles << file.filePath();
    }
    folder.m_shown = shown;
    return folder;
}

Result<Place> Folder::locate(const QString& path) const
{
    if (path.size() > longestPath || path.contains(QChar::Null))
        return Error{ErrorCode::Invalid, QString("%1 is not a path.").arg(inQuotes(path))};
    // Joined here, since Qt would take a path that starts with a colon for one of its resources.
    const QString named = QDir::cleanPath(path.startsWith('/') ? path : m_root + '/' + path);
    const QString real = withoutLinks(named);
    if (real.isEmpty() || !isWithin(real, m_root, Qt::CaseSensitive)) {
        return Error{ErrorCode::Refused,
                     QString("%1 is outside your folder, or is a link that leads nowhere in it.").arg(inQuotes(path))};
    }
    if (isPrivate(real) || isHardLinkTo(m_privateFiles, real)) {
        return Error{ErrorCode::Refused,
                     QString("%1 belongs to Belay itself, so no agent can read or change it.").arg(inQuotes(path))};
    }
    if (isDatabaseFile(real)) {
        return Error{ErrorCode::Refused,
                     QString("%1 is part of a database that Belay uses, so no file tool can open it. Query it instead.")
                         .arg(inQuotes(path))};
    }
    if (holdsSecrets(real) || holdsSecrets(named)) {
        return Error{ErrorCode::Refused,
                     QString("%1 is named like a file of secrets. You can reach it only if your agent's file lists its "
                             "name under \"show_files\".")
                         .arg(inQuotes(path))};
    }
    return Place{real, real == m_root ? "." : real.mid(m_root.size() + (m_root.endsWith('/') ? 0 : 1))};
}

bool Folder::isPrivate(const QString& absolute) const
{
    // Some file systems ignore case.
    return (absolute + '/').contains("/.belay/", Qt::CaseInsensitive)
        || std::ranges::any_of(m_private,
                               [&](const QString& own) { return isWithin(absolute, own, Qt::CaseInsensitive); });
}

bool Folder::holdsSecrets(const QString& absolute) const
{
    static const QRegularExpression secret(
        R"(\A(?:\.env(?:\..*)?(?<!example|sample|template|dist)|.*\.(?:env|key|pem|p12|pfx|tfstate)|id_(?:rsa|dsa|ecdsa|ed25519))"
        R"(|\.(?:aws|envrc|git-credentials|gnupg|kube|my\.cnf|netrc|npmrc|pgpass|pypirc|ssh)|credentials\.json)\z)",
        QRegularExpression::CaseInsensitiveOption);
    if (!isWithin(absolute, m_root, Qt::CaseSensitive))
        return false;
    return std::ranges::any_of(absolute.sliced(m_root.size()).split('/'), [this](const QString& name) {
        return secret.match(name).hasMatch() && !QDir::match(m_shown, name);
    });
}

QStringList Folder::privatePaths() const
{
    QStringList paths = m_private;
    for (const QString& file : databaseFiles()) {
        if (!isPrivate(file) && !paths.contains(file))
            paths << file;
    }
    paths.removeIf(
        [this](const QString& path) { return !isWithin(path, m_root, Qt::CaseSensitive) || !QFileInfo::exists(path); });
    return paths;
}

} // namespace belay
