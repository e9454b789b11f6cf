#include "models/base/private_file.h"

namespace belay {

bool PrivateFile::open(OpenMode mode)
{
    return QSaveFile::open(mode) && setPermissions(ReadOwner | WriteOwner);
}

Result<> writePrivateFile(const QString& path, const QByteArray& content)
{
    PrivateFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.commit())
        return Error{ErrorCode::Storage, QString("Cannot write %1: %2.").arg(path, file.errorString())};
    return Done{};
}

} // namespace belay
