#pragma once

#include "models/client/connection.h"
#include "views/common/dialog.h"

#include <QLineEdit>

namespace belay {

/// A budget's limits. An empty field means no limit.
class BudgetFields : public QWidget
{
    Q_OBJECT

public:
    BudgetFields(const Budget& budget, const QString& placeholder);

    [[nodiscard]] Result<Budget> budget() const;

private:
    QLineEdit* m_tokens = new QLineEdit;
    QLineEdit* m_cost = new QLineEdit;
    QLineEdit* m_calls = new QLineEdit;
    QLineEdit* m_rows = new QLineEdit;
};

class BudgetDialog : public Dialog
{
    Q_OBJECT

public:
    BudgetDialog(Connection& connection, const Session& session, QWidget* parent);
};

} // namespace belay
