#pragma once

#include <QTimer>

#include <functional>

namespace belay {

/// Decides when something that events make stale is read again. A burst of requests becomes one read, half a second
/// after the first. Reads never overlap, a request during one is never dropped, and at most 30 s pass without one.
class ReadPacer : public QObject
{
    Q_OBJECT

public:
    /// Each call of `read` must be followed, later, by one of `finish`.
    ReadPacer(std::function<void()> read, QObject* parent);

    void request();
    /// Without the half second.
    void readNow();
    void finish();

private:
    std::function<void()> m_read;
    QTimer m_burst{this};
    QTimer m_period{this};
    bool m_reading = false;
    bool m_due = false;
};

} // namespace belay
