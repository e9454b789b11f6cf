#pragma once

#include "models/items/objects_model.h"

#include <QTableView>

namespace belay {

/// One way to follow a link from a row.
struct Passage
{
    QString text;
    QStringList fields; ///< Of the row that it starts from.
    BrowseObjects destination;
    bool outward = false; ///< The row refers to the destination, and not the other way round.
};

/// The rows of one type, with the links that lead on from them.
class ObjectsTable : public QTableView
{
    Q_OBJECT

public:
    explicit ObjectsTable(ObjectsModel& model);

    void setLinks(std::vector<Link> links);
    [[nodiscard]] std::vector<Passage> passagesFrom(int row) const;
    [[nodiscard]] bool isLink(const QModelIndex& index) const;
    /// Sorts by the column: rising, then falling, then by the key again.
    void sortByField(int column);

signals:
    void followed(const belay::BrowseObjects& destination);

private:
    void fitColumns();
    /// Shares out the room that the columns do not need.
    void spreadColumns();
    void resizeEvent(QResizeEvent* event) override;
    using QTableView::edit;
    bool edit(const QModelIndex& index, EditTrigger trigger, QEvent* event) override;
    void open(const QModelIndex& index);
    void keyPressEvent(QKeyEvent* event) override;

    ObjectsModel& m_model;
    std::vector<Link> m_links;
    std::vector<int> m_widths; ///< What each column needs; empty once the user has set one.
    bool m_fitted = false;
};

} // namespace belay
