#include "models/items/writes_model.h"

#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/cell_wording.h"
#include "models/records/action_title.h"

namespace belay {

WritesModel::WritesModel(Connection& connection, QObject* parent) : FoundModel(connection, &RowWrite::number, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        if (std::ranges::any_of(update.actions, [](const Action& action) { return action.rowsRemovedAt.has_value(); }))
            search(query());
        else if (std::ranges::find(update.actions, ActionStatus::Executed, &Action::status) != update.actions.end())
            refresh();
    });
}

QString WritesModel::change(const RowWrite& write)
{
    const RowChange& row = write.change;
    if (row.op != RowOperation::Update)
        return row.op == RowOperation::Insert ? tr("inserted") : tr("deleted");
    constexpr qsizetype mostColumns = 8; // More than a line has room for.
    QStringList parts;
    for (const QString& column : changedColumns(row).mid(0, mostColumns)) {
        const Json& before = member(row.before, qUtf8Printable(column));
        const Json& after = member(row.after, qUtf8Printable(column));
        parts << QString("%1 %2 → %3")
                     .arg(Wording::line(column), CellWording::brief(before, after), CellWording::brief(after, before));
    }
    return parts.join(", ");
}

QString WritesModel::origin(const RowWrite& write)
{
    const QString name = nameInWords(write.actionName);
    return Wording::line(tr("%1 · %2 · approved by %3")
                             .arg(write.change.indirect ? tr("%1, by a trigger or cascade").arg(name) : name,
                                  CardWording::people(write.requestedBy, write.proposedBy, write.editedBy),
                                  write.approvedBy.isEmpty() ? tr("somebody unknown") : write.approvedBy));
}

QVariant WritesModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const RowWrite& write = at(index.row());
    if (role == Qt::DisplayRole)
        return QString("%1 %2: %3")
            .arg(Wording::line(write.change.table), CellWording::key(write.change.key), change(write));
    return role == Qt::AccessibleDescriptionRole ? origin(write) : QVariant();
}

} // namespace belay
