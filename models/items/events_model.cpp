#include "models/items/events_model.h"

#include "models/items/wording.h"
#include "models/records/action_title.h"

namespace belay {

EventsModel::EventsModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::NewestFirst, Paging::OnDemand, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        if (update.events.empty())
            return;
        m_announced = update.events.back().seq;
        catchUp();
    });
    connect(this, &PagedModel::loadingChanged, this, &EventsModel::catchUp);
    startOver();
}

void EventsModel::setFilter(const QString& text, Severity minSeverity, const AuditFilter& filter)
{
    if (text == m_filter.text && minSeverity == m_filter.minSeverity && filter == m_filter.filter)
        return;
    m_filter = {.text = text, .minSeverity = minSeverity, .filter = filter};
    startOver();
}

void EventsModel::setFollowing(bool following)
{
    m_following = following;
    catchUp();
}

void EventsModel::refresh()
{
    // Events never change, so only new ones can be missing.
    if (isLoaded())
        catchUp();
    else
        startOver();
}

void EventsModel::startOver()
{
    ++m_generation;
    m_catchingUp = false;
    m_searched = m_announced;
    beginResetModel();
    m_rows.clear();
    forgetPages();
    endResetModel();
    requestPage({});
}

void EventsModel::requestPage(Cursor after)
{
    ListEvents query = m_filter;
    query.order = Order::NewestFirst;
    query.after = after;
    read(query, [this](const Page<Event>& page) {
        if (page.items.empty())
            return;
        m_searched = std::max(m_searched, page.items.front().seq);
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(page.items.size()) - 1);
        m_rows.insert(m_rows.end(), page.items.begin(), page.items.end());
        endInsertRows();
    });
}

void EventsModel::catchUp()
{
    if (!m_following || m_catchingUp || !isLoaded() || m_announced <= m_searched)
        return;
    m_catchingUp = true;
    ListEvents query = m_filter;
    query.after = m_searched;
    query.limit = followedRows / 2;
    connection().query(query, this, [this, generation = m_generation, upTo = m_announced](Result<Page<Event>> page) {
        if (generation != m_generation)
            return;
        m_catchingUp = false;
        if (!page || !m_following)
            return;
        if (page->next) // Too far behind to walk through everything in between.
            return startOver();
        m_searched = std::max(upTo, page->items.empty() ? 0 : page->items.back().seq);
        prepend(page->items);
        catchUp();
    });
}

void EventsModel::prepend(const std::vector<Event>& oldestFirst)
{
    if (oldestFirst.empty())
        return;
    beginInsertRows({}, 0, static_cast<int>(oldestFirst.size()) - 1);
    m_rows.insert(m_rows.begin(), oldestFirst.rbegin(), oldestFirst.rend());
    endInsertRows();
    if (rowCount() <= followedRows)
        return;
    beginRemoveRows({}, followedRows, rowCount() - 1);
    m_rows.resize(followedRows);
    rewindTo(m_rows.back().seq);
    endRemoveRows();
}

int EventsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant EventsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    const Event& event = at(index.row());
    switch (index.column()) {
    case TimeColumn:
        return Wording::exactMoment(event.time);
    case LevelColumn:
        return Wording::severity(event.severity);
    case ActorColumn:
        return Wording::line(event.actor);
    case TypeColumn:
        return Wording::line(nameInWords(event.typeName()));
    default:
        // It may begin with the name of an action or a tool.
        if (const QString name = event.summary.section(':', 0, 0); !name.contains(' ')) {
            return Wording::line((event.actionId.isEmpty() ? Wording::tool(name) : nameInWords(name))
                                 + event.summary.mid(name.size()));
        }
        return Wording::line(event.summary);
    }
}

QVariant EventsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Time"), tr("Level"), tr("Actor"), tr("Event"), tr("Summary")}.value(section);
}

} // namespace belay
