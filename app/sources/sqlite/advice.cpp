#include "app/sources/sqlite/advice.h"

#include "app/sources/relational/forecast.h"
#include "app/sources/sqlite/guard.h"
#include "app/sources/sqlite/time_functions.h"
#include "app/sources/sqlite/unparsed.h"
#include "models/base/text.h"

namespace belay::sqlite {
namespace {

/// A write of every column, which so reaches every trigger and constraint.
QString sampleWrite(const Table& table, RowOperation operation)
{
    QStringList columns;
    for (const Column& column : table.columns) {
        if (!column.computed)
            columns << quoted(column.name);
    }
    const QString nulls = QStringList(columns.size(), "NULL").join(", ");
    const QString name = "main." + quoted(table.name);
    if (operation == RowOperation::Insert)
        return QString("INSERT INTO %1 (%2) VALUES (%3)").arg(name, columns.join(", "), nulls);
    if (operation == RowOperation::Update)
        return QString("UPDATE %1 SET (%2) = (%3)").arg(name, columns.join(", "), nulls);
    return QString("DELETE FROM %1 WHERE 1").arg(name);
}

QStringList refusedWrites(Guard& guard, const Table& table)
{
    std::map<RowOperation, QString> reasons;
    for (const RowOperation operation : {RowOperation::Insert, RowOperation::Update, RowOperation::Delete}) {
        try {
            guard.effect(sampleWrite(table, operation), Json::object());
        } catch (const Failure& failure) {
            if (failure.error.code != ErrorCode::Invalid && failure.error.code != ErrorCode::Refused)
                throw;
            reasons[operation] = failure.error.message;
        }
    }
    if (reasons.size() == 3 && reasons[RowOperation::Insert] == reasons[RowOperation::Delete])
        return {QString("Writes to %1 are refused. %2").arg(table.name, reasons[RowOperation::Insert])};
    QStringList remarks;
    for (const auto& [operation, reason] : reasons) {
        const RowOperation inverse = inverseOf(operation);
        remarks << QString("Belay refuses %1%2%3. %4")
                       .arg(operation == RowOperation::Update ? "some or all " : "",
                            writesCalled(operation, table.name),
                            reasons.contains(inverse)
                                ? QString()
                                : ", so " + writesCalled(inverse, table.name) + " cannot be undone",
                            reason);
    }
    for (const auto& [column, call] : table.unknownDefaults) {
        remarks << QString("Belay refuses inserts into %1 that leave out %2. %3")
                       .arg(table.name, column, wouldGiveNull("Its default", call));
    }
    return remarks;
}

QStringList oldOrphans(Database& database, const Table& table)
{
    std::map<QString, qint64> counts;
    try {
        for (Statement row = database.prepare(QString("PRAGMA main.foreign_key_check(%1)").arg(quoted(table.name)));
             row.step();) {
            if (!table.missingParents.contains(row.text(2)))
                ++counts[row.text(2)];
        }
    } catch (const Failure& failure) {
        // A key that cannot be checked is among the refused writes.
        if (primaryStatus(failure) != SQLITE_ERROR)
            throw;
    }
    QStringList remarks;
    for (const auto& [parent, count] : counts) {
        remarks << QString("In %1, the row of %2 that is referred to does not exist for %3. Deleting such a row or "
                           "changing its reference cannot be undone. PRAGMA foreign_key_check lists them: put the "
                           "missing rows back, or correct the references.")
                       .arg(table.name, parent, counted(count, "row"));
    }
    return remarks;
}

} // namespace

QStringList adviceOn(Database& database, const Schema& schema, bool writes)
{
    QStringList remarks;
    for (const auto& entry : schema.unparsed)
        remarks << cannotParse(entry.second) + '.';
    if (!writes)
        return remarks;
    Guard guard(database, schema, Author::Configuration, schema.sequenceRoot);
    for (const auto& [name, table] : schema.tables) {
        if (table.isVirtual)
            remarks << QString(
                           "Writes to %1 are refused, since a virtual table's changes cannot be captured in full.%2")
                           .arg(table.name, table.isFullText ? " Triggers may keep it up to date." : "");
        else if (!table.isView)
            remarks << refusedWrites(guard, table);
    }
    try {
        for (const auto& [name, table] : schema.tables) {
            if (!table.foreignKeys.empty())
                remarks << oldOrphans(database, table);
        }
    } catch (const Failure& failure) {
        if (failure.error.code != ErrorCode::Timeout && failure.cause != Failure::Cause::Race)
            throw;
        remarks << "There was no time to look for rows that refer to a missing row, whose deletion could not be "
                   "undone. PRAGMA foreign_key_check lists them.";
    }
    return remarks;
}

} // namespace belay::sqlite
