#include "app/sources/relational/undo.h"

#include "app/sources/relational/difference.h"
#include "app/sources/relational/failure.h"
#include "models/domain/cell.h"
#include "models/domain/text.h"

#include <map>

namespace belay::relational {
namespace {

QString briefly(const QString& text)
{
    constexpr qsizetype length = 60;
    return shortened(text, length);
}

} // namespace

QStringList alteredColumns(const RowChange& written)
{
    QStringList columns = written.columns;
    if (written.op == RowOperation::Update) {
        columns.removeIf([&written](const QString& column) {
            const QByteArray name = column.toUtf8();
            return identical(member(written.before, name.constData()), member(written.after, name.constData()));
        });
    }
    return columns;
}

Json keyAfter(const RowChange& written)
{
    Json key = written.key;
    for (const auto& part : key.items()) {
        if (written.after.contains(part.key()))
            part.value() = written.after.at(part.key());
    }
    return key;
}

QString rowCalled(const QString& table, Json key, const QStringList& hidden)
{
    for (const QString& column : hidden)
        key.erase(column.toStdString());
    return key.empty() ? "a row of " + table : QString("row %1 of %2").arg(briefly(keyText(key)), table);
}

void refuseUndo(const RowChange& written, const QString& problem)
{
    fail(ErrorCode::Conflict,
         QString("This cannot be undone: %1 %2.")
             .arg(rowCalled(written.table, keyAfter(written), written.hidden), problem));
}

void requireAsWritten(const RowChange& written, const Json& row, const QStringList& columns)
{
    if (row.is_null())
        refuseUndo(written, "has been deleted since, or has another key");
    for (const QString& column : columns) {
        const QByteArray name = column.toUtf8();
        const Json& was = member(written.after, name.constData());
        const Json& is = member(row, name.constData());
        if (identical(was, is))
            continue;
        if (written.hidden.contains(column))
            refuseUndo(written, "has changed since, in a hidden column");
        refuseUndo(written,
                   QString("has changed since, and %1 is now %2, not %3")
                       .arg(column, briefly(cellText(is)), briefly(cellText(was))));
    }
}

void keepHidden(RowChanges& inverse, const RowChanges& written)
{
    std::map<QString, QStringList> hiddenIn;
    const auto addTo = [](QStringList& columns, const QStringList& more) {
        columns << more;
        columns.removeDuplicates();
    };
    for (const RowChange& change : written)
        addTo(hiddenIn[change.table], change.hidden);
    for (RowChange& change : inverse)
        addTo(change.hidden, hiddenIn[change.table]);
}

} // namespace belay::relational
