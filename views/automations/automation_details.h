#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/status.h"
#include "views/common/text.h"

class QListView;

namespace belay {

Status statusOfAutomation(const Automation& automation);
/// One automation: when it runs, what it does, its controls and its runs.
class AutomationDetails : public QWidget
{
    Q_OBJECT

public:
    explicit AutomationDetails(WorkspaceModel& workspace);

    void display(const Automation& automation);

signals:
    void editRequested(const belay::Automation& automation);
    void sessionRequested(const belay::SessionId& id);

private:
    [[nodiscard]] QString startInWords() const;
    [[nodiscard]] QString stepsInWords() const;
    void showRuns();
    void showControls();
    void confirmDelete();

    WorkspaceModel& m_workspace;
    Automation m_automation;
    QAction* m_run;
    QAction* m_pause;
    QAction* m_resume;
    QAction* m_edit;
    QAction* m_delete;
    Label* m_name = new Label({}, Type::Title, Tone::Text, "automationName");
    StatusChip* m_status = new StatusChip("automationStatus");
    Banner* m_notice = new Banner("automationNotice");
    Banner* m_refusal = new Banner("automationRefusal");
    Paragraph* m_when = new Paragraph("automationWhen", Type::Body);
    Paragraph* m_steps = new Paragraph("automationSteps", Type::Body);
    QBoxLayout* m_runsPlace;
    QListView* m_runs = nullptr;
};

} // namespace belay
