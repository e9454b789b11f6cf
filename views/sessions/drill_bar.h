#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/choice.h"

namespace belay {

/// The mole drill's suspect, verdict and mole. It is hidden for any other session.
class DrillBar : public QWidget
{
    Q_OBJECT

public:
    explicit DrillBar(WorkspaceModel& workspace);

    void display(const Session& session);

private:
    /// The outcome and the mole, as far as they are known.
    static QString findings(const Drill& drill);

    WorkspaceModel& m_workspace;
    SessionId m_id;
    Choice* m_suspect = new Choice("drillSuspect", tr("Suspect"));
    QAction* m_evaluate;
    QAction* m_reveal;
    QWidget* m_controls = nullptr;
    Banner* m_findings = new Banner("drillFindings", Banner::FullWidth);
    Banner* m_refusal = new Banner("drillRefusal", Banner::FullWidth);
};

} // namespace belay
