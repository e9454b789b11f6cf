#include "app/tools/workstation/writing.h"

#include "app/tools/workstation/text_file.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"
#include "models/presentation/file_change.h"

#include <QDir>
#include <QSaveFile>

#include <filesystem>

namespace belay {
namespace {

/// Nothing for a file that does not exist.
using FileContent = std::optional<QByteArray>;

Result<FileContent> contentAt(const Place& place)
{
    const Result<QByteArray> bytes = readTextFile(place, largestFileChanged);
    if (!bytes && bytes.error().code != ErrorCode::NotFound)
        return bytes.error();
    return bytes ? FileContent(*bytes) : std::nullopt;
}

FileContent contentIn(const Json& side)
{
    const std::string_view text = fileTextIn(side);
    return side.is_null() ? FileContent() : QByteArray(text.data(), std::ssize(text));
}

/// So that an undo brings a private file back private, and a script back able to run.
RowChange keepingMode(RowChange change, const Place& place)
{
    if (change.op == RowOperation::Delete) {
        std::error_code missing;
        const auto mode = status(QFileInfo(place.absolute).filesystemFilePath(), missing).permissions();
        change.before["mode"] = QString::number(static_cast<uint>(mode & std::filesystem::perms::all), 8);
    }
    return change;
}

/// From the system's octal form, to that of Qt.
QFile::Permissions permissionsOf(const QString& octal)
{
    const int mode = octal.toInt(nullptr, 8);
    return QFile::Permissions::fromInt(((mode & 0700) << 6) | ((mode & 070) << 1) | (mode & 07));
}

Result<RowChange> planChange(const Folder& folder, const QString& path,
                             const std::function<Result<FileContent>(const FileContent&)>& change)
{
    const Result<Place> place = folder.locate(path);
    const Result<FileContent> before = place ? contentAt(*place) : place.error();
    const Result<FileContent> after = before ? change(*before) : before;
    if (!after)
        return after.error();
    if (*after == *before)
        return Error{ErrorCode::Invalid, inQuotes(path) + " already holds that text, so there is nothing to change."};
    if (*after && (*after)->size() > largestFileChanged) {
        return Error{ErrorCode::LimitExceeded,
                     QString("%1 would be larger than the limit of %2.")
                         .arg(inQuotes(path), counted(largestFileChanged, "byte"))};
    }
    if (*after && (*after)->contains('\0'))
        return Error{ErrorCode::Invalid, "The text holds a NUL character, and only text files can be written."};
    return keepingMode(fileChange(place->relative, *before, *after), *place);
}

Error noFileAt(const QString& path)
{
    return {ErrorCode::NotFound, inQuotes(path) + " does not exist."};
}

Result<> storeContent(const Place& place, const Json& side)
{
    const FileContent content = contentIn(side);
    const QString mode = stringIn(member(side, "mode"));
    const auto failure = [&place](const QString& cause) {
        return Error{ErrorCode::Unavailable, QString("%1 cannot be changed: %2.").arg(inQuotes(place.relative), cause)};
    };
    if (!content) {
        QFile file(place.absolute);
        return file.remove() ? Result<>(Done{}) : failure(file.errorString());
    }
    if (!QDir().mkpath(QFileInfo(place.absolute).path()))
        return failure("its folder cannot be made");
    QSaveFile file(place.absolute);
    if (!file.open(QIODevice::WriteOnly) || (!mode.isEmpty() && !file.setPermissions(permissionsOf(mode)))
        || file.write(*content) != content->size() || !file.commit())
        return failure(file.errorString());
    return Done{};
}

} // namespace

Result<RowChange> planWrite(const Folder& folder, const QString& path, const QByteArray& text)
{
    return planChange(folder, path, [&text](const FileContent& before) -> Result<FileContent> {
        return FileContent(inStyleOf(before.value_or(QByteArray()), text));
    });
}

Result<RowChange> planEdit(const Folder& folder, const QString& path, const QByteArray& oldText,
                           const QByteArray& newText)
{
    return planChange(folder, path, [&](const FileContent& before) -> Result<FileContent> {
        const Result<QByteArray> after = before ? replaceOnce(*before, oldText, newText) : noFileAt(path);
        return after ? Result(FileContent(*after)) : after.error();
    });
}

Result<RowChange> planDelete(const Folder& folder, const QString& path)
{
    // Following it would delete its target, which is not what deleting a link means anywhere else.
    if (folder.locate(path) && QFileInfo(QDir::cleanPath(QDir(folder.root()).filePath(path))).isSymbolicLink())
        return Error{ErrorCode::Invalid, inQuotes(path) + " is a symbolic link, and only a file can be deleted."};
    return planChange(folder, path,
                      [&path](const FileContent& before) { return before ? Result(FileContent()) : noFileAt(path); });
}

Result<RowChange> planUndo(const Folder& folder, const RowChange& written)
{
    const QString path = filePathOf(written);
    const Result<Place> place = folder.locate(path);
    const Result<FileContent> now = place ? contentAt(*place) : place.error();
    if (!now && now.error().code == ErrorCode::Unavailable)
        return now.error();
    if (!now || place->relative != path || *now != contentIn(written.after))
        return Error{ErrorCode::Conflict, QString("This cannot be undone: %1 has changed since.").arg(inQuotes(path))};
    RowChange undo = fileChange(path, *now, contentIn(written.before));
    undo.after = written.before;
    return keepingMode(std::move(undo), *place);
}

Execution applyFileChange(const Folder& folder, const RowChange& change)
{
    const QString path = filePathOf(change);
    const Result<Place> place = folder.locate(path);
    if (!place || place->relative != path)
        return execution::Stale{inQuotes(path) + " now leads to another place than when this was proposed."};
    const Result<FileContent> now = contentAt(*place);
    if (!now && now.error().code == ErrorCode::Unavailable)
        return execution::Failed{now.error().message};
    if (!now || *now != contentIn(change.before))
        return execution::Stale{inQuotes(path) + " has changed since this was proposed. Read it again."};
    if (const Result<> stored = storeContent(*place, change.after); !stored)
        return execution::Failed{stored.error().message};
    return execution::Written{{change}};
}

} // namespace belay
