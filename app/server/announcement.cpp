#include "app/server/announcement.h"

#include "models/domain/codec.h"
#include "models/domain/limits.h"

#include <QDir>
#include <QSaveFile>

namespace belay {
namespace {

QString announcementPath(const QString& workspace)
{
    return QDir(workspace).filePath(".belay/engine.json");
}

} // namespace

Result<> announce(const QString& workspace, const Announcement& announcement)
{
    return writePrivateFile(announcementPath(workspace), toBytes(encode(announcement)) + '\n');
}

void withdrawAnnouncement(const QString& workspace)
{
    QFile::remove(announcementPath(workspace));
}

std::optional<Announcement> readAnnouncement(const QString& workspace)
{
    QFile file(announcementPath(workspace));
    if (!file.open(QIODevice::ReadOnly))
        return {};
    const Result<Json> json = parseJson(file.read(maxHeaderBytes));
    const Result<Announcement> announcement = json ? decode<Announcement>(*json) : json.error();
    return announcement ? std::optional(*announcement) : std::nullopt;
}

Result<> writePrivateFile(const QString& path, const QByteArray& content)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner)
        || file.write(content) != content.size() || !file.commit())
        return Error{ErrorCode::Storage, QString("Cannot write %1: %2.").arg(path, file.errorString())};
    return Done{};
}

} // namespace belay
