#include "app/engine/store/event_chain.h"

#include "app/engine/store/card_seals.h"
#include "app/engine/store/stored.h"
#include "models/base/digest.h"

namespace belay::store {
namespace {

Json idOrNull(const QString& id)
{
    return id.isEmpty() ? Json() : Json(id);
}

Json bodyIn(const StoredEvent& row)
{
    return {{"seq", row.seq},
            {"time", row.time},
            {"type", row.type},
            {"severity", row.severity},
            {"actor", row.actor},
            {"session_id", idOrNull(row.session)},
            {"action_id", idOrNull(row.action)},
            {"summary", row.summary},
            {"details", readJson(row.details)}};
}

QString chained(const QString& previous, const Json& body)
{
    return digestOf(previous.toLatin1() + toBytes(body));
}

/// What is wrong with the event that follows the intact ones of `report`, if anything.
QString flawIn(AuditReader& audit, const StoredEvent& row, const AuditReport& report)
{
    const qint64 seq = report.events + 1;
    if (row.seq != seq)
        return QString("Event %1 is missing.").arg(seq);
    try {
        const Json body = bodyIn(row);
        if (chained(report.head, body) != row.hash)
            return QString("Event %1 was altered after it was written.").arg(seq);
        if (body["details"].contains("rows_digest") && !rowsMatch(audit, eventOf(row)))
            return QString("The rows that event %1 records were altered after it was written.").arg(seq);
    } catch (const Failure& failure) {
        if (failure.verdict)
            throw;
        return QString("Event %1, or a row that it records, cannot be read: %2")
            .arg(QString::number(seq), failure.detail);
    }
    return {};
}

} // namespace

void chainEvents(ChainHead head, std::vector<Event>& events)
{
    for (Event& event : events) {
        event.seq = ++head.seq;
        Json body = encode(event);
        body.erase("hash");
        event.hash = head.hash = chained(head.hash, body);
    }
}

Event eventOf(const StoredEvent& row)
{
    auto event = decodedRecord<Event>(bodyIn(row));
    event.hash = row.hash;
    return event;
}

AuditReport verifyChain(AuditReader& audit, const QString& notedHead)
{
    const QString noted = notedHead.trimmed().toLower();
    bool foundNoted = noted.isEmpty();
    AuditReport report;
    audit.eachEvent([&](const StoredEvent& row) {
        report.problem = flawIn(audit, row, report);
        if (!report.problem.isEmpty())
            return false;
        ++report.events;
        report.deletedSessions += row.type == nameOf(EventType::SessionDeleted) ? 1 : 0;
        report.agedActions += row.type == nameOf(EventType::RowsRemoved) ? 1 : 0;
        report.erasedActions += row.type == nameOf(EventType::ActionErased) ? 1 : 0;
        report.head = row.hash;
        foundNoted = foundNoted || report.head == noted;
        return true;
    });
    if (!report.problem.isEmpty())
        return report;
    report.problem = foundNoted
        ? flawInCards(audit)
        : "The head noted earlier is not in the chain. Either it was mistyped or is another workspace's, "
          "or the audit has been cut short or rewritten since.";
    report.ok = report.problem.isEmpty();
    return report;
}

} // namespace belay::store
