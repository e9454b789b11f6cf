#pragma once

#include "models/items/events_model.h"
#include "models/items/workspace_model.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTableView>

namespace belay {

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
    void chooseExportFile();

    WorkspaceModel& m_workspace;
    EventsModel* m_model;
    QTableView* m_log = new QTableView;
    QLineEdit* m_text = new QLineEdit;
    QComboBox* m_level = new QComboBox;
    QAction* m_follow;
    QAction* m_export;
};

} // namespace belay
