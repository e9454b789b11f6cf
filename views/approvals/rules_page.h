#pragma once

#include "models/items/rules_model.h"
#include "models/items/workspace_model.h"

#include <QTableView>

namespace belay {

/// Lists the standing rules, and revokes them.
class RulesPage : public QWidget
{
    Q_OBJECT

public:
    explicit RulesPage(WorkspaceModel& workspace);

signals:
    void additionRequested();

private:
    /// Null if none is selected.
    [[nodiscard]] const Rule* chosen() const;

    RulesModel* m_rules;
    QTableView* m_table = new QTableView;
};

} // namespace belay
