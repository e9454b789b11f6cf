#pragma once

#include "models/client/connection.h"
#include "views/common/choice.h"
#include "views/common/dialog.h"

namespace belay {

/// Edits a dashboard as JSON. A refusal marks the line at fault, and what was typed stays.
class SpecDialog : public Dialog
{
    Q_OBJECT

public:
    /// A dashboard without an id is a new one.
    SpecDialog(Connection& connection, const Dashboard& dashboard, QWidget* parent);

    void reject() override;

signals:
    void saved(const belay::Dashboard& dashboard);

private:
    void offerRevisions();
    void save();
    void pointAt(const QString& fault);
    [[nodiscard]] QString typed() const;

    Connection& m_connection;
    DashboardId m_id;
    std::optional<int> m_revision; ///< The one that saving expects to replace.
    QPlainTextEdit* m_text = new QPlainTextEdit;
    Banner* m_warning = new Banner("specWarning");
    bool m_warnedOfLoss = false;
};

} // namespace belay
