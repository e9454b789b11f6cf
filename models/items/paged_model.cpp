#include "models/items/paged_model.h"

namespace belay {

PagedModel::PagedModel(Connection& connection, Order order, Paging paging, QObject* parent)
    : QAbstractTableModel(parent), m_connection(connection), m_order(order), m_paging(paging)
{
    connect(&connection, &Connection::stateChanged, this, [this](ConnectionState state) {
        if (state == ConnectionState::Connected)
            refresh();
    });
}

void PagedModel::loadMore()
{
    if (m_next && !m_loading && m_connection.state() == ConnectionState::Connected)
        requestPage(m_next);
}

void PagedModel::refresh()
{
    requestPage({});
}

int PagedModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 1;
}

bool PagedModel::canFetchMore(const QModelIndex& parent) const
{
    return !parent.isValid() && hasMore() && !m_loading;
}

void PagedModel::fetchMore(const QModelIndex& parent)
{
    if (canFetchMore(parent))
        loadMore();
}

void PagedModel::forgetPages()
{
    ++m_request;
    m_next.reset();
    m_error.reset();
    m_loading = false;
    m_loaded = false;
}

void PagedModel::rewindTo(qint64 cursor)
{
    ++m_request;
    m_loading = false;
    m_next = cursor;
}

bool PagedModel::precedes(qint64 left, qint64 right) const
{
    return m_order == Order::OldestFirst ? left < right : left > right;
}

int PagedModel::beginRequest()
{
    m_loading = true;
    m_error.reset();
    const int request = ++m_request;
    emit loadingChanged();
    return request;
}

void PagedModel::finishRequest(Cursor next)
{
    const bool readFurtherBefore = next && m_loaded && (!m_next || precedes(*next, *m_next));
    if (readFurtherBefore || (next && m_paging == Paging::ToTheEnd))
        return requestPage(next);
    m_next = next;
    m_loading = false;
    m_loaded = true;
    emit loadingChanged();
}

void PagedModel::failRequest(const Error& error)
{
    m_error = error;
    m_loading = false;
    emit loadingChanged();
}

} // namespace belay
