#include "models/items/hits_model.h"

#include "models/items/wording.h"

namespace belay {

HitsModel::HitsModel(Connection& connection, QObject* parent) : FoundModel(connection, &SearchHit::seq, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        if (!deletedSessions(update).empty())
            search(query());
    });
}

QVariant HitsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const SearchHit& hit = at(index.row());
    if (role == Qt::DisplayRole)
        return Wording::line(hit.excerpt);
    if (role != Qt::AccessibleDescriptionRole)
        return {};
    const QString author = hit.role == MessageRole::Tool ? tr("A tool of %1").arg(hit.author) : hit.author;
    return Wording::line(hit.title.isEmpty() ? author : tr("%1 in “%2”").arg(author, hit.title));
}

} // namespace belay
