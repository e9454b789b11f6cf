#pragma once

#include "models/items/changes_model.h"
#include "views/common/dialog.h"

namespace belay {

class DiffView;

/// One changed row with all of its columns, and the whole of the chosen column's two values.
class RowDialog : public Dialog
{
    Q_OBJECT

public:
    RowDialog(Connection& connection, const RowChange& change, ChangeSet set, const QString& chosenColumn,
              QWidget* parent);

signals:
    void referenceChosen(const belay::RowName& row);

private:
    struct Half
    {
        Label* caption;
        TextBox* value;
    };

    void showColumn(int row);

    ChangesModel* m_row;
    Half m_before;
    Half m_after;
    QWidget* m_halves = nullptr;
    DiffView* m_difference;
};

/// The row that a foreign key refers to, as it is now.
class ReferenceDialog : public Dialog
{
    Q_OBJECT

public:
    ReferenceDialog(Connection& connection, const BrowseObjects& place, QWidget* parent);

signals:
    void dataRequested(const belay::BrowseObjects& place);

private:
    void display(const Result<ObjectPage>& page);
};

} // namespace belay
