#pragma once

#include "models/items/events_model.h"

#include <QTableView>

namespace belay {

/// Events, one to a line. Activating one asks for its session and its card.
class EventLog : public QTableView
{
    Q_OBJECT

public:
    EventLog(EventsModel& model, const QString& name, const QString& accessibleName);

signals:
    void sessionRequested(const belay::SessionId& id);
    void actionRequested(const belay::ActionId& id);
};

} // namespace belay
