#pragma once

#include "models/items/cell_pieces.h"
#include "models/items/change_groups.h"
#include "models/items/paged_model.h"

#include <set>

namespace belay {

/// An action's rows as one grid, with a line for each row. The first column names the row.
///
/// Each group of rows has columns of its own, and so a heading. That of the group at the top of the view is the model's
/// header, and the others are lines. On a small card, a row that is alone in its group and has many values lists them
/// downwards, so that none is out of sight.
class ChangesModel : public PagedModel
{
    Q_OBJECT

public:
    struct Line
    {
        enum Kind { Heading, Row, Field };

        Kind kind = Row;
        int group = 0;
        int place = -1; ///< Of its row among the changes.
        QString column; ///< Of a field.
    };

    struct Filter
    {
        QString text;
        std::optional<std::pair<QString, QString>> unusualIn; ///< A table and a column.

        [[nodiscard]] bool isSet() const { return !text.isEmpty() || unusualIn; }
    };

    explicit ChangesModel(Connection& connection, QObject* parent = nullptr);

    /// Loads every row. Does nothing if they are the ones already shown.
    void show(const Action& action);
    /// Shows one row with all of its columns, changed or not.
    void showWholeRow(const RowChange& change, ChangeSet set);
    [[nodiscard]] ChangeSet changeSet() const { return m_query.set; }
    /// On a large card, an update has only its key and the columns that change.
    [[nodiscard]] const RowChanges& changes() const { return m_changes; }
    [[nodiscard]] bool isNarrow() const { return m_query.narrow; }
    /// Those that pass the filter, in the order shown.
    [[nodiscard]] RowChanges shownChanges() const;
    [[nodiscard]] qint64 shownCount() const;

    void setFilter(const Filter& filter);
    [[nodiscard]] const Filter& filter() const { return m_filter; }
    /// Rising, then falling, then in the first order again.
    void cycleOrder(int group, int column);

    /// Gives a tick to each row that can be left out.
    void setDivisible(bool divisible);
    [[nodiscard]] bool isDivisible() const { return m_divisible; }
    /// A heading's stands for its rows that are shown. Empty for a line without one.
    [[nodiscard]] std::optional<Qt::CheckState> tickOf(const Line& line) const;
    void toggle(const Line& line);
    [[nodiscard]] bool isLeftOut(const Line& line) const { return m_leftOut.contains(line.place); }
    [[nodiscard]] std::vector<RowName> leftOut() const;
    /// Of the rows that could be left out.
    [[nodiscard]] qint64 tickedCount() const;

    [[nodiscard]] const Line& at(int row) const { return m_lines.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] const ChangeGroup& groupOf(const Line& line) const;
    [[nodiscard]] const RowChange& changeOf(const Line& line) const;
    /// The table's column that a cell stands for; empty if there is none.
    [[nodiscard]] QString columnOf(const Line& line, int column) const;
    [[nodiscard]] CellPieces piecesOf(const Line& line, int column) const;
    /// -1 if it is not shown.
    [[nodiscard]] int rowOf(const RowName& name) const;
    /// Makes the header the heading that this row is under.
    void setTopRow(int row);
    /// Empty while there are no lines.
    [[nodiscard]] std::optional<Line> header() const;

    void refresh() override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void ticksChanged();

private:
    void requestPage(Cursor after) override;
    void clear();
    void layOut();
    [[nodiscard]] bool isUpright(const ChangeGroup& group) const;
    [[nodiscard]] bool passes(const ChangeGroup& group, int place);
    [[nodiscard]] QString headingOf(const Line& line, int column) const;
    void announceTicks();

    ChangeSet m_wanted = ChangeSet::Previewed;
    ListChanges m_query;
    RowChanges m_changes;
    std::vector<ChangeGroup> m_groups;
    std::vector<Line> m_lines;
    std::vector<QString> m_searched; ///< Each row's text, once a filter has needed it.
    std::set<int> m_leftOut;
    Filter m_filter;
    int m_columns = 0;
    int m_topGroup = 0;
    bool m_divisible = false;
    bool m_isWholeRow = false;
};

} // namespace belay
