#include "models/items/cell_pieces.h"

#include "models/items/wording.h"
#include "models/presentation/outlook.h"
#include "models/presentation/row_wording.h"

namespace belay {
namespace {

void addValuePieces(CellPieces& pieces, const ShownValue& value, CellPiece::Style style,
                    const std::optional<RowName>& referred)
{
    using Kind = ShownValue::Kind;
    if (value.kind == Kind::Null || value.kind == Kind::Promise) {
        pieces.push_back({CellPiece::Style::Tag, value.text});
    } else if (!value.label.isEmpty()) {
        pieces.push_back({style, value.label, referred});
        pieces.push_back({CellPiece::Style::Faint, '(' + value.text + ')'});
    } else if (value.kind != Kind::Absent) {
        pieces.push_back({style, value.text, referred});
    }
}

} // namespace

CellPieces namePieces(const RowChange& change, ChangeSet set)
{
    const QString key = RowWording::key(change, set);
    if (change.label.isEmpty() || change.label == key)
        return {{CellPiece::Style::Plain, key}};
    return {{CellPiece::Style::Plain, Wording::line(change.label)}, {CellPiece::Style::Faint, '(' + key + ')'}};
}

CellPieces valuePieces(const RowChange& change, const QString& column, ChangeSet set)
{
    using Style = CellPiece::Style;
    CellPieces pieces;
    if (!change.columns.contains(column))
        return pieces;
    const ShownCell cell = RowWording::cell(change, column, set);
    if (change.op == RowOperation::Delete) {
        addValuePieces(pieces, cell.before, Style::Gone, referredRow(change, column, Side::Before));
    } else if (cell.after.kind == ShownValue::Kind::Promise) {
        pieces.push_back({Style::Tag, cell.after.text});
        if (outlookFor(change, column).kind == Outlook::SetWhenRun) {
            const QString trial = RowWording::cell(change, column, ChangeSet::Written).after.text;
            pieces.push_back({Style::Faint, QCoreApplication::translate("CellPiece", "like %1").arg(trial)});
        }
    } else if (!changedColumns(change).contains(column)) {
        const ShownValue& kept = cell.after.kind == ShownValue::Kind::Absent ? cell.before : cell.after;
        addValuePieces(pieces, kept, Style::Faint, referredRow(change, column, Side::After));
    } else {
        if (change.op == RowOperation::Update) {
            addValuePieces(pieces, cell.before, Style::Old, referredRow(change, column, Side::Before));
            pieces.push_back({Style::Faint, "→"});
        }
        addValuePieces(pieces, cell.after, Style::New, referredRow(change, column, Side::After));
    }
    return pieces;
}

QString textOf(const CellPieces& pieces)
{
    QStringList texts;
    for (const CellPiece& piece : pieces)
        texts << piece.text;
    return texts.join(' ');
}

} // namespace belay
