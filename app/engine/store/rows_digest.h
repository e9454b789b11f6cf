#pragma once

#include "app/engine/store/commit.h"

#include <QCryptographicHash>

namespace belay::store {

/// Of the very bytes, so it covers a row's marks and the columns that filters read, too.
class RowsDigest
{
public:
    void add(const StoredChange& row)
    {
        for (const QByteArray* bytes : {&row.record, &row.table, &row.key}) {
            m_hash.addData(QByteArray::number(bytes->size()).append(' '));
            m_hash.addData(*bytes);
        }
        if (!row.context.isEmpty()) {
            m_contexts.addData(QByteArray::number(m_rows).append(' ').append(QByteArray::number(row.context.size())));
            m_contexts.addData(row.context);
            m_hasContexts = true;
        }
        ++m_rows;
    }

    [[nodiscard]] bool isEmpty() const { return m_rows == 0; }
    /// Empty if there are none.
    [[nodiscard]] QString ofContexts() const
    {
        return m_hasContexts ? QString::fromLatin1(m_contexts.result().toHex()) : QString();
    }

    [[nodiscard]] QString text() const { return QString::fromLatin1(m_hash.result().toHex()); }

    /// What an event's details say of the rows.
    [[nodiscard]] Json seals() const
    {
        Json seals = {{"stored_rows_digest", text()}};
        if (m_hasContexts)
            seals["contexts_digest"] = ofContexts();
        return seals;
    }

private:
    QCryptographicHash m_hash{QCryptographicHash::Sha256};
    QCryptographicHash m_contexts{QCryptographicHash::Sha256};
    qint64 m_rows = 0;
    bool m_hasContexts = false;
};

} // namespace belay::store
