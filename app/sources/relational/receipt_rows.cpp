#include "app/sources/relational/receipt_rows.h"

#include "app/sources/relational/values.h"
#include "models/base/codec.h"

#include <algorithm>

namespace belay::relational {

QByteArray receiptOf(const RowChanges& written)
{
    constexpr std::size_t longestRepeated = 100;
    QByteArray list("[");
    for (const RowChange& change : written) {
        Json row = encode(change);
        for (const auto& [column, cell] : change.before.items()) {
            if (cell.is_string() && cell.get_ref<const std::string&>().size() > longestRepeated
                && cell == member(change.after, column.c_str()))
                row["after"].erase(column);
        }
        if (list.size() > 1)
            list += ',';
        list += toBytes(row);
    }
    list += ']';
    return list;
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
    for (RowChange& change : *written) {
        if (change.before.is_object() && change.after.is_object())
            change.after.insert(change.before.begin(), change.before.end());
    }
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
