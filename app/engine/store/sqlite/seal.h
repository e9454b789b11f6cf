#pragma once

#include <QString>

namespace belay::store {

/// Notes the state of the store's file as an engine leaves it. No copying can reproduce that.
class Seal
{
public:
    explicit Seal(QString folder) : m_folder(std::move(folder)) { }
    ~Seal();
    Q_DISABLE_COPY_MOVE(Seal)

    /// Whether it is intact. Ask before the store is opened.
    bool read();
    /// How long the audit has been at least.
    [[nodiscard]] qint64 events() const { return m_events; }
    void setEvents(qint64 events) { m_events = events; }
    /// From here on the store itself says whether it has been checked.
    void renewOnClosing() { m_renews = true; }

private:
    QString m_folder;
    QByteArray m_found;
    qint64 m_events = 0;
    bool m_renews = false;
};

} // namespace belay::store
