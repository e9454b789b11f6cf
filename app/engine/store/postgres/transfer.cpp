#include "app/engine/store/postgres/transfer.h"

#include "app/engine/store/sql/schema.h"
#include "app/engine/store/sqlite/migrations.h"
#include "app/engine/store/sqlite/replaced.h"
#include "app/engine/store/sqlite/sqlite_database.h"

namespace belay::store {
namespace {

/// `file` is one of the two, and knows the tables. Both databases take a number as text.
void copyTables(Database& from, Database& to, Database& file)
{
    for (const QString& table : tableNames()) {
        QStringList columns;
        Statement column = file.prepare("SELECT name FROM pragma_table_info(?)");
        for (column.bind(table); column.next();)
            columns << column.text(0);
        // A later format has dropped it.
        if (columns.isEmpty())
            continue;
        // It numbers the writes.
        if (table == "changes")
            columns << "rowid";

        const QString names = columns.join(", ");
        const std::string insert = QString("INSERT INTO %1 (%2) VALUES (%3)")
                                       .arg(table, names, QStringList(columns.size(), "?").join(", "))
                                       .toStdString();
        to.run("DELETE FROM " + table.toStdString());
        for (Statement row = from.stream(("SELECT " + names + " FROM " + table).toStdString()); row.next();) {
            Statement copy = to.prepare(insert);
            for (int place = 0; place < columns.size(); ++place)
                copy.bind(row.bytes(place).toByteArray());
            copy.perform();
        }
    }
}

/// So that a failure of the file is told as that.
void withFile(const QString& path, Database::Access access, const std::function<Result<>(Database&)>& work)
{
    SqliteDatabase file(path, access);
    if (const Result<> done = file.attempt([&] { return work(file); }); !done)
        throw Failure{.verdict = done.error()};
}

} // namespace

void claimStore(Database& database)
{
    const Error inUse{ErrorCode::Conflict, "A Belay is using the store on PostgreSQL. Stop every server first."};
    database.run("SELECT set_config('idle_in_transaction_session_timeout', '0', true), "
                 "set_config('statement_timeout', '0', true)");
    // Its answer is awaited, so that nothing is copied in vain.
    if (database.integer("UPDATE lease SET epoch = epoch + 1, told = '', files = '', places = '' WHERE epoch = "
                         "(SELECT epoch FROM lease WHERE until < clock_timestamp() FOR UPDATE SKIP LOCKED) RETURNING 1")
        == 0)
        throw Failure{.verdict = inUse};
}

void exportStore(Database& database, const QString& path)
{
    withFile(path, Database::Access::Write, [&](Database& file) -> Result<> {
        if (const Result<> made = migrate(file, path); !made)
            return made.error();
        file.runScript("PRAGMA journal_mode = DELETE");
        file.begin(Database::Access::Write);
        copyTables(database, file, file);
        if (database.integer("SELECT is_backup FROM marks") == 1)
            file.runScript("PRAGMA application_id = " + std::to_string(backupMark));
        file.commit();
        return Done{};
    });
}

void importStore(Database& database, const QString& path)
{
    withFile(path, Database::Access::Read, [&](Database& file) {
        copyTables(file, database, file);
        database.run("UPDATE marks SET is_backup = ?, is_moved = false",
                     qint64{file.integer("PRAGMA application_id") == backupMark});
        // Never lower, since a rollback would not take that back.
        database.run("SELECT setval(ids, greatest(nextval(ids), (SELECT max(rowid) FROM changes))) FROM "
                     "pg_get_serial_sequence((SELECT tableoid::regclass::text FROM changes LIMIT 1), 'rowid') ids");
        // The planner would otherwise take them for empty until the server gets round to them.
        database.runScript("ANALYZE sessions, actions, changes, messages, events");
        return Done{};
    });
}

} // namespace belay::store
