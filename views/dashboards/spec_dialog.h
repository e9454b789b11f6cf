#pragma once

#include "models/client/connection.h"
#include "views/common/choice.h"
#include "views/common/json_dialog.h"

namespace belay {

/// Edits a dashboard as JSON. A refusal marks the line at fault, and what was typed stays.
class SpecDialog : public JsonDialog
{
    Q_OBJECT

public:
    /// A dashboard without an id is a new one.
    SpecDialog(Connection& connection, const Dashboard& dashboard, QWidget* parent);

signals:
    void saved(const belay::Dashboard& dashboard);

private:
    void offerRevisions();
    void save();
    void pointAt(const QString& fault);

    Connection& m_connection;
    DashboardId m_id;
    std::optional<int> m_revision; ///< The one that saving expects to replace.
};

} // namespace belay
