#pragma once

/// One commit of a large change's rows would keep everybody waiting. So they are written ahead of it, a slice at a
/// time, and mean nothing until a commit tells of them.

#include "app/engine/store/rows_digest.h"
#include "app/engine/store/store.h"

#include <deque>
#include <future>

namespace belay::store {

/// Gives the commit the rows as they are stored. It uses them up.
void addRows(Commit& commit, ActionRows& rows, const QString& source);

bool fitsOneSlice(const RowChanges& rows);

class RowSlices
{
public:
    RowSlices(ActionRows rows, QString source) : m_rows(std::move(rows)), m_source(std::move(source)) { }

    [[nodiscard]] const ActionId& action() const { return m_rows.action; }
    [[nodiscard]] bool hasBegun() const { return m_written > 0; }
    [[nodiscard]] bool isDone() const { return m_written == m_rows.changes.size(); }
    /// Once it is done.
    [[nodiscard]] RowsAhead result() const { return {m_rows.action, m_digest.seals()}; }

    /// After a failure it can be called again.
    Result<> writeNext(Store& store, qint64 lastNumber);

private:
    /// Another thread encodes the rows of the next slice and frees them, while the one before is written.
    void encodeNext();

    ActionRows m_rows;
    QString m_source;
    std::deque<std::shared_future<Commit>> m_encoding;
    std::size_t m_taken = 0;
    std::size_t m_written = 0;
    RowsDigest m_digest;
};

} // namespace belay::store
