#include "app/engine/store/history.h"

#include "app/engine/store/event_chain.h"

namespace belay {

Result<QString> History::wholeText(qint64 seq)
{
    QString text;
    ReadMessage query{seq};
    do {
        const Result<TextPage> part = page(query);
        if (!part)
            return part.error();
        text += part->text;
        query.after = part->next;
    } while (query.after);
    return text;
}

Result<Message> History::resultOf(const SessionId& session, const QString& call)
{
    Result<Message> result = startOfResult(session, call);
    if (!result || result->text.size() == result->length)
        return result;
    const Result<QString> text = wholeText(result->seq);
    if (!text)
        return text.error();
    result->text = *text;
    return result;
}

Result<ChangeTally> History::page(const TallyChanges& query)
{
    Result<ActionRecord> record = action(query.id);
    if (!record)
        return record.error();
    return ChangeTally{{std::move(record->tally)}, std::move(record->patterns)};
}

Result<AuditReport> History::verify(const QString& notedHead)
{
    AuditReport report;
    const Result<> read = readAudit([&](store::AuditReader& audit) { report = store::verifyChain(audit, notedHead); });
    if (!read)
        return read.error();
    return report;
}

} // namespace belay
