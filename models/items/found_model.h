#pragma once

#include "models/items/paged_model.h"

namespace belay {

/// What a search finds, newest first. Items never change, so reading again only adds the ones that are new.
template<class Query, class Item>
class FoundModel : public PagedModel
{
public:
    FoundModel(Connection& connection, qint64 Item::*key, QObject* parent)
        : PagedModel(connection, Order::NewestFirst, Paging::OnDemand, parent), m_key(key)
    { }

    /// None empties the list.
    void search(std::optional<Query> query)
    {
        beginResetModel();
        m_query = std::move(query);
        m_rows.clear();
        forgetPages();
        endResetModel();
        requestPage({});
    }

    [[nodiscard]] const std::optional<Query>& query() const { return m_query; }
    [[nodiscard]] const Item& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }

private:
    void requestPage(Cursor after) final
    {
        if (!m_query)
            return;
        m_query->after = after;
        read(*m_query, [this](const Page<Item>& page) {
            for (const Item& item : page.items)
                add(item);
            // No view asks for more after a page that gave it nothing to scroll to.
            if (page.items.empty() && page.next)
                QMetaObject::invokeMethod(this, &PagedModel::loadMore, Qt::QueuedConnection);
        });
    }

    void add(const Item& item)
    {
        const auto place = std::ranges::lower_bound(m_rows, item.*m_key, std::greater(), m_key);
        if (place != m_rows.end() && (*place).*m_key == item.*m_key)
            return;
        const int row = static_cast<int>(place - m_rows.begin());
        beginInsertRows({}, row, row);
        m_rows.insert(m_rows.begin() + row, item);
        endInsertRows();
    }

    qint64 Item::*m_key;
    std::optional<Query> m_query;
    std::vector<Item> m_rows;
};

} // namespace belay
