#include "models/items/actions_model.h"

#include "models/client/replies.h"
#include "models/presentation/card_wording.h"

namespace belay {
namespace {

ListActions listingOf(ActionsModel::Scope scope)
{
    if (scope == ActionsModel::Scope::History)
        return {};
    return {
        .statuses = {ActionStatus::Proposed, ActionStatus::Approved, ActionStatus::Executing, ActionStatus::Unknown},
        .order = Order::OldestFirst};
}

} // namespace

bool needsPerson(const Action& action)
{
    return action.status == ActionStatus::Proposed || action.status == ActionStatus::Unknown || isHeld(action.phase);
}

ActionsModel::ActionsModel(Connection& connection, Scope scope, QObject* parent)
    : RecordsModel(connection, listingOf(scope), &Update::actions, listingOf(scope).order,
                   scope == Scope::Inbox ? Paging::ToTheEnd : Paging::OnDemand, parent),
      m_scope(scope)
{
    requestPage({});
    if (scope == Scope::Inbox)
        watchOverlaps();
}

const Overlap* ActionsModel::overlapOf(const ActionId& id) const
{
    const auto found = m_overlaps.find(id);
    return found == m_overlaps.end() ? nullptr : &found->second;
}

void ActionsModel::watchOverlaps()
{
    connect(this, &ActionsModel::loadingChanged, this, [this] {
        if (!isLoading())
            readOverlaps();
    });
    connect(&connection(), &Connection::updated, this, [this](const Update& update) {
        if (!update.actions.empty())
            readOverlaps();
    });
}

/// One read at a time, however fast the cards come.
void ActionsModel::readOverlaps()
{
    m_overlapsOutdated = m_readingOverlaps;
    if (std::exchange(m_readingOverlaps, true))
        return;
    queryAll(connection(), ListOverlaps{}, this, [this](const Result<std::vector<Overlap>>& overlaps) {
        m_readingOverlaps = false;
        if (overlaps && (!overlaps->empty() || !m_overlaps.empty())) {
            m_overlaps.clear();
            for (const Overlap& overlap : *overlaps)
                m_overlaps[overlap.id] = overlap;
            if (rowCount() > 0)
                emit dataChanged(index(0, 0), index(rowCount() - 1, 0));
        }
        if (m_overlapsOutdated)
            readOverlaps();
    });
}

QVariant ActionsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Action& action = at(index.row());
    if (role == Qt::DisplayRole)
        return CardWording::title(action);
    if (role == Qt::AccessibleDescriptionRole)
        return QString(CardWording::status(action).label + ", " + action.summary
                       + (overlapOf(action.id) ? ", " + tr("shares rows") : QString()));
    return {};
}

bool ActionsModel::lists(const Action& action) const
{
    return m_scope == Scope::History || needsPerson(action);
}

} // namespace belay
