#include "models/items/actions_model.h"

#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/discussion_wording.h"
#include "models/presentation/sql_layout.h"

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

QVariant listedText(const Action& action, int role, const QString& remark = {})
{
    if (role == Qt::DisplayRole)
        return cardTitle(action);
    if (role != Qt::AccessibleDescriptionRole)
        return {};
    return joinPresent({CardWording::status(action).label, ActionsModel::people(action), action.summary, remark}, ", ");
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
    RecordsModel::requestPage({});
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
    return listedText(action, role, overlapOf(action.id) ? tr("shares rows") : QString());
}

QString ActionsModel::subject(const Action& action)
{
    const bool isDeclared = traitsOf(action.kind).hasRows && action.undoes.isEmpty() && sqlOf(action).isEmpty();
    return isDeclared && !action.params.empty() ? Wording::members(action.params) : Wording::line(action.summary);
}

QString ActionsModel::people(const Action& action)
{
    if (const QString decider = DiscussionWording::decider(action); !decider.isEmpty() && !needsPerson(action))
        return action.status == ActionStatus::Rejected ? tr("by %1").arg(Wording::line(action.decidedBy())) : decider;
    const QString asker = action.requestedBy.isEmpty() ? action.proposedBy : action.requestedBy;
    return Wording::line(CardWording::authors(asker, action.editedBy));
}

bool ActionsModel::listsLast(const Action& action) const
{
    return m_scope == Scope::Inbox && action.status == ActionStatus::Proposed && !isMine(action);
}

bool ActionsModel::lists(const Action& action) const
{
    return m_scope == Scope::History || needsPerson(action);
}

FoundActionsModel::FoundActionsModel(Connection& connection, QObject* parent)
    : RecordsModel(connection, {}, &Update::actions, Order::NewestFirst, Paging::OnDemand, parent)
{
    // A page searches only so far, and no view asks for more until it has something to scroll.
    connect(
        this, &PagedModel::loadingChanged, this,
        [this] {
            constexpr int screenful = 20;
            if (!error() && rowCount() < screenful)
                loadMore();
        },
        Qt::QueuedConnection);
}

void FoundActionsModel::search(const QString& text)
{
    query().text = text;
    forgetRows();
    requestPage({});
}

void FoundActionsModel::requestPage(Cursor after)
{
    if (!query().text.isEmpty())
        RecordsModel::requestPage(after);
}

QVariant FoundActionsModel::data(const QModelIndex& index, int role) const
{
    return index.isValid() ? listedText(at(index.row()), role) : QVariant();
}

} // namespace belay
