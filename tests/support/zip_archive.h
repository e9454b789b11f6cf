#pragma once

#include "tests/support/files.h"

#include <QTemporaryDir>

#include <zip.h>

#include <map>

namespace belay::test {

/// The bytes of an archive with these files. Only for programs that link libzip.
inline QByteArray zipOf(const std::map<QByteArray, QByteArray>& files)
{
    const QTemporaryDir folder;
    zip_t* archive = zip_open(qPrintable(folder.filePath("a")), ZIP_CREATE, nullptr);
    for (const auto& [name, bytes] : files) {
        const zip_int64_t index =
            zip_file_add(archive, name.constData(), zip_source_buffer(archive, bytes.constData(), bytes.size(), 0), 0);
        zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
    }
    zip_close(archive);
    return readFile(folder.filePath("a"));
}

} // namespace belay::test
