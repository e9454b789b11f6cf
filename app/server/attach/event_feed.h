#pragma once

#include "models/client/connection.h"

namespace belay {

/// Passes on a connection's updates so that each event after a starting point comes once and in order. Events from
/// before it caught up, or from while it was held, are read back from the store, so it keeps none in memory; the
/// updates that bring those hold no records.
class EventFeed : public QObject
{
    Q_OBJECT

public:
    /// Without `after` it starts at the newest event.
    EventFeed(Connection& connection, Cursor after);

    void hold();
    void resume();

    /// The last event passed on, or the starting point.
    [[nodiscard]] qint64 position() const { return m_position; }
    [[nodiscard]] const Overview& overview() const { return m_overview; }

signals:
    void started();
    void advanced(const belay::Update& update);
    void caughtUp();
    void failed(const belay::Error& error);

private:
    void start(qint64 newest, Cursor after);
    void follow(const Update& update);
    void readOn();
    void pass(Update update);

    Connection& m_connection;
    Overview m_overview;
    qint64 m_position = 0;
    qint64 m_newest = 0;
    bool m_reading = true;
    bool m_readsAudit = true; ///< Otherwise it has no way to catch up on the few events that it is told of.
    bool m_held = false;
    bool m_live = false;
};

} // namespace belay
