#pragma once

#include "models/items/records_model.h"

namespace belay {

/// Newest first.
class DashboardsModel : public RecordsModel<ListDashboards, Dashboard>
{
    Q_OBJECT

public:
    explicit DashboardsModel(Connection& connection, QObject* parent = nullptr);

    /// Such as "Revision 2 by ops, 14:02".
    static QString origin(const Dashboard& dashboard);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    [[nodiscard]] bool lists(const Dashboard& record) const override { return !record.deleted; }
};

} // namespace belay
