#pragma once

#include "app/engine/store/commit.h"
#include "models/base/digest.h"

namespace belay::store {

/// Of the very bytes, so it covers a row's marks and the columns that filters read, too.
class RowsDigest
{
public:
    void add(const StoredChange& row)
    {
        for (const QByteArray* bytes : {&row.record, &row.table, &row.key}) {
            m_hash.add(QByteArray::number(bytes->size()).append(' '));
            m_hash.add(*bytes);
        }
        if (!row.context.isEmpty()) {
            m_contexts.add(QByteArray::number(m_rows).append(' ').append(QByteArray::number(row.context.size())));
            m_contexts.add(row.context);
            m_hasContexts = true;
        }
        ++m_rows;
    }

    [[nodiscard]] bool isEmpty() const { return m_rows == 0; }
    /// Empty if there are none.
    [[nodiscard]] QString ofContexts() const { return m_hasContexts ? m_contexts.text() : QString(); }

    [[nodiscard]] QString text() const { return m_hash.text(); }

    /// What an event's details say of the rows.
    [[nodiscard]] Json seals() const
    {
        Json seals = {{"stored_rows_digest", text()}};
        if (m_hasContexts)
            seals["contexts_digest"] = ofContexts();
        return seals;
    }

private:
    Digest m_hash;
    Digest m_contexts;
    qint64 m_rows = 0;
    bool m_hasContexts = false;
};

} // namespace belay::store
