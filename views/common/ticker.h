#pragma once

#include <QTimer>
#include <QWidget>

#include <set>

namespace belay {

/// A window's one animation timer. It runs, once a second, only while a widget that wants it is on screen.
class Ticker : public QObject
{
    Q_OBJECT

public:
    explicit Ticker(QObject* parent = nullptr);

    /// While `animated`, the widget is repainted at each tick.
    void setAnimated(QWidget* widget, bool animated);
    [[nodiscard]] bool isRunning() const { return m_timer.isActive(); }

signals:
    void ticked();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void setShown(QObject* widget, bool shown);

    QTimer m_timer;
    std::set<QObject*> m_shown;
};

} // namespace belay
