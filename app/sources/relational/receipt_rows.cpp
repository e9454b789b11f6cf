#include "app/sources/relational/receipt_rows.h"

#include "app/sources/relational/values.h"
#include "models/base/codec.h"
#include "models/base/memory.h"

#include <algorithm>

namespace belay::relational {
namespace {

QByteArray entryFor(const RowChange& change)
{
    constexpr std::size_t longestRepeated = 100;
    Json row = encode(change);
    for (const auto& [column, cell] : change.before.items()) {
        if (cell.is_string() && cell.get_ref<const std::string&>().size() > longestRepeated
            && cell == member(change.after, column.c_str()))
            row["after"].erase(column);
    }
    return toBytes(row);
}

void fillInUnchanged(RowChange& change)
{
    if (change.before.is_object() && change.after.is_object())
        change.after.insert(change.before.begin(), change.before.end());
}

} // namespace

RowChanges commitWithReceipt(Session& session, const ActionId& id, RowChanges written)
{
    QByteArray list("[");
    std::vector<std::pair<qsizetype, qsizetype>> entries;
    entries.reserve(written.size());
    for (const RowChange& change : written) {
        const QByteArray entry = entryFor(change);
        list += entries.empty() ? "" : ",";
        entries.emplace_back(list.size(), entry.size());
        list += entry;
    }
    list += ']';
    // The database's library copies the list twice. Meanwhile a large one is all that is kept of the rows.
    if (list.size() > 2 * mebibyte) {
        written = RowChanges();
        giveBackMemory();
    }
    session.fillReceipt(id, list);
    session.commit();
    written.reserve(entries.size());
    for (const auto& [start, size] : std::span(entries).subspan(written.size()))
        fillInUnchanged(written.emplace_back(*decode<RowChange>(*parseJson(QByteArrayView(list).sliced(start, size)))));
    return written;
}

std::optional<RowChanges> rowsInReceipt(Session& session, const ActionId& id)
{
    const std::optional<QString> changes = session.findReceipt(id);
    if (!changes)
        return std::nullopt;
    const Result<Json> stored = parseJson(changes->toUtf8());
    Result<RowChanges> written = stored ? decode<RowChanges>(*stored) : stored.error();
    if (!written) {
        fail(ErrorCode::Unavailable,
             QString("The action %1 has run, but its receipt is damaged. Restore belay_receipts from a backup.")
                 .arg(id.text));
    }
    std::ranges::for_each(*written, fillInUnchanged);
    return *std::move(written);
}

RowChanges laterHistoryOf(Session& session, const RowChanges& written)
{
    constexpr std::size_t mostReceipts = 200;
    std::set<std::pair<QString, QString>> inserted;
    for (const RowChange& change : written) {
        if (change.op == RowOperation::Insert)
            inserted.emplace(change.table, identityOf(change.key, namesIn(change.key)));
    }
    const auto updatesOurs = [&inserted](const RowChange& change) {
        return change.indirect
            || (change.op == RowOperation::Update
                && inserted.contains({change.table, identityOf(change.key, namesIn(change.key))}));
    };
    const auto isHistory = [&](const RowChange& change) {
        const Relation* table = session.layout().relation(change.table);
        return table && change.indirect && change.op == RowOperation::Insert
            && std::ranges::any_of(table->foreignKeys, [&](const ForeignKey& key) {
                   return inserted.contains({key.parent, identityOf(change.after, key.from)});
               });
    };
    RowChanges history;
    if (inserted.empty() || !written.front().capturedAt)
        return history;
    // A receipt's time may be in whole seconds.
    const std::vector<Receipt> receipts = session.listReceipts(*written.front().capturedAt - std::chrono::seconds(1));
    for (const Receipt& receipt : std::span(receipts).last(std::min(receipts.size(), mostReceipts))) {
        const RowChanges later = rowsInReceipt(session, receipt.id).value_or(RowChanges());
        if (std::ranges::all_of(later, updatesOurs))
            std::ranges::copy_if(later, std::back_inserter(history), isHistory);
    }
    return history;
}

} // namespace belay::relational
