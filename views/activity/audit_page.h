#pragma once

#include "models/items/events_model.h"
#include "models/items/workspace_model.h"
#include "models/items/writes_model.h"
#include "views/common/banner.h"

#include <QStackedWidget>

namespace belay {

class AuditFilterBar;

/// Searches the audit: the rows that were changed, by whom and on whose approval, or every event.
class AuditPage : public QWidget
{
    Q_OBJECT

public:
    explicit AuditPage(WorkspaceModel& workspace);

    void showWrites(const AuditFilter& filter);

signals:
    void actionRequested(const belay::ActionId& id);
    void rowRequested(const belay::ActionId& id, const belay::RowName& row);
    void sessionRequested(const belay::SessionId& id);

private:
    QWidget* makeWrites();
    QWidget* makeEvents();
    void search();
    void verify();
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    WorkspaceModel& m_workspace;
    WritesModel* m_writes;
    EventsModel* m_events;
    AuditFilterBar* m_filter;
    QAction* m_showWrites;
    QAction* m_verify;
    QStackedWidget* m_lists = new QStackedWidget;
    Banner* m_verdict = new Banner("auditVerdict", Banner::FullWidth);
};

} // namespace belay
