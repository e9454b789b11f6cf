#pragma once

#include "models/records/browsing.h"

#include <QListWidget>
#include <QTableWidget>

namespace belay {

/// Every source's tables and views, under the source's name.
class TypeList : public QListWidget
{
    Q_OBJECT

public:
    TypeList();

    void display(const std::vector<SourceOutline>& sources);
    void mark(const QString& source, const QString& type);
    /// Shows only those whose name holds the text.
    void narrow(const QString& text);
    void chooseFirst();

signals:
    /// The type is empty for a source that has none to show.
    void chosen(const QString& source, const QString& type);

private:
    /// False for a source's heading.
    bool choose(int row);

    QString m_wanted;
};

/// One type's fields, and what each refers to.
class FieldsTable : public QTableWidget
{
    Q_OBJECT

public:
    FieldsTable();

    void display(const ObjectType& type, const std::vector<Link>& links);
};

} // namespace belay
