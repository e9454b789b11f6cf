#pragma once

#include "models/client/connection.h"

#include <QAbstractTableModel>

namespace belay {

/// Rows that come from the engine a page at a time. It reads them again after a lost connection, and drops the
/// answer to any request that a later one has superseded.
class PagedModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum class Paging { OnDemand, ToTheEnd };

    /// Whether a first answer has come, so that no rows means that there are none.
    [[nodiscard]] bool isLoaded() const { return m_loaded; }
    [[nodiscard]] bool isLoading() const { return m_loading; }
    [[nodiscard]] bool hasMore() const { return m_next.has_value(); }
    /// Why the last request failed.
    [[nodiscard]] const std::optional<Error>& error() const { return m_error; }

    void loadMore();
    /// Reads again as far as it has read before. The rows stay meanwhile.
    virtual void refresh();

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;

signals:
    void loadingChanged();

protected:
    PagedModel(Connection& connection, Order order, Paging paging, QObject* parent);

    /// Calls `read` with the query for the page that follows `after`.
    virtual void requestPage(Cursor after) = 0;

    template<class Q>
    void read(Q query, std::function<void(typename Q::Reply)> take)
    {
        m_connection.query(std::move(query), this,
                           [this, request = beginRequest(), take = std::move(take)](Result<typename Q::Reply> page) {
                               if (request != m_request)
                                   return;
                               if (!page)
                                   return failRequest(page.error());
                               const Cursor next = page->next;
                               take(*std::move(page));
                               if (request == m_request)
                                   finishRequest(next);
                           });
    }

    /// Forgets how far it has read, for when the rows are thrown away.
    void forgetPages();
    /// For when the rows past `cursor` are thrown away.
    void rewindTo(qint64 cursor);

    /// Whether the row with key `left` is listed before the one with key `right`.
    [[nodiscard]] bool precedes(qint64 left, qint64 right) const;
    /// Whether the key belongs to a page that has not been read yet.
    [[nodiscard]] bool isAhead(qint64 key) const { return m_next && precedes(*m_next, key); }
    [[nodiscard]] Connection& connection() const { return m_connection; }

private:
    int beginRequest();
    void finishRequest(Cursor next);
    void failRequest(const Error& error);

    Connection& m_connection;
    Order m_order;
    Paging m_paging;
    Cursor m_next;
    int m_request = 0;
    bool m_loading = false;
    bool m_loaded = false;
    std::optional<Error> m_error;
};

} // namespace belay
