#include "app/sources/sqlite/failed_row.h"

#include "app/sources/relational/values.h"
#include "app/sources/sqlite/capture.h"
#include "app/sources/sqlite/row_access.h"

#include <QScopeGuard>

namespace belay::sqlite {
namespace {

QString changedRowCalled(const RowChange& change)
{
    return change.op == RowOperation::Insert ? "a new row of " + change.table
                                             : rowCalled(change.table, change.key, change.hidden);
}

/// The cells of `row` under `from`, by the names in `to`. Null if one is NULL, since that refers to nothing.
Json referenceIn(const Json& row, const QStringList& from, const QStringList& to)
{
    Json reference;
    for (qsizetype part = 0; part < from.size(); ++part) {
        if (cellAt(row, from[part]).is_null())
            return nullptr;
        reference[to[part].toStdString()] = cellAt(row, from[part]);
    }
    return reference;
}

/// A row of `child` that has this reference, if that leads nowhere.
std::optional<StoredRow> orphanWith(Database& database, const Schema& schema, const Table& child, const ForeignKey& key,
                                    const Json& reference)
{
    if (reference.is_null()
        || !findRows(database, *schema.find(key.parent), key.to, {referenceIn(reference, key.from, key.to)}, 1).empty())
        return std::nullopt;
    const std::vector<StoredRow> children = findRows(database, child, key.from, {reference}, 1);
    return children.empty() ? std::nullopt : std::optional(children.front());
}

QString lacksParent(const RowChange& change, const ForeignKey& key, bool wasOrphan)
{
    QStringList given;
    for (const QString& column : key.from) {
        if (!change.hidden.contains(column))
            given << column + " is " + briefly(cellAt(change.after, column));
    }
    return QString("%1 refers to a row of %2 that does not exist%3. %4")
        .arg(changedRowCalled(change), key.parent, given.isEmpty() ? QString() : " (" + given.join(", ") + ')',
             wasOrphan ? "It did so before: leave the reference out of the SET, correct it, or put that row back"
                       : "Insert that row first, or correct the reference");
}

/// The rows that SQLite has begun to write and not finished, which temporary triggers report.
class RowsInHand
{
public:
    RowsInHand(Database& database, const ColumnNames& copies) : m_database(database), m_copies(copies)
    {
        database.check(
            sqlite3_create_function(database.handle(), "belay_at", -1, SQLITE_UTF8, this, report, nullptr, nullptr));
    }
    ~RowsInHand()
    {
        sqlite3_create_function(m_database.handle(), "belay_at", -1, SQLITE_UTF8, nullptr, nullptr, nullptr, nullptr);
    }
    Q_DISABLE_COPY_MOVE(RowsInHand)

    void watch(const Table& table)
    {
        for (const QString event : {"INSERT", "UPDATE", "DELETE"}) {
            Watched& watched = m_watched.emplace_back(Watched{&table, event == "INSERT", table.key});
            if (watched.key.isEmpty() && !watched.isNew)
                watched.key << table.rowidName();
            watched.key.removeIf([&](const QString& name) {
                return table.hides(name) || m_copies.contains({&table, name});
            });
            QString arguments = QString::number(m_watched.size() - 1);
            for (const QString& column : watched.key)
                arguments += (watched.isNew ? ", NEW." : ", OLD.") + quoted(column);
            for (const QString time : {"BEFORE", "AFTER"}) {
                m_database.run(
                    QString("CREATE TEMP TRIGGER belay_%1_%2 %1 %3 ON main.%4 BEGIN SELECT belay_at(%5); END")
                        .arg(time, QString::number(m_watched.size()), event, quoted(table.name),
                             time == "BEFORE" ? arguments : QString()));
            }
        }
    }

    /// With none in hand, an AFTER trigger of the last one was at work.
    [[nodiscard]] QString current() const { return m_rows.isEmpty() ? m_finished : m_rows.back(); }

private:
    struct Watched
    {
        const Table* table = nullptr;
        bool isNew = false;
        QStringList key;
        int count = 0;
    };

    static void report(sqlite3_context* call, int count, sqlite3_value** arguments)
    {
        auto* self = static_cast<RowsInHand*>(sqlite3_user_data(call));
        if (count == 0) {
            self->m_finished = self->m_rows.isEmpty() ? QString() : self->m_rows.takeLast();
            return;
        }
        Watched& watched = self->m_watched.at(sqlite3_value_int(arguments[0]));
        Json key = Json::object();
        for (int part = 1; part < count; ++part)
            key[watched.key[part - 1].toStdString()] = cellOf(arguments[part]);
        const QString row = rowCalled(watched.table->name, key, {});
        ++watched.count;
        // Before an insert, a rowid that SQLite has yet to choose is -1.
        const bool hasKey = !key.empty() && key.front() != -1 && !key.front().is_null();
        self->m_rows << (!watched.isNew ? row
                             : hasKey   ? "the new " + row
                                        : QString("new row number %1 of ").arg(watched.count) + watched.table->name);
    }

    Database& m_database;
    const ColumnNames& m_copies;
    std::vector<Watched> m_watched;
    QStringList m_rows;
    QString m_finished;
};

QString rowThatFails(Database& database, Guarded& effect, const Failure& first, const ColumnNames& copies)
{
    RowsInHand rows(database, copies);
    const auto end = qScopeGuard([&effect] { sqlite3_reset(effect.statement.handle()); });
    for (const Table* table : effect.tables) {
        if (table->isOrdinary())
            rows.watch(*table);
    }
    try {
        while (effect.step()) { }
    } catch (const Failure& failure) {
        if (failure.error.message == first.error.message && !rows.current().isEmpty())
            return " It fails at " + rows.current() + '.';
    }
    return {};
}

QString referenceThatFails(Database& database, const Schema& schema, Guarded& effect, const ColumnNames& copies,
                           int maxRows)
{
    database.run("PRAGMA defer_foreign_keys = ON");
    Capture capture(database, schema, maxRows);
    while (effect.step()) { }
    return brokenReference(database, schema, capture.netChanges(copies));
}

} // namespace

QString brokenReference(Database& database, const Schema& schema, const std::vector<CapturedRow>& rows)
{
    QString old;
    for (const auto& [name, child] : schema.tables) {
        for (const ForeignKey& key : child.foreignKeys) {
            for (const CapturedRow& row : rows) {
                const RowChange& change = row.change;
                const Json given = change.table == child.name ? referenceIn(change.after, key.from, key.from) : Json();
                const Json left = change.table == key.parent ? referenceIn(change.before, key.to, key.from) : Json();
                if (const std::optional<StoredRow> orphan = orphanWith(database, schema, child, key, left)) {
                    return QString(" Here %1 is still needed by %2. Delete or change that row first.")
                        .arg(changedRowCalled(change), rowCalled(child.name, orphan->key, child.hiddenColumns()));
                }
                if (!orphanWith(database, schema, child, key, given))
                    continue;
                if (given != referenceIn(change.before, key.from, key.from))
                    return " Here " + lacksParent(change, key, false) + '.';
                old = " Here " + lacksParent(change, key, true) + '.';
            }
        }
    }
    return old;
}

void nameFailedRow(Failure& failure, Database& database, const Schema& schema, Guarded& effect,
                   const ColumnNames& copies, int maxRows)
{
    QString place;
    try {
        sqlite3_reset(effect.statement.handle());
        if (database.isInTransaction()) {
            place = failure.cause == Failure::Cause::Reference
                ? referenceThatFails(database, schema, effect, copies, maxRows)
                : rowThatFails(database, effect, failure, copies);
        }
    } catch (const Failure&) {
        // The first failure is the one to report.
    }
    failure.error.message += place.isEmpty() ? " It fails in a write to " + effect.target->name + '.' : place;
}

} // namespace belay::sqlite
