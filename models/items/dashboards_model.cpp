#include "models/items/dashboards_model.h"

#include "models/base/text.h"
#include "models/items/wording.h"

namespace belay {

DashboardsModel::DashboardsModel(Connection& connection, QObject* parent)
    : RecordsModel(connection, {}, &Update::dashboards, Order::NewestFirst, Paging::OnDemand, parent)
{
    RecordsModel::requestPage({});
}

QString DashboardsModel::origin(const Dashboard& dashboard)
{
    return tr("Revision %1 by %2, %3")
        .arg(QString::number(dashboard.revision), Wording::line(dashboard.updatedBy),
             Wording::moment(dashboard.updatedAt));
}

QVariant DashboardsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Dashboard& dashboard = at(index.row());
    if (role == Qt::DisplayRole)
        return Wording::line(dashboard.title);
    if (role == Qt::AccessibleDescriptionRole)
        return counted(std::ssize(dashboard.widgets), "widget") + "  ·  " + origin(dashboard);
    return {};
}

} // namespace belay
