#include "views/shell/tray.h"

#include "views/theme/theme.h"

#include <QApplication>
#include <QMenu>
#include <QPainter>
#include <QRegularExpression>
#include <QSettings>

namespace belay {
namespace {

constexpr auto notifySetting = "notify";

/// Some desktops read notifications and tooltips as markup and others do not, so escaping would show.
QString withoutMarkup(QString text)
{
    static const QRegularExpression markup("[<>&]");
    return text.replace(markup, " ");
}

} // namespace

QIcon applicationIcon(bool needsPerson)
{
    // A panel has a theme of its own, so the colours are fixed.
    QPixmap tile(128, 128);
    tile.fill(Qt::transparent);
    QPainter painter(&tile);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x1F5BC7));
    painter.drawRoundedRect(tile.rect(), 28, 28);
    paintIcon(painter, tile.rect(), "belay", Qt::white, 92);
    if (needsPerson) {
        painter.setPen(QPen(Qt::white, 8));
        painter.setBrush(QColor(0xF5A300));
        painter.drawEllipse(QPoint(94, 34), 30, 30);
    }
    painter.end();
    return {tile};
}

Tray::Tray(QWidget& window, QAction* notify, QAction* quit) : QObject(&window), m_window(window), m_notify(notify)
{
    notify->setCheckable(true);
    notify->setChecked(QSettings().value(notifySetting, true).toBool());
    auto* menu = new QMenu(&window);
    menu->addAction(tr("Show Belay"), this, &Tray::bringUp);
    menu->addAction(notify);
    menu->addSeparator();
    menu->addAction(quit);
    m_icon->setContextMenu(menu);
    m_icon->show();
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(std::chrono::seconds(5));

    connect(notify, &QAction::toggled, this, [](bool on) { QSettings().setValue(notifySetting, on); });
    connect(&m_quiet, &QTimer::timeout, this, &Tray::notifyNow);
    connect(m_icon, &QSystemTrayIcon::activated, this, [this](QSystemTrayIcon::ActivationReason reason) {
        if (reason != QSystemTrayIcon::Context)
            bringUp();
    });
    connect(m_icon, &QSystemTrayIcon::messageClicked, this, [this] {
        bringUp();
        emit answered(m_shown);
    });
}

void Tray::setStatus(const QString& title, int needingYou)
{
    m_icon->setToolTip(withoutMarkup(title));
    if (const bool hasDot = needingYou > 0; std::exchange(m_hasDot, hasDot) != hasDot)
        m_icon->setIcon(applicationIcon(m_hasDot));
}

void Tray::notify(const std::vector<Alert>& alerts)
{
    if (alerts.empty() || QApplication::activeWindow())
        return;
    if (m_gathered == 0)
        m_first = alerts.front();
    m_gathered += std::ssize(alerts);
    if (!m_quiet.isActive())
        notifyNow();
}

void Tray::notifyNow()
{
    const qint64 count = std::exchange(m_gathered, 0);
    if (count == 0 || !m_notify->isChecked() || QApplication::activeWindow())
        return;
    m_shown = m_first;
    const QString text =
        withoutMarkup(count == 1 ? m_shown.text : tr("%1, and %2 more").arg(m_shown.text, QString::number(count - 1)));
    m_icon->showMessage(m_shown.news.isEmpty() ? tr("Belay needs you") : tr("Belay"), text, applicationIcon(true));
    QApplication::alert(&m_window);
    m_quiet.start();
    emit notified(text);
}

void Tray::bringUp()
{
    m_window.setWindowState(m_window.windowState() & ~Qt::WindowMinimized);
    m_window.raise();
    m_window.activateWindow();
}

} // namespace belay
