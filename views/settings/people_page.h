#pragma once

#include "models/items/tokens_model.h"
#include "models/items/workspace_model.h"

#include <QTableView>

namespace belay {

/// Lets an admin see whose tokens there are, and add and revoke them.
class PeoplePage : public QWidget
{
    Q_OBJECT

public:
    explicit PeoplePage(WorkspaceModel& workspace);

private:
    void showEvent(QShowEvent* event) override;
    /// Null if none is selected.
    [[nodiscard]] const AccessToken* chosen() const;
    void askForToken();
    void showSecret(const QString& name, const QString& secret);
    void confirmRevoking();

    WorkspaceModel& m_workspace;
    TokensModel* m_tokens;
    QTableView* m_table = new QTableView;
};

} // namespace belay
