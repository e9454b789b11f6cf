#pragma once

#include <QWidget>

namespace belay {

/// Asks where to put `content`, offering a name made from `title`, and says so if it cannot be written.
void saveAs(QWidget* parent, const QString& title, const QString& suffix, const QByteArray& content);

} // namespace belay
