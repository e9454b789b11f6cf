#pragma once

#include "models/items/records_model.h"

namespace belay {

/// Every session, newest first.
class SessionsModel : public RecordsModel<ListSessions, Session>
{
public:
    explicit SessionsModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
};

} // namespace belay
