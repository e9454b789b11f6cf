#pragma once

#include "models/items/widget_rows_model.h"

#include <QTableView>

namespace belay {

/// A widget's rows. A click on a heading, or Space in its column, sorts by it.
class WidgetTable : public QTableView
{
    Q_OBJECT

public:
    explicit WidgetTable(const QString& title);

    void dress(const Json& formats, const QStringList& buttons) { m_rows->dress(formats, buttons); }
    void display(const WidgetData& rows);
    [[nodiscard]] WidgetData sorted() const { return m_rows->sorted(); }

signals:
    /// By a click or Enter. `button` is negative for the row itself.
    void chosen(const belay::Json& row, int button);

private:
    void choose(const QModelIndex& index);
    void fitColumns();
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    WidgetRowsModel* m_rows = new WidgetRowsModel(this);
    std::vector<int> m_widths; ///< What each column's text needs.
};

} // namespace belay
