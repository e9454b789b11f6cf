#pragma once

#include "models/base/result.h"

#include <QSaveFile>

namespace belay {

/// A file that only its owner can read, whatever the umask is and whoever could read the file that it replaces. That
/// one stays whole until `commit`.
class PrivateFile : public QSaveFile
{
public:
    using QSaveFile::QSaveFile;

    bool open(OpenMode mode) override;
};

/// Replaces the file in one step with one that only its owner can read.
Result<> writePrivateFile(const QString& path, const QByteArray& content);

} // namespace belay
