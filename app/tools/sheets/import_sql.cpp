#include "app/tools/sheets/import_sql.h"

#include "models/base/sql_text.h"

#include <numeric>

namespace belay::sheets {
namespace {

/// A statement for each row is easier to read, and slower.
constexpr std::size_t mostSpeltOut = 20;

QStringList equations(const ImportSql& sql, const FieldSet& set, const Entry& entry)
{
    QStringList parts;
    for (const qsizetype index : set)
        parts << sqlName(sql.fields[index].field().name) + " = " + sql.fields[index].literal(entry.values[index]);
    return parts;
}

/// `form` for each of the fields, with its name for each "%1".
QString eachAs(const ImportSql& sql, const FieldSet& set, const QString& form, const QString& separator = ", ")
{
    QStringList parts;
    for (const qsizetype index : set)
        parts << form.arg(sqlName(sql.fields[index].field().name));
    return parts.join(separator);
}

QString rowsOf(const ImportSql& sql, const FieldSet& set, Entries entries, bool isNumbered = false)
{
    QStringList rows;
    for (const Entry* entry : entries) {
        QStringList cells = isNumbered ? QStringList{QString::number(rows.size())} : QStringList();
        for (const qsizetype index : set)
            cells << sql.fields[index].literal(entry->values[index]);
        rows << '(' + cells.join(", ") + ')';
    }
    return rows.join(",\n");
}

QString sheetName(const ImportSql& sql)
{
    return sql.table.compare("sheet", Qt::CaseInsensitive) == 0 ? "imported" : "sheet";
}

/// Its first row matches no key. It is there to give the values their fields' types, which a cast would cut them to.
QString withSheet(const ImportSql& sql, const FieldSet& set, Entries entries, bool isNumbered = false)
{
    QStringList types;
    for (const qsizetype index : set) {
        types << QString("(SELECT t.%1 FROM %2 AS t WHERE 1 = 0)")
                     .arg(sqlName(sql.fields[index].field().name), sqlName(sql.table));
    }
    return QString("WITH %1 (%2%3) AS (VALUES\n(%4%5),\n%6)\n")
        .arg(sheetName(sql), isNumbered ? "belay_position, " : "", eachAs(sql, set, "%1"), isNumbered ? "-1, " : "",
             types.join(", "), rowsOf(sql, set, entries, isNumbered));
}

QString sameKey(const ImportSql& sql)
{
    return eachAs(sql, sql.key, "t.%1 = s.%1", " AND ");
}

} // namespace

QString ImportSql::lookUp(Entries entries) const
{
    FieldSet all(fields.size());
    std::iota(all.begin(), all.end(), 0);
    return withSheet(*this, key, entries, true)
        + QString("SELECT s.belay_position, %1 FROM %2 AS s JOIN %3 AS t ON %4")
              .arg(eachAs(*this, all, "t.%1"), sheetName(*this), sqlName(table), sameKey(*this));
}

QString ImportSql::update(const FieldSet& changed, Entries entries) const
{
    if (entries.size() <= mostSpeltOut) {
        QStringList statements;
        for (const Entry* entry : entries) {
            statements << QString("UPDATE %1 SET %2 WHERE %3")
                              .arg(sqlName(table), equations(*this, changed, *entry).join(", "),
                                   equations(*this, key, *entry).join(" AND "));
        }
        return statements.join(";\n");
    }
    FieldSet given = key;
    given.insert(given.end(), changed.begin(), changed.end());
    return withSheet(*this, given, entries)
        + QString("UPDATE %1 AS t SET %2 FROM %3 AS s WHERE %4")
              .arg(sqlName(table), eachAs(*this, changed, "%1 = s.%1"), sheetName(*this), sameKey(*this));
}

QString ImportSql::insert(const FieldSet& given, Entries entries) const
{
    return QString("INSERT INTO %1 (%2) VALUES\n%3")
        .arg(sqlName(table), eachAs(*this, given, "%1"), rowsOf(*this, given, entries));
}

QString sampleSql(const QString& table, const QStringList& fields)
{
    QStringList columns;
    for (const QString& field : fields)
        columns << "t." + sqlName(field);
    return QString("SELECT %1 FROM %2 AS t LIMIT 100").arg(columns.join(", "), sqlName(table));
}

} // namespace belay::sheets
