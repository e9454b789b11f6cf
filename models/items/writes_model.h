#pragma once

#include "models/items/found_model.h"

namespace belay {

/// The rows that actions have changed. It follows new executions.
class WritesModel : public FoundModel<ListWrites, RowWrite>
{
    Q_OBJECT

public:
    explicit WritesModel(Connection& connection, QObject* parent = nullptr);

    /// Such as "quantity 900 → 400".
    static QString change(const RowWrite& write);
    /// Such as "Transfer supply · proposed by ops · approved by olive".
    static QString origin(const RowWrite& write);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
};

} // namespace belay
