#pragma once

#include "app/engine/rules/change.h"

namespace belay {

struct StoredReply
{
    QString commandKey;
    QString commandDigest;
    Json reply; ///< Null once what it tells of has been deleted or erased.
};

/// A changed row, as the very bytes that the audit's digests cover.
struct StoredChange
{
    QByteArray record;
    QByteArray table;
    QByteArray key;
    QByteArray context; ///< See row_context.h. Empty if `record` is the whole row.
};

struct StoredChanges
{
    ActionId action;
    ChangeSet set = ChangeSet::Previewed;
    std::vector<StoredChange> rows;
    std::optional<qint64> aheadAfter; ///< For a slice that is written ahead, how many rows came before it.
};

/// A row that an open action would change.
struct OpenRow
{
    ActionId action;
    QString digest; ///< Of its source, table and key.
};

struct StoredMessage
{
    Message start;     ///< With the start of its text, and no provider data.
    QStringList parts; ///< The rest of a long text.
    Json providerData;
    QString tally; ///< What the statistics count it as: "answer", a tool's "success" or "failure", or nothing.
};

/// A change as a store writes it, with nothing left to work out.
struct Commit
{
    /// For its records, memories, dashboards, removals and events. The events are sealed and chained.
    const Change& change;
    const std::vector<StoredReply>& replies;
    qint64 lastNumber = 0;
    Timestamp now;
    Timestamp oldestReply; ///< Earlier ones may go.
    std::vector<StoredChanges> rows;
    std::vector<OpenRow> openRows;  ///< An action's may go once it is no longer open.
    std::vector<Message> delivered; ///< Each replaces a stored message's start.
    std::vector<StoredMessage> messages;
};

} // namespace belay
