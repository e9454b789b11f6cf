#include "app/engine/store/postgres/postgres_store.h"

#include "app/engine/store/postgres/layout.h"
#include "app/engine/store/sql/lineage.h"
#include "app/engine/store/sql/sql_history.h"
#include "app/engine/store/sqlite/replaced.h"
#include "app/platform/logging/log.h"

namespace belay {
namespace {

/// A search of a large audit is silent until it has ended.
constexpr Milliseconds readersPatience = std::chrono::minutes(2);

} // namespace

PostgresStore::PostgresStore(const QString& folder, const QString& url, Fence fence, Milliseconds patience,
                             const std::stop_token& stop)
    : SqlStore(folder, std::make_unique<store::PostgresDatabase>(url, patience, stop)),
      m_url(url),
      m_fence(std::move(fence)),
      m_stop(stop)
{ }

Result<std::unique_ptr<Store>> PostgresStore::open(const QString& folder, const QString& url, Fence fence,
                                                   Milliseconds patience, const std::stop_token& stop)
{
    auto store = std::make_unique<PostgresStore>(folder, url, std::move(fence), patience, stop);
    if (const Result<> ready = store->prepare(); !ready)
        return ready.error();
    return std::unique_ptr<Store>(std::move(store));
}

Result<> PostgresStore::makeReady(store::PostgresDatabase& database)
{
    return database.attempt([&database] {
        store::layOut(database);
        store::requireNotMoved(database);
        return Done{};
    });
}

std::unique_ptr<History> PostgresStore::historyAt(const QString& url, const std::stop_token& stop)
{
    return std::make_unique<SqlHistory>(std::make_unique<store::PostgresDatabase>(url, readersPatience, stop));
}

Result<> PostgresStore::prepare()
{
    if (const Result<> ready = makeReady(static_cast<store::PostgresDatabase&>(*m_database)); !ready)
        return ready.error();
    return m_database->attempt([this] {
        // It has no seal, so a database that was put back to an earlier time is known only by the sources' receipts.
        // The rules that are noted in this folder are those of the last time that this server led.
        store::Provenance provenance;
        // Without the limit the server expects a billion rows, and spends 200 ms on compiling the query.
        store::Statement marks = m_database->prepare(
            "SELECT current_database(), tag = '' AND last = 0, is_backup FROM marks, lineage, counter LIMIT 1");
        if (!marks.next())
            throw store::damaged("its identity is missing");
        provenance.place = "postgresql " + marks.text(0);
        provenance.isBackup = marks.integer(2) == 1;
        provenance.isNew = marks.integer(1) == 1 && !provenance.isBackup;
        if (provenance.isBackup)
            provenance.replaced = store::replacedStores(m_folder);
        m_lineage = store::traceLineage(*m_database, m_folder, provenance);

        beginWriting();
        if (m_lineage.isNew)
            store::noteChecked(*m_database, m_lineage, {});
        else
            store::noteUnchecked(*m_database, m_lineage);
        m_database->commit();
        return Done{};
    });
}

void PostgresStore::noteChecked(const StoreChecked& checked)
{
    const Result<> noted = m_database->attempt([&] {
        beginWriting();
        if (checked.isBackup)
            m_database->run("UPDATE marks SET is_backup = false");
        store::noteChecked(*m_database, m_lineage, checked);
        m_database->commit();
        return Done{};
    });
    logIfFailed(lcStore(), "The check of the store was not noted, and will be repeated:", noted);
}

Result<> PostgresStore::write(const Commit& commit)
{
    Result<> written = SqlStore::write(commit);
    if (!written) {
        m_head.reset();
        if (written.error().code == ErrorCode::Disconnected)
            m_doubt = written.error();
    } else if (const std::vector<Event>& events = commit.change.events; !events.empty()) {
        m_head = store::ChainHead{events.back().seq, events.back().hash};
    }
    return written;
}

void PostgresStore::beginWriting()
{
    if (m_doubt)
        throw store::Failure{.verdict = m_doubt};
    SqlStore::beginWriting();
    if (m_fence)
        m_fence(*m_database);
}

Result<store::ChainHead> PostgresStore::chainHead()
{
    if (m_head)
        return *m_head;
    Result<store::ChainHead> head = SqlStore::chainHead();
    if (head)
        m_head = *head;
    return head;
}

} // namespace belay
