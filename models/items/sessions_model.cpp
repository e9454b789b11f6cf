#include "models/items/sessions_model.h"

#include "models/items/wording.h"

namespace belay {

SessionsModel::SessionsModel(Connection& connection, QObject* parent)
    : RecordsModel(connection, {}, &Update::sessions, Order::NewestFirst, Paging::OnDemand, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        if (!deletedSessions(update).empty())
            refresh();
    });
    RecordsModel::requestPage({});
}

QVariant SessionsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Session& session = at(index.row());
    if (role == Qt::DisplayRole)
        return Wording::title(session);
    if (role == Qt::AccessibleDescriptionRole)
        return Wording::status(session);
    return {};
}

} // namespace belay
