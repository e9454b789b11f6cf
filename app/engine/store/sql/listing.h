#pragma once

#include "app/engine/store/sql/database.h"
#include "models/base/limits.h"
#include "models/protocol/queries.h"

#include <limits>

namespace belay::store {

/// A SELECT whose first column is the key that it is paged by.
class Listing
{
public:
    Listing(std::string select, const char* key) : m_sql(std::move(select)), m_key(key) { }

    void where(const std::string& condition, const QStringList& values)
    {
        m_sql += " AND " + condition;
        m_values += values;
    }

    void whereOneOf(const std::string& column, const QStringList& values)
    {
        if (!values.isEmpty())
            where(column + " IN (?" + QString(", ?").repeated(values.size() - 1).toStdString() + ")", values);
    }

    template<class Item>
    Result<Page<Item>> read(Database& database, Order order, Cursor after, int limit,
                            Item (*itemIn)(const Statement&)) const
    {
        if (limit < 1 || limit > maxPageSize)
            return Error{ErrorCode::Invalid, QString("\"limit\" must be from 1 to %1.").arg(maxPageSize)};
        const bool rising = order == Order::OldestFirst;
        return database.attempt<Page<Item>>([&] {
            Statement row = database.stream(m_sql + " AND " + m_key + (rising ? " > ?" : " < ?") + " ORDER BY " + m_key
                                            + (rising ? "" : " DESC") + " LIMIT ?");
            for (const QString& value : m_values)
                row.bind(value);
            row.bindAll(after.value_or(rising ? 0 : std::numeric_limits<qint64>::max()), qint64{limit} + 1);

            Page<Item> page;
            qint64 last = 0;
            for (qsizetype bytes = 0; row.next(); bytes += row.bytes(1).size()) {
                if (std::ssize(page.items) == limit || bytes >= mebibyte) {
                    page.next = last;
                    break;
                }
                last = row.integer(0);
                page.items.push_back(itemIn(row));
            }
            return page;
        });
    }

private:
    std::string m_sql;
    std::string m_key;
    QStringList m_values;
};

/// For a listing of `events`. A table or a row matches every event of an action that changes it, or would have.
void narrowEvents(Listing& listing, const AuditFilter& filter);

} // namespace belay::store
