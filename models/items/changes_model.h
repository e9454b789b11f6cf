#pragma once

#include "models/items/paged_model.h"
#include "models/presentation/outlook.h"

#include <deque>

namespace belay {

/// An action's rows as a before/after table, with one line for each value that changes.
///
/// A row has a heading, then a line for each column. Updates of one and the same column share a heading instead,
/// and take a line each. Under a value that is set when run, one more line has what the trial gave.
class ChangesModel : public PagedModel
{
    Q_OBJECT

public:
    enum Column { NameColumn, BeforeColumn, AfterColumn, ColumnCount };

    enum class ValueKind { Absent, Null, SetWhenRun, NewRow, Moves, Unchanged, Changed };

    struct Line
    {
        enum Kind { RowHeading, ColumnHeading, ColumnValue, RowValue };
        Kind kind = RowHeading;
        const RowChange* change = nullptr;
        QString column;
        bool changed = true;
        bool isTrial = false;

        [[nodiscard]] bool isHeading() const { return kind == RowHeading || kind == ColumnHeading; }
    };

    explicit ChangesModel(Connection& connection, QObject* parent = nullptr);

    /// Loads every row. Does nothing if they are the ones already shown.
    void show(const ListChanges& query);
    /// Shows one row with all of its columns, changed or not.
    void showWholeRow(const RowChange& change, ChangeSet set);

    [[nodiscard]] ChangeSet changeSet() const { return m_query.set; }
    [[nodiscard]] const std::deque<RowChange>& changes() const { return m_changes; }
    [[nodiscard]] const Line& at(int row) const { return m_lines.at(static_cast<std::size_t>(row)); }
    /// For an index in the before or after column of a line that is no heading.
    [[nodiscard]] const Json& cell(const QModelIndex& index) const;
    [[nodiscard]] ValueKind valueKind(const QModelIndex& index) const;
    /// For a line that stands for a whole row: the row's name or title, if it has one, since a key says little.
    [[nodiscard]] QString caption(int row) const;

    void refresh() override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void requestPage(Cursor after) override;
    void clear();
    void append(RowChanges changes);
    [[nodiscard]] Outlook outlookOf(const Line& line) const;
    [[nodiscard]] QString name(const Line& line) const;
    [[nodiscard]] QString value(const QModelIndex& index) const;

    ChangeSet m_wanted = ChangeSet::Previewed;
    ListChanges m_query;
    std::deque<RowChange> m_changes; ///< A deque, because the lines point into it.
    std::vector<Line> m_lines;
};

} // namespace belay
