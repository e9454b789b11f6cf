#include "views/common/ticker.h"

#include <QEvent>

namespace belay {

Ticker::Ticker(QObject* parent) : QObject(parent)
{
    m_timer.setInterval(std::chrono::seconds(1));
    connect(&m_timer, &QTimer::timeout, this, [this] {
        for (QObject* widget : m_shown)
            static_cast<QWidget*>(widget)->update();
        emit ticked();
    });
}

void Ticker::setAnimated(QWidget* widget, bool animated)
{
    widget->removeEventFilter(this);
    disconnect(widget, nullptr, this, nullptr);
    if (animated) {
        widget->installEventFilter(this);
        connect(widget, &QObject::destroyed, this, [this](QObject* gone) { setShown(gone, false); });
    }
    setShown(widget, animated && widget->isVisible() && !widget->window()->isMinimized());
}

bool Ticker::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide)
        setShown(watched, event->type() == QEvent::Show);
    return false;
}

void Ticker::setShown(QObject* widget, bool shown)
{
    if (shown)
        m_shown.insert(widget);
    else
        m_shown.erase(widget);
    if (m_shown.empty())
        m_timer.stop();
    else if (!m_timer.isActive())
        m_timer.start();
}

} // namespace belay
