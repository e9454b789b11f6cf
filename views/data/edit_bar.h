#pragma once

#include "models/items/objects_model.h"
#include "views/common/banner.h"

#include <QStandardItemModel>
#include <QTableView>

namespace belay {

/// Below a table: its new rows, and the button that proposes all edits as one card. It is hidden while there are none.
class EditBar : public QWidget
{
    Q_OBJECT

public:
    EditBar(Connection& connection, ObjectsModel& model);

    void addRow();

signals:
    void proposed(const belay::ActionId& id);

private:
    void showNewRows();
    void showCount();
    void propose();

    Connection& m_connection;
    ObjectsModel& m_model;
    QStandardItemModel* m_newRows = new QStandardItemModel(this);
    QTableView* m_table = new QTableView;
    Label* m_count = new Label({}, Type::Body, Tone::Text, "editCount");
    Banner* m_refusal = new Banner("editRefusal", Banner::FullWidth);
    QAction* m_propose;
};

} // namespace belay
