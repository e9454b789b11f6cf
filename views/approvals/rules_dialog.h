#pragma once

#include "models/items/rules_model.h"
#include "models/items/workspace_model.h"
#include "views/common/dialog.h"

#include <QTableView>

namespace belay {

/// Lists the standing rules, and revokes them.
class RulesDialog : public Dialog
{
    Q_OBJECT

public:
    RulesDialog(WorkspaceModel& workspace, QWidget* parent);

private:
    /// Null if none is selected.
    [[nodiscard]] const Rule* chosen() const;

    RulesModel* m_rules;
    QTableView* m_table = new QTableView;
};

} // namespace belay
