#pragma once

#include "models/items/paged_model.h"

#include <set>

namespace belay {

/// Records in the order of their `number`, kept current by updates. Rows are changed in place, so that
/// a view's selection survives.
template<class Query, class Record>
class RecordsModel : public PagedModel
{
public:
    [[nodiscard]] const Record& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }

    /// -1 if it is not listed.
    [[nodiscard]] int rowOf(const decltype(Record::id)& id) const
    {
        const auto found = std::ranges::find(m_rows, id, &Record::id);
        return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }

protected:
    RecordsModel(Connection& connection, Query query, std::vector<Record> Update::*records, Order order, Paging paging,
                 QObject* parent)
        : PagedModel(connection, order, paging, parent), m_query(std::move(query))
    {
        connect(&connection, &Connection::updated, this, [this, records, order, paging](const Update& update) {
            for (const Record& record : update.*records) {
                if (isLoading())
                    m_newerThanPage.insert(record.number);
                if (!isAhead(record.number) && follows(record))
                    put(record);
            }
            if (paging == Paging::OnDemand && order == Order::NewestFirst)
                dropOldest();
        });
    }

    [[nodiscard]] virtual bool lists(const Record& /*record*/) const { return true; }

    /// Whether an update of it counts.
    [[nodiscard]] virtual bool follows(const Record& /*record*/) const { return true; }
    /// Those for which this holds come after all the others.
    [[nodiscard]] virtual bool listsLast(const Record& /*record*/) const { return false; }
    [[nodiscard]] Query& query() { return m_query; }

    void forgetRows()
    {
        beginResetModel();
        m_rows.clear();
        forgetPages();
        endResetModel();
    }

    void requestPage(Cursor after) override
    {
        m_query.after = after;
        m_newerThanPage.clear();
        read(m_query, [this, after](const Page<Record>& page) { take(after, page); });
    }

private:
    void take(Cursor after, const Page<Record>& page)
    {
        std::set<qint64> present = std::exchange(m_newerThanPage, {});
        for (const Record& record : page.items)
            present.insert(record.number);
        for (int row = rowCount() - 1; row >= 0; --row) {
            const qint64 number = at(row).number;
            const bool covered = (!after || precedes(*after, number)) && (!page.next || !precedes(*page.next, number));
            if (covered && !present.contains(number))
                remove(row);
        }
        for (const Record& record : page.items)
            put(record);
        m_rowsRead = std::max(after ? rowCount() : 0, m_rowsRead);
    }

    /// So that a window that stays open does not gather every record. Scrolling reads them again.
    void dropOldest()
    {
        const int kept = m_rowsRead + maxPageSize;
        if (rowCount() <= kept || isLoading())
            return;
        beginRemoveRows({}, kept, rowCount() - 1);
        m_rows.erase(m_rows.begin() + kept, m_rows.end());
        rewindTo(m_rows.back().number);
        endRemoveRows();
    }

    [[nodiscard]] int placeFor(qint64 number, bool last) const
    {
        const auto place = std::partition_point(m_rows.begin(), m_rows.end(), [&](const Record& row) {
            return listsLast(row) == last ? precedes(row.number, number) : last;
        });
        return static_cast<int>(place - m_rows.begin());
    }

    void put(const Record& record)
    {
        for (const bool last : {false, true}) {
            const int row = placeFor(record.number, last);
            if (row == rowCount() || at(row).number != record.number)
                continue;
            if (lists(record) && listsLast(record) == listsLast(at(row))) {
                m_rows[static_cast<std::size_t>(row)] = record;
                return emit dataChanged(index(row, 0), index(row, 0));
            }
            remove(row);
        }
        if (!lists(record))
            return;
        const int row = placeFor(record.number, listsLast(record));
        beginInsertRows({}, row, row);
        m_rows.insert(m_rows.begin() + row, record);
        endInsertRows();
    }

    void remove(int row)
    {
        beginRemoveRows({}, row, row);
        m_rows.erase(m_rows.begin() + row);
        endRemoveRows();
    }

    Query m_query;
    std::vector<Record> m_rows;
    int m_rowsRead = 0;               ///< As far as a person has scrolled.
    std::set<qint64> m_newerThanPage; ///< Brought by updates since the page was asked for, so it may lack them.
};

} // namespace belay
