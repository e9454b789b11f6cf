#pragma once

#include "models/items/sessions_model.h"
#include "views/common/ticker.h"

#include <QListView>

namespace belay {

class SessionList : public QListView
{
    Q_OBJECT

public:
    SessionList(Connection& connection, Ticker& ticker);

    /// Marks the session that is on screen, now or when its row arrives.
    void mark(const SessionId& id);
    /// Chooses the session `rows` below the marked one.
    void step(int rows);

signals:
    void chosen(const belay::Session& session);

private:
    SessionsModel* m_model;
    SessionId m_marked;
};

} // namespace belay
