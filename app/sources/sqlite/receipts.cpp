#include "app/sources/sqlite/receipts.h"

#include <QScopeGuard>

#include <limits>

namespace belay::sqlite {
namespace {

/// While the result lives, a value may be as long as a whole change, and no trigger can write what no card showed.
auto receiptAccess(Database& database)
{
    database.configure(SQLITE_DBCONFIG_ENABLE_TRIGGER, false);
    sqlite3_limit(database.handle(), SQLITE_LIMIT_LENGTH, std::numeric_limits<int>::max());
    return qScopeGuard([&database] {
        sqlite3_limit(database.handle(), SQLITE_LIMIT_LENGTH, maxValueBytes);
        sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, 1, nullptr);
    });
}

} // namespace

bool claimReceipt(Database& database, const ActionId& id)
{
    const auto access = receiptAccess(database);
    database.run("CREATE TABLE IF NOT EXISTS main.belay_receipts "
                 "(action_id TEXT NOT NULL PRIMARY KEY, executed_at TEXT NOT NULL, changes TEXT NOT NULL)");
    database
        .prepare("INSERT INTO main.belay_receipts (action_id, executed_at, changes) VALUES (?, ?, '[]') "
                 "ON CONFLICT (action_id) DO NOTHING")
        .with(Json::array({id.text, toIsoText(currentTime())}))
        .step();
    // The effects must start from the same state as in their preview.
    sqlite3_set_last_insert_rowid(database.handle(), 0);
    return sqlite3_changes(database.handle()) == 1;
}

void fillReceipt(Database& database, const ActionId& id, const QByteArray& changes)
{
    const auto access = receiptAccess(database);
    Statement update = database.prepare("UPDATE main.belay_receipts SET changes = ?2 WHERE action_id = ?1");
    update.with(Json::array({id.text}));
    // Bound in place, since it may be tens of megabytes.
    database.check(
        sqlite3_bind_text64(update.handle(), 2, changes.constData(), changes.size(), SQLITE_STATIC, SQLITE_UTF8));
    update.step();
}

std::optional<QString> findReceipt(Database& database, const ActionId& id)
{
    const auto access = receiptAccess(database);
    if (!database.prepare("PRAGMA main.table_info(belay_receipts)").step())
        return std::nullopt;
    Statement query = database.prepare("SELECT changes FROM main.belay_receipts WHERE action_id = ?");
    if (!query.with(Json::array({id.text})).step())
        return std::nullopt;
    return query.text(0);
}

std::vector<Receipt> listReceipts(Database& database, Timestamp since)
{
    std::vector<Receipt> receipts;
    if (!database.prepare("PRAGMA main.table_info(belay_receipts)").step())
        return receipts;
    Statement query =
        database.prepare("SELECT action_id, executed_at FROM main.belay_receipts WHERE executed_at >= ? ORDER BY 2");
    for (query.with(Json::array({toIsoText(since)})); query.step();)
        receipts.push_back({{query.text(0)}, fromIsoText(query.text(1)).value_or(since)});
    return receipts;
}

} // namespace belay::sqlite
