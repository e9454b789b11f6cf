#pragma once

#include "models/items/listed_model.h"

#include <deque>

namespace belay {

/// The audit, newest first. The engine applies the filter, to new events as well as to history.
class EventsModel : public ListedModel<std::deque<Event>>
{
    Q_OBJECT

public:
    enum Column { TimeColumn, LevelColumn, ActorColumn, TypeColumn, SummaryColumn, ColumnCount };
    /// While following, older rows than these are let go, to be read again if the view goes back to them.
    static constexpr int followedRows = 1'000;

    explicit EventsModel(Connection& connection, QObject* parent = nullptr);

    void setFilter(const QString& text, Severity minSeverity, const AuditFilter& filter = {});
    [[nodiscard]] const ListEvents& filter() const { return m_filter; }

    /// New events are added only while following, so that the rows stay put under someone who reads them.
    void setFollowing(bool following);

    void refresh() override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void requestPage(Cursor after) final;
    void startOver();
    void catchUp();
    void prepend(const std::vector<Event>& oldestFirst);

    ListEvents m_filter;
    qint64 m_announced = 0; ///< The last event that an update has told of.
    qint64 m_searched = 0;  ///< No event up to this one is missing from the top.
    int m_generation = 0;
    bool m_catchingUp = false;
    bool m_following = true;
};

} // namespace belay
