#pragma once

#include "models/items/events_model.h"
#include "models/items/workspace_model.h"

#include <QComboBox>

namespace belay {

class EventLog;
class FilterField;

/// The audit as a live log. It follows new events only while it is scrolled to the top.
class ActivityPane : public QWidget
{
    Q_OBJECT

public:
    explicit ActivityPane(WorkspaceModel& workspace);

signals:
    void actionRequested(const belay::ActionId& id);
    void sessionRequested(const belay::SessionId& id);

private:
    void setUpLog();
    void setUpFilter();
    void applyFilter();
    void setFollowing(bool following);

    WorkspaceModel& m_workspace;
    EventsModel* m_model;
    EventLog* m_log;
    FilterField* m_text;
    QComboBox* m_level = new QComboBox;
    QAction* m_follow;
    QAction* m_export;
};

} // namespace belay
