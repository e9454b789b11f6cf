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

Result<Page<RowChange>> History::unusualRows(ListChanges query)
{
    const auto wanted = static_cast<std::size_t>(std::clamp(query.limit, 1, maxPageSize));
    query.limit = maxPageSize;
    Page<RowChange> found;
    do {
        Result<Page<RowChange>> next = page(query);
        if (!next)
            return next;
        // A row's cursor is its place among them all.
        qint64 place = query.after.value_or(0);
        for (RowChange& change : next->items) {
            if (!change.unusual.isEmpty() && found.items.size() == wanted)
                return Page<RowChange>{std::move(found.items), place};
            if (!change.unusual.isEmpty())
                found.items.push_back(std::move(change));
            ++place;
        }
        found.next = query.after = next->next;
    } while (found.next && found.items.size() < Pattern::mostExamples);
    return found;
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
