#include "app/workstation/folder.h"

#include "app/tools/names.h"

#include <QDir>
#include <QFileInfo>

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

} // namespace

Result<Folder> Folder::open(const QString& path, const QString& workspace)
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
    return folder;
}

Result<Place> Folder::locate(const QString& path) const
{
    if (path.size() > longestPath || path.contains(QChar::Null))
        return Error{ErrorCode::Invalid, QString("%1 is not a path.").arg(inQuotes(path))};
    // Joined here, since Qt would take a path that starts with a colon for one of its resources.
    const QString real = withoutLinks(QDir::cleanPath(path.startsWith('/') ? path : m_root + '/' + path));
    if (real.isEmpty() || !isWithin(real, m_root, Qt::CaseSensitive)) {
        return Error{ErrorCode::Refused,
                     QString("%1 is outside your folder, or is a link that leads nowhere in it.").arg(inQuotes(path))};
    }
    if (isPrivate(real)) {
        return Error{ErrorCode::Refused,
                     QString("%1 belongs to Belay itself, so no agent can read or change it.").arg(inQuotes(path))};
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

QStringList Folder::privatePaths() const
{
    QStringList paths = m_private;
    paths.removeIf(
        [this](const QString& path) { return !isWithin(path, m_root, Qt::CaseSensitive) || !QFileInfo::exists(path); });
    return paths;
}

} // namespace belay
