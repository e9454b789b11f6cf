#include "app/sources/postgres/row_sql.h"
#include "models/base/sql_text.h"

namespace belay::postgres {

Json keyOf(const Table& table, const Json& row, const Json& place)
{
    Json key = Json::object();
    for (const QString& column : table.key)
        key[column.toStdString()] = row.at(column.toStdString());
    if (table.key.isEmpty())
        key[placeColumn] = place;
    return key;
}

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
        names << "t." + sqlName(column);
    return names.join(", ");
}

QStringList castsFromV(const Table& table, const QStringList& columns)
{
    QStringList casts;
    for (const QString& name : columns) {
        const Column* column = table.column(name);
        casts << QString("(v.value->>%1)::%2").arg(QString::number(casts.size()), column ? column->type : "tid");
    }
    return casts;
}

QString isOneOf(const Table& table, const QStringList& columns, const QString& rows)
{
    return QString("(%1) IN (SELECT %2 FROM json_array_elements(%3::json) v)")
        .arg(columnsOfT(columns), castsFromV(table, columns).join(", "), rows);
}

} // namespace belay::postgres
