#include "app/engine/store/row_context.h"
#include "app/engine/store/sql/listing.h"
#include "app/engine/store/sql/sql_audit.h"
#include "app/engine/store/sql/sql_history.h"

namespace belay {
namespace {

constexpr auto isActor = "instr('/' || lower(%1) || '/', '/' || lower(?) || '/') > 0";

/// The conditions on `changes` for the filter's table and row, each after an AND.
std::string rowConditions(const AuditFilter& filter, QStringList& values)
{
    std::string conditions;
    if (!filter.table.isEmpty()) {
        conditions += " AND changes.table_name = ? COLLATE NOCASE";
        values << filter.table;
    }
    if (!filter.row.isEmpty()) {
        // Keys are data, so here case counts.
        conditions += " AND (instr(', ' || row_key || ', ', ', ' || ? || ', ') > 0 "
                      "OR instr(row_key || ', ', '=' || ? || ', ') > 0)";
        values << filter.row << filter.row;
    }
    return conditions;
}

void narrowByEvent(store::Listing& listing, const AuditFilter& filter)
{
    if (!filter.actionName.isEmpty()) {
        listing.where("events.action <> '' AND lower(json_extract(events.details, '$.action')) = lower(?)",
                      {filter.actionName});
    }
    if (!filter.source.isEmpty())
        listing.where("lower(json_extract(events.details, '$.source')) = lower(?)", {filter.source});
    if (filter.since)
        listing.where("events.time >= ?", {toIsoText(*filter.since)});
    if (filter.until)
        listing.where("events.time < ?", {toIsoText(*filter.until)});
}

RowWrite writeIn(const store::Statement& row)
{
    const Action action = row.record<ActionRecord>(2).action;
    return {.number = row.integer(0),
            .time = fromIsoText(row.text(3)).value_or(Timestamp()),
            .actionId = action.id,
            .actionName = action.action,
            .source = action.source,
            .sessionId = action.sessionId,
            .proposedBy = action.proposedBy,
            .requestedBy = action.requestedBy,
            .editedBy = action.editedBy,
            .approvedBy = action.decidedBy(),
            .change = store::joinedRow(row.bytes(1))};
}

} // namespace

void store::narrowEvents(Listing& listing, const AuditFilter& filter)
{
    narrowByEvent(listing, filter);
    if (!filter.actor.isEmpty())
        listing.where(QString(isActor).arg("actor").toStdString(), {filter.actor});
    QStringList values;
    if (const std::string conditions = rowConditions(filter, values); !conditions.empty())
        listing.where("action <> '' AND action IN (SELECT action FROM changes WHERE TRUE" + conditions + ')', values);
}

Result<Page<RowWrite>> SqlHistory::page(const ListWrites& query)
{
    // An action that a person resolved as executed has only its preview to show.
    store::Listing listing("SELECT changes.rowid, " + store::rowParts(true) + R"sql(,
        actions.record, events.time FROM changes
        CROSS JOIN actions ON actions.id = changes.action AND actions.status = 'executed'
        CROSS JOIN events ON events.action <> '' AND events.action = changes.action
            AND events.type = CASE change_set WHEN 'written' THEN 'action_executed' ELSE 'action_resolved' END
        WHERE NOT EXISTS (SELECT 1 FROM removals WHERE kind = 'rows' AND subject = changes.action))sql",
                           "changes.rowid");
    narrowByEvent(listing, query.filter);
    if (!query.filter.actor.isEmpty()) {
        QStringList roles{"EXISTS (SELECT 1 FROM json_each(actions.record, '$.action.edited_by') "
                          "WHERE lower(value) = lower(?))"};
        for (const char* role : {"requested_by", "proposed_by", "decided_by"})
            roles << QString(isActor).arg(QString("json_extract(actions.record, '$.action.%1')").arg(role));
        listing.where('(' + roles.join(" OR ").toStdString() + ')', QStringList(roles.size(), query.filter.actor));
    }
    QStringList values;
    const std::string conditions = rowConditions(query.filter, values);
    listing.where("TRUE" + conditions, values);
    return listing.read(*m_database, Order::NewestFirst, query.after, query.limit, writeIn);
}

} // namespace belay
