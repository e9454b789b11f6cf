#include "app/engine/store/event_chain.h"

#include "app/engine/store/card_seals.h"
#include "models/base/digest.h"

namespace belay::store {
namespace {

Json idOrNull(const QString& id)
{
    return id.isEmpty() ? Json() : Json(id);
}

Json bodyIn(const Statement& row)
{
    return {{"seq", row.integer(0)},
            {"time", row.text(1)},
            {"type", row.text(2)},
            {"severity", row.text(3)},
            {"actor", row.text(4)},
            {"session_id", idOrNull(row.text(5))},
            {"action_id", idOrNull(row.text(6))},
            {"summary", row.text(7)},
            {"details", row.json(8)}};
}

QString chained(const QString& previous, const Json& body)
{
    return digestOf(previous.toLatin1() + toBytes(body));
}

/// What is wrong with the event that follows the intact ones of `report`, if anything.
QString flawIn(Database& database, const Statement& row, const AuditReport& report)
{
    const qint64 seq = report.events + 1;
    if (row.integer(0) != seq)
        return QString("Event %1 is missing.").arg(seq);
    try {
        const Json body = bodyIn(row);
        if (chained(report.head, body) != row.text(9))
            return QString("Event %1 was altered after it was written.").arg(seq);
        if (body["details"].contains("rows_digest") && !rowsMatch(database, eventIn(row)))
            return QString("The rows that event %1 records were altered after it was written.").arg(seq);
    } catch (const Failure& failure) {
        return QString("Event %1, or a row that it records, cannot be read: %2")
            .arg(QString::number(seq), failure.detail);
    }
    return {};
}

} // namespace

void appendEvents(Database& database, std::vector<Event>& events)
{
    qint64 seq = 0;
    QString head;
    if (Statement last = database.prepare("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1"); last.next()) {
        seq = last.integer(0);
        head = last.text(1);
    }
    for (Event& event : events) {
        event.seq = ++seq;
        Json body = encode(event);
        body.erase("hash");
        event.hash = head = chained(head, body);
        database.run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", event.seq, toIsoText(event.time),
                     nameOf(event.type), nameOf(event.severity), event.actor, event.sessionId.text, event.actionId.text,
                     event.summary, toBytes(event.details), event.hash);
    }
}

Event eventIn(const Statement& row)
{
    Result<Event> event = decode<Event>(bodyIn(row));
    if (!event)
        throw damaged(event.error().message);
    event->hash = row.text(9);
    return *std::move(event);
}

AuditReport verifyChain(Database& database, const QString& notedHead)
{
    const QString noted = notedHead.trimmed().toLower();
    bool foundNoted = noted.isEmpty();
    AuditReport report;
    Statement row = database.prepare(std::string("SELECT ") + eventColumns + " FROM events ORDER BY seq");
    while (row.next()) {
        report.problem = flawIn(database, row, report);
        if (!report.problem.isEmpty())
            return report;
        ++report.events;
        report.head = row.text(9);
        foundNoted = foundNoted || report.head == noted;
    }
    report.problem = foundNoted
        ? flawInCards(database)
        : "The head noted earlier is not in the chain. Either it was mistyped or is another workspace's, "
          "or the audit has been cut short or rewritten since.";
    report.ok = report.problem.isEmpty();
    return report;
}

} // namespace belay::store
