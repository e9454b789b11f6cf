#include "views/approvals/row_dialog.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/cell_wording.h"
#include "models/presentation/row_wording.h"
#include "views/approvals/changes_table.h"
#include "views/approvals/diff_view.h"
#include "views/common/layout.h"
#include "views/common/widget_table.h"

#include <QAction>

namespace belay {

RowDialog::RowDialog(Connection& connection, const RowChange& change, ChangeSet set, const QString& chosenColumn,
                     QWidget* parent)
    : Dialog("rowDialog", tr("A row of %1").arg(revealInvisible(change.table)), parent),
      m_row(new ChangesModel(connection, this)),
      m_before{new Label({}, Type::SmallStrong, Tone::Muted, "beforeKind"), new TextBox("beforeValue", tr("Before"))},
      m_after{new Label({}, Type::SmallStrong, Tone::Muted, "afterKind"), new TextBox("afterValue", tr("After"))},
      m_difference(new DiffView("valueDifference", tr("What differs")))
{
    m_row->showWholeRow(change, set);
    auto* table = new ChangesTable(*m_row, "wholeRow");
    table->setFrameShape(QFrame::StyledPanel);
    m_halves = boxed(row({Grow{boxed(column({m_before.caption, m_before.value}))},
                          Grow{boxed(column({m_after.caption, m_after.value}))}},
                         space::m));
    m_difference->setMaximumHeight(200);
    body()->addWidget(table, 3);
    body()->addWidget(m_difference);
    body()->addWidget(m_halves, 2);
    resize(820, 660);

    connect(table, &ChangesTable::referenceChosen, this, &RowDialog::referenceChosen);
    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) { showColumn(current.row()); });
    const QString wanted = chosenColumn.isEmpty() ? changedColumns(change).value(0) : chosenColumn;
    table->setCurrentIndex(m_row->index(static_cast<int>(change.columns.indexOf(wanted)) + 1, 1));
    table->setFocus();
}

void RowDialog::showColumn(int row)
{
    if (row < 0 || m_row->at(row).kind != ChangesModel::Line::Field)
        return;
    const RowChange& change = m_row->changeOf(m_row->at(row));
    const QString& name = m_row->at(row).column;
    const ShownCell cell = RowWording::cell(change, name, m_row->changeSet());
    const auto kindOf = [&](const Json& values, const ShownValue& shown) {
        if (values.is_null())
            return tr("No row");
        if (shown.kind == ShownValue::Kind::Promise)
            return tr("%1. The trial gave").arg(shown.text);
        const bool isDecimal = shown.kind == ShownValue::Kind::Number && cellAt(values, name).is_string();
        return isDecimal ? tr("Decimal number") : CellWording::kind(cellAt(values, name));
    };
    const QString before = change.before.is_null() ? QString() : RowWording::whole(change, name, Side::Before);
    const QString after = change.after.is_null() ? QString() : RowWording::whole(change, name, Side::After);
    const qsizetype common = CellWording::commonStart(before, after);
    const qsizetype firstDifference = common > 0 && before != after ? common : -1;
    m_before.caption->setText(tr("Before · %1").arg(kindOf(change.before, cell.before)));
    m_after.caption->setText(tr("After · %1").arg(kindOf(change.after, cell.after)));
    m_before.value->display(before, firstDifference);
    m_after.value->display(after, firstDifference);

    const bool hasLines = before != after && before.contains('\n') && after.contains('\n');
    m_difference->display(hasLines ? RowWording::difference(change, name) : std::vector<DiffLine>());
    m_difference->setVisible(hasLines);
}

ReferenceDialog::ReferenceDialog(Connection& connection, const BrowseObjects& place, QWidget* parent)
    : Dialog("referenceDialog", tr("%1 where %2").arg(Wording::line(place.type), CellWording::key(place.match)), parent)
{
    auto* inData = new QAction(tr("Open in Data"), this);
    inData->setObjectName("openInData");
    addSideButton(inData);
    resize(560, 480);
    connect(inData, &QAction::triggered, this, [this, place] {
        accept();
        emit dataRequested(place);
    });
    connection.query(place, this, [this](const Result<ObjectPage>& page) { display(page); });
}

void ReferenceDialog::display(const Result<ObjectPage>& page)
{
    if (!page)
        return refuse(page.error().message);
    if (page->rows.empty())
        return refuse(tr("There is no such row now."));
    WidgetData fields{.columns = {tr("Column"), tr("Value now")}};
    for (qsizetype at = 0; at < page->columns.size(); ++at) {
        const Json& value = page->rows.front().at(static_cast<std::size_t>(at));
        const Json& excerpt = member(value, "excerpt");
        const Json text = excerpt.is_string() ? excerpt : Json(cellText(value));
        fields.rows.push_back(Json::array({page->columns[at], value.is_null() ? value : text}));
    }
    auto* table = new WidgetTable(tr("The row's values"));
    table->setObjectName("referredRow");
    table->setFrameShape(QFrame::StyledPanel);
    table->display(fields);
    body()->addWidget(table, 1);
}

} // namespace belay
