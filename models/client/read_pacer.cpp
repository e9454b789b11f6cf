#include "models/client/read_pacer.h"

namespace belay {

ReadPacer::ReadPacer(std::function<void()> read, QObject* parent) : QObject(parent), m_read(std::move(read))
{
    m_burst.setObjectName("burst");
    m_burst.setInterval(std::chrono::milliseconds(500));
    m_period.setObjectName("period");
    m_period.setInterval(std::chrono::seconds(30));
    for (QTimer* timer : {&m_burst, &m_period}) {
        timer->setSingleShot(true);
        timer->setTimerType(Qt::PreciseTimer);
        connect(timer, &QTimer::timeout, this, &ReadPacer::readNow);
    }
}

void ReadPacer::request()
{
    if (!m_burst.isActive() && !m_due)
        m_burst.start();
}

void ReadPacer::readNow()
{
    m_burst.stop();
    m_due = m_reading;
    if (std::exchange(m_reading, true))
        return;
    m_period.start();
    m_read();
}

void ReadPacer::finish()
{
    m_reading = false;
    if (m_due)
        readNow();
}

} // namespace belay
