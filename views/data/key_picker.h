#pragma once

#include "models/client/connection.h"

#include <QLineEdit>
#include <QStandardItemModel>

namespace belay {

/// An arrow at the end of the field, which opens something to choose from.
QAction* addOpener(QLineEdit* edit, const QString& text);

/// A field for an object's key. It offers the objects that hold what has been typed, in any of their fields.
class KeyPicker : public QLineEdit
{
    Q_OBJECT

public:
    KeyPicker(Connection& connection, BrowseObjects objects, QString keyField);

private:
    void search(const QString& text);
    void offer(const ObjectPage& page);
    void keyPressEvent(QKeyEvent* event) override;

    Connection& m_connection;
    BrowseObjects m_objects;
    QString m_keyField;
    QStandardItemModel* m_matches;
    bool m_isSearching = false;
};

} // namespace belay
