#include "app/server/host/announcement.h"

#include "models/base/codec.h"
#include "models/base/limits.h"
#include "models/base/private_file.h"

#include <QDir>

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

} // namespace belay
