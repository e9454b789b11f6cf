#pragma once

#include "models/items/listed_model.h"

namespace belay {

/// The tokens, by person: what each may do, when it was last used and when it ends.
class TokensModel : public ListedModel<std::vector<AccessToken>>
{
    Q_OBJECT

public:
    explicit TokensModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void requestPage(Cursor after) override;
};

} // namespace belay
