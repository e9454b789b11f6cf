#pragma once

#include "models/items/listed_model.h"

namespace belay {

/// The standing rules: what each says, how long it holds, who made it, and its name.
class RulesModel : public ListedModel<std::vector<Rule>>
{
    Q_OBJECT

public:
    explicit RulesModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void requestPage(Cursor after) override;
    static QString reachOf(const Rule& rule);
};

} // namespace belay
