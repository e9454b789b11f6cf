#pragma once

#include <QWidget>

#include <functional>

namespace belay {

struct FileKind
{
    QString caption;
    QString suffix;
};

/// Asks for a file's path, offering `name`. One without a suffix gets that of the chosen kind.
void askWhereToSave(QWidget* parent, const QString& title, const QString& name, const std::vector<FileKind>& kinds,
                    const std::function<void(const QString& path)>& chosen);

/// Asks where to put `content`, offering a name made from `title`, and says so if it cannot be written.
void saveAs(QWidget* parent, const QString& title, const QString& suffix, const QByteArray& content);

} // namespace belay
