#include "app/sources/relational/undo_goals.h"

#include "app/sources/relational/values.h"
#include "models/base/cell.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::relational {
namespace {

/// Whether a row that has another value there may be another row, which was given the key after this one had gone.
bool identifies(const Relation& table, const QString& column)
{
    static const QRegularExpression telling(
        R"(\A((first|last|full|user|display)_?)?name\z|\A(e_?mail(_?address)?|login|uuid|guid|(created|inserted)_?(at|on)?)\z)",
        QRegularExpression::CaseInsensitiveOption);
    return column.contains(telling) || (table.uniqueColumns.contains(column) && !table.isReference(column));
}

/// A key with a NULL in it may fit several rows.
bool hasWholeKey(const Relation& table, const Json& row)
{
    return !table.key.isEmpty()
        && std::ranges::none_of(table.key, [&row](const QString& column) { return cellAt(row, column).is_null(); });
}

[[noreturn]] void refuseChanged(const RowChange& written, const QString& column, const Json& now)
{
    if (written.hidden.contains(column))
        refuseUndo(written, "has changed since, in a hidden column");
    refuseUndo(written,
               QString("has changed since, and %1 is now %2, not %3")
                   .arg(column, briefly(now), briefly(cellAt(written.after, column))));
}

void requireNewColumnsUnused(Session& session, const Goal& goal)
{
    for (const Column& column : goal.table->columns) {
        const Json& cell = cellAt(goal.start.cells, column.name);
        if (column.computed || cell.is_null() || goal.written.columns.contains(column.name))
            continue;
        if (const Json initial = session.initialValue(*goal.table, column);
            cell != initial && cellText(cell) != cellText(initial))
            refuseUndo(goal.written, "has a value in a column that has been added since");
    }
}

/// For a column of an updated row that no longer holds what the action wrote there.
void aimPastLaterChange(Goal& goal, const QString& column, bool isLaterTime, bool isIgnored)
{
    const RowChange& written = goal.written;
    const Json& now = cellAt(goal.start.cells, column);
    const bool isReference = goal.table->isReference(column);
    const bool isGenerated = written.generated.contains(column);
    if (isGenerated && (isLaterTime || written.indirect))
        return;
    if (!isIgnored && (!written.indirect || isReference))
        refuseChanged(written, column, now);
    const std::optional<Json> back = movedAlike(now, cellAt(written.after, column), cellAt(written.before, column));
    if (back && !isReference && !isIgnored) {
        goal.wanted[column.toStdString()] = *back;
        goal.shifted << column;
    } else if (isIgnored || isLaterTime || written.leftToTriggers.contains(column)) {
        goal.wanted.erase(column.toStdString());
    } else {
        // It may be a total of any kind, such as an interval or a list, with the action's share still in it.
        refuseChanged(written, column, now);
    }
}

} // namespace

void refuseUndo(const RowChange& written, const QString& problem)
{
    fail(ErrorCode::Conflict,
         QString("%1 %2 %3.").arg(undoRefusal, rowCalled(written.table, keyAfter(written), written.hidden), problem));
}

const Relation& tableFor(const RowChange& written, const Layout& layout)
{
    const Relation* table = layout.relation(written.table);
    if (!table || table->isView)
        refuseUndo(written, "was in a table that no longer exists");
    if (!std::ranges::all_of(written.columns + table->key, [&](const QString& name) {
            return table->column(name) && written.columns.contains(name);
        }))
        refuseUndo(written, "had a column that has been dropped or renamed since");
    return *table;
}

Json storedPart(const Relation& table, const Json& row)
{
    Json part = Json::object();
    for (const Column& column : table.columns) {
        if (const auto cell = row.find(column.name.toStdString()); cell != row.end() && !column.computed)
            part[cell.key()] = *cell;
    }
    return part;
}

QString rowIdentity(const Relation& table, const Json& row)
{
    return identityOf(row, hasWholeKey(table, row) ? table.key : namesIn(storedPart(table, row)));
}

std::vector<StoredRow> locate(Session& session, const Relation& table, const std::vector<const RowChange*>& written)
{
    std::vector<StoredRow> located(written.size());
    std::set<Json> taken;
    const QStringList stored = namesIn(storedPart(table, written.front()->after));
    // A row without a key is looked for where it was written, and then anywhere. Any that is alike will do.
    for (const bool anywhere : {false, true}) {
        std::map<QStringList, std::vector<Json>> sought;
        std::map<QStringList, std::multimap<QString, std::size_t>> missing;
        for (std::size_t index = 0; index < written.size(); ++index) {
            const Json key = keyAfter(*written[index]);
            const bool hasKey = std::ssize(key) == table.key.size() && hasWholeKey(table, written[index]->after);
            if (!located[index].cells.is_null() || (anywhere && hasKey))
                continue;
            const bool isByPlace = table.placeIsKey && written[index]->op == RowOperation::Update;
            const QStringList telling = hasKey ? table.key : isByPlace ? namesIn(key) : stored;
            sought[anywhere ? stored : namesIn(key)].push_back(anywhere ? written[index]->after : key);
            missing[telling].emplace(identityOf(isByPlace ? key : written[index]->after, telling), index);
        }
        for (const auto& [columns, rows] : sought) {
            for (const StoredRow& row : session.find(table, columns, rows)) {
                for (auto& [telling, indexes] : missing) {
                    const bool isPlace = !telling.isEmpty() && !table.column(telling.front());
                    const auto match = indexes.find(identityOf(isPlace ? row.key : row.cells, telling));
                    if (match == indexes.end() || !taken.insert(row.address).second)
                        continue;
                    located[match->second] = row;
                    indexes.erase(match);
                }
            }
        }
    }
    return located;
}

Goal goalFor(const Job& job, const Circumstances& now, const RowChange& written, StoredRow stored)
{
    const Relation& table = tableFor(written, job.session.layout());
    Goal goal{&table, written, written.indirect ? Goal::Turn::Side : Goal::Turn::Own, stored, std::move(stored)};
    goal.written.hidden << table.hiddenColumns();
    if (written.op == RowOperation::Delete) {
        goal.wanted = storedPart(table, written.before);
        return goal;
    }
    if (goal.start.cells.is_null())
        refuseUndo(goal.written,
                   table.key.isEmpty() ? "has been deleted or changed since"
                                       : "has been deleted since, or has another key");
    if (written.op == RowOperation::Update)
        goal.wanted = storedPart(table, goal.start.cells);
    else
        requireNewColumnsUnused(job.session, goal);

    Circumstances then = now;
    then.end = written.capturedAt.value_or(now.end);
    for (const QString& column : namesIn(storedPart(table, written.after))) {
        const Json& cell = cellAt(goal.start.cells, column);
        const bool isAltered = alters(written, column);
        if (written.generated.contains(column) || isTimeSince(cellAt(written.after, column), then.end, then))
            goal.stamps << column;
        if (sameValue(cell, cellAt(written.after, column))) {
            if (written.leftToTriggers.contains(column) && !table.isReference(column) && !table.key.contains(column))
                goal.wanted.erase(column.toStdString());
            else if (isAltered && written.op == RowOperation::Update)
                goal.wanted[column.toStdString()] = cellAt(written.before, column);
            continue;
        }
        const bool isIgnored = table.isAmong(job.ignored, column);
        // Rows that do not say when they were written may have been at any time.
        const bool isLaterTime = (written.capturedAt || written.generated.contains(column))
            && isTimeSince(cell, written.capturedAt.value_or(Timestamp()), now);
        if (written.op == RowOperation::Update && isAltered)
            aimPastLaterChange(goal, column, isLaterTime, isIgnored);
        else if (!isIgnored && (identifies(table, column) || (written.op == RowOperation::Insert && !isLaterTime)))
            refuseChanged(goal.written, column, cell);
    }
    return goal;
}

void refuseIfOvertaken(const Goal& goal)
{
    for (const QString& column : namesIn(goal.wanted)) {
        const Json& cell = cellAt(goal.start.cells, column);
        if (alters(goal.written, column) && !sameValue(cell, cellAt(goal.written.after, column)))
            refuseChanged(goal.written, column, cell);
    }
}

} // namespace belay::relational
