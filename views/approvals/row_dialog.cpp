#include "views/approvals/row_dialog.h"

#include "models/base/text.h"
#include "models/presentation/cell_wording.h"
#include "views/approvals/changes_table.h"
#include "views/common/layout.h"

namespace belay {

RowDialog::RowDialog(Connection& connection, const ChangesModel::Line& line, ChangeSet set, QWidget* parent)
    : Dialog("rowDialog", tr("A row of %1").arg(revealInvisible(line.change->table)), parent),
      m_row(new ChangesModel(connection, this)),
      m_before{new Label({}, Type::SmallStrong, Tone::Muted, "beforeKind"), new TextBox("beforeValue", tr("Before"))},
      m_after{new Label({}, Type::SmallStrong, Tone::Muted, "afterKind"), new TextBox("afterValue", tr("After"))}
{
    m_row->showWholeRow(*line.change, set);
    auto* table = new ChangesTable(*m_row, "wholeRow");
    QBoxLayout* values = row({Grow{boxed(column({m_before.caption, m_before.value}))},
                              Grow{boxed(column({m_after.caption, m_after.value}))}},
                             space::m);
    body()->addWidget(table, 3);
    body()->addSpacing(space::xs);
    body()->addLayout(values, 2);
    resize(820, 620);

    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) { showColumn(current.row()); });
    const QString wanted = line.column.isEmpty() ? changedColumns(*line.change).value(0) : line.column;
    table->selectRow(static_cast<int>(line.change->columns.indexOf(wanted)) + 1);
    table->setFocus();
}

void RowDialog::showColumn(int row)
{
    if (row < 0 || m_row->at(row).isHeading())
        return;
    struct Value
    {
        QString kind;
        QString text;
    };
    const auto valueIn = [&](int column) -> Value {
        const QModelIndex index = m_row->index(row, column);
        using Kind = ChangesModel::ValueKind;
        const Kind kind = m_row->valueKind(index);
        if (kind == Kind::Absent)
            return {tr("No row"), {}};
        if (kind == Kind::SetWhenRun || kind == Kind::NewRow || kind == Kind::Moves)
            return {tr("%1. The trial gave").arg(index.data().toString()), CellWording::whole(m_row->cell(index))};
        return {CellWording::kind(m_row->cell(index)), CellWording::whole(m_row->cell(index))};
    };
    const Value before = valueIn(ChangesModel::BeforeColumn);
    const Value after = valueIn(ChangesModel::AfterColumn);
    const qsizetype common = CellWording::commonStart(before.text, after.text);
    const qsizetype difference = common > 0 && before.text != after.text ? common : -1;
    m_before.caption->setText(tr("Before · %1").arg(before.kind));
    m_after.caption->setText(tr("After · %1").arg(after.kind));
    m_before.value->display(before.text, difference);
    m_after.value->display(after.text, difference);
}

} // namespace belay
