#include "models/items/actions_model.h"

#include "models/items/wording.h"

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
    return action.status == ActionStatus::Proposed || action.status == ActionStatus::Unknown
        || (action.held && isOpen(action.status));
}

ActionsModel::ActionsModel(Connection& connection, Scope scope, QObject* parent)
    : RecordsModel(connection, listingOf(scope), &Update::actions, listingOf(scope).order,
                   scope == Scope::Inbox ? Paging::ToTheEnd : Paging::OnDemand, parent),
      m_scope(scope)
{
    requestPage({});
}

QVariant ActionsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Action& action = at(index.row());
    if (role == Qt::DisplayRole)
        return Wording::title(action);
    if (role == Qt::AccessibleDescriptionRole)
        return QString(Wording::status(action) + ", " + action.summary);
    return {};
}

bool ActionsModel::lists(const Action& action) const
{
    return m_scope == Scope::History || needsPerson(action);
}

} // namespace belay
