#pragma once

#include "models/items/changes_model.h"
#include "views/common/dialog.h"

namespace belay {

/// One changed row with all of its columns, and the whole of the chosen column's two values.
class RowDialog : public Dialog
{
    Q_OBJECT

public:
    RowDialog(Connection& connection, const ChangesModel::Line& line, ChangeSet set, QWidget* parent);

private:
    struct Side
    {
        Label* caption;
        TextBox* value;
    };

    void showColumn(int row);

    ChangesModel* m_row;
    Side m_before;
    Side m_after;
};

} // namespace belay
