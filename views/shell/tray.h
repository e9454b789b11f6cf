#pragma once

#include "models/items/alert.h"

#include <QSystemTrayIcon>
#include <QTimer>

namespace belay {

/// Belay's mark, with a dot while something needs a person.
QIcon applicationIcon(bool needsPerson = false);

/// Calls an operator who is looking elsewhere: by its icon, and by a notification while the window is not active.
class Tray : public QObject
{
    Q_OBJECT

public:
    /// `notify` is checkable, and remembered.
    Tray(QWidget& window, QAction* notify, QAction* quit);

    void setStatus(const QString& title, int needingYou);
    void notify(const std::vector<Alert>& alerts);

signals:
    void notified(const QString& text);
    /// The operator has clicked the notification, and the window is in front.
    void answered(const belay::Alert& alert);

private:
    void notifyNow();
    void bringUp();

    QWidget& m_window;
    QAction* m_notify;
    QSystemTrayIcon* m_icon = new QSystemTrayIcon(applicationIcon(), this);
    bool m_hasDot = false;
    QTimer m_quiet; ///< While it runs, whatever comes is gathered into one notification.
    Alert m_first;
    Alert m_shown;
    qint64 m_gathered = 0;
};

} // namespace belay
