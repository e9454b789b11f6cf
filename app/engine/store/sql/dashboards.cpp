#include "app/engine/rules/decide.h"
#include "app/engine/store/sql/sql_history.h"
#include "app/engine/store/sql/sql_store.h"
#include "app/engine/store/stored.h"

namespace belay {
namespace {

std::optional<Dashboard> latestRevision(store::Database& database, const DashboardId& id)
{
    return database.find<Dashboard>("SELECT record FROM dashboards WHERE id = ?", id.text);
}

} // namespace

Result<std::optional<Dashboard>> SqlStore::findDashboard(const DashboardId& id)
{
    return m_database->attempt<std::optional<Dashboard>>([&] { return latestRevision(*m_database, id); });
}

void SqlStore::writeDashboards(const Change& change)
{
    for (const Dashboard& dashboard : change.dashboards) {
        const QString& id = dashboard.id.text;
        m_database->run("DELETE FROM dashboards WHERE id = ?", id);
        if (dashboard.deleted) {
            m_database->run("DELETE FROM dashboard_revisions WHERE id = ?", id);
            continue;
        }
        const QByteArray record = store::stored(dashboard);
        m_database->run("INSERT INTO dashboards VALUES (?, ?, ?)", dashboard.number, id, record);
        m_database->run("INSERT INTO dashboard_revisions VALUES (?, ?, ?)", id, qint64{dashboard.revision}, record);
    }
}

Result<Dashboard> SqlHistory::page(const GetDashboard& query)
{
    return m_database->attempt<Dashboard>([&]() -> Result<Dashboard> {
        const std::optional<Dashboard> latest = latestRevision(*m_database, query.id);
        if (!latest)
            return noSuch(query.id);
        if (query.revision.value_or(latest->revision) == latest->revision)
            return *latest;
        store::Statement row =
            m_database->prepare("SELECT record FROM dashboard_revisions WHERE id = ? AND revision = ?");
        row.bindAll(query.id.text, qint64{*query.revision});
        if (row.next())
            return row.record<Dashboard>(0);
        return Error{ErrorCode::NotFound,
                     QString("There is no revision %1. This dashboard's go from 1 to %2.")
                         .arg(*query.revision)
                         .arg(latest->revision)};
    });
}

} // namespace belay
