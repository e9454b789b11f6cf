#pragma once

#include "models/items/paged_model.h"

namespace belay {

/// The registry's agents, the default one first. It follows what any client saves or deletes; a file that is changed
/// by hand shows after `refresh`.
class AgentsModel : public PagedModel
{
    Q_OBJECT

public:
    explicit AgentsModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] const std::vector<AgentInfo>& agents() const { return m_rows; }
    [[nodiscard]] const AgentInfo& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }
    /// -1 if it is not listed.
    [[nodiscard]] int rowOf(const QString& name) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void requestPage(Cursor after) override;

    std::vector<AgentInfo> m_rows;
};

} // namespace belay
