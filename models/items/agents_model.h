#pragma once

#include "models/items/listed_model.h"

namespace belay {

/// The registry's agents, the default one first. It follows what any client saves or deletes; a file that is changed
/// by hand shows after `refresh`.
class AgentsModel : public ListedModel<std::vector<AgentInfo>>
{
    Q_OBJECT

public:
    explicit AgentsModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] const std::vector<AgentInfo>& agents() const { return m_rows; }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void requestPage(Cursor after) override;
};

} // namespace belay
