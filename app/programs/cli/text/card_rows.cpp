#include "app/programs/cli/text/card_rows.h"

#include "models/client/replies.h"

namespace belay {
namespace {

using NextWithRows = std::function<void(CardRows)>;

/// How many rows of each kind are still to come, once none of them could be shown on a brief card.
std::optional<UnreadRows> unreadBeyondBrief(const CardRows& card)
{
    qint64 unusual = 0;
    for (const Pattern& pattern : card.tally.patterns)
        unusual += pattern.unusual;
    UnreadRows read;
    std::map<QString, qint64> readOfTable;
    for (const RowChange& row : card.rows) {
        unusual -= row.unusual.size();
        ++read[{row.table, row.op, row.indirect}];
        ++readOfTable[row.table];
    }
    UnreadRows unread;
    for (const TableTally& table : card.tally.items) {
        const qint64 all = table.inserted + table.updated + table.deleted;
        if (readOfTable[table.table] == all)
            continue;
        // The tally does not say which of its operations the indirect rows have.
        if (table.indirect != 0 && table.indirect != all)
            return std::nullopt;
        for (const auto& [op, count] :
             {std::pair(RowOperation::Insert, table.inserted), std::pair(RowOperation::Update, table.updated),
              std::pair(RowOperation::Delete, table.deleted)}) {
            const RowKind kind(table.table, op, table.indirect > 0);
            if (read[kind] < std::min(count, briefRowsOfAKind))
                return std::nullopt;
            unread[kind] = count - read[kind];
        }
    }
    return unusual > 0 ? std::nullopt : std::optional(unread);
}

void readUntilBrief(Invocation& invocation, const ListChanges& query, const std::shared_ptr<CardRows>& card,
                    const NextWithRows& next)
{
    invocation.query(query, [&invocation, query, card, next](Page<RowChange> page) {
        std::ranges::move(page.items, std::back_inserter(card->rows));
        std::optional<UnreadRows> unread = page.next ? unreadBeyondBrief(*card) : UnreadRows();
        if (!unread)
            return readUntilBrief(invocation, {.id = query.id, .set = query.set, .after = page.next}, card, next);
        card->unread = *std::move(unread);
        next(std::move(*card));
    });
}

void readAllRows(Invocation& invocation, const ListChanges& query, const NextWithRows& next)
{
    queryAll(invocation.connection(), query, &invocation, invocation.then<RowChanges>([next](RowChanges rows) {
        ChangeTally tally{{tallyByTable(rows)}, markPatterns(rows)};
        next({.rows = std::move(rows), .tally = std::move(tally)});
    }));
}

} // namespace

void readCardRows(Invocation& invocation, const Action& action, Detail detail,
                  const std::function<void(CardRows)>& next)
{
    const ListChanges all = changesOf(action);
    if (detail == Detail::Full || action.changeCount <= maxPageSize)
        return readAllRows(invocation, all, next);
    invocation.connection().query(
        TallyChanges{action.id}, &invocation, [&invocation, all, next](Result<ChangeTally> tally) {
            // The agent role gets no tally.
            if (!tally || tally->items.empty())
                return readAllRows(invocation, all, next);
            readUntilBrief(invocation, {.id = all.id, .set = all.set, .limit = defaultPageSize},
                           std::make_shared<CardRows>(CardRows{.tally = *std::move(tally)}), next);
        });
}

} // namespace belay
