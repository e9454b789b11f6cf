#pragma once

#include <QMenu>

namespace belay {

/// An empty menu that opens below the widget once the caller has filled it. It deletes itself when it closes.
QMenu* menuBelow(QWidget* widget);
/// Opens a menu of `actions` below the widget, with their right edges in line.
void offerBelow(QWidget* widget, const QList<QAction*>& actions);
/// An entry whose text shows as it is, where Qt would take "&" for a mnemonic.
QAction* addPlainEntry(QMenu* menu, const QString& text);

} // namespace belay
