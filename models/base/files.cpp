#include "models/base/files.h"

#include <QFile>
#include <QSaveFile>

namespace belay {

QByteArray fileContent(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Result<> replaceFile(const QString& path, const QByteArray& content)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.commit())
        return Error{ErrorCode::Storage, QString("Cannot write %1: %2.").arg(path, file.errorString())};
    return Done{};
}

} // namespace belay
