#include "app/sources/postgres/row_sql.h"

namespace belay::postgres {

Json textsOf(const Json& row, const QStringList& columns)
{
    Json texts = Json::array();
    for (const QString& column : columns) {
        const Json& cell = member(row, column.toUtf8().constData());
        texts.push_back(cell.is_null() ? Json() : Json(textOf(cell).toStdString()));
    }
    return texts;
}

QString columnsOfT(const QStringList& columns)
{
    QStringList names;
    for (const QString& column : columns)
        names << "t." + quoted(column);
    return names.join(", ");
}

QStringList castsFromV(const Table& table, const QStringList& columns)
{
    QStringList casts;
    for (const QString& column : columns)
        casts << QString("(v.value->>%1)::%2").arg(QString::number(casts.size()), table.column(column)->type);
    return casts;
}

QString isOneOf(const Table& table, const QStringList& columns)
{
    return QString("(%1) IN (SELECT %2 FROM json_array_elements($1::json) v)")
        .arg(columnsOfT(columns), castsFromV(table, columns).join(", "));
}

} // namespace belay::postgres
