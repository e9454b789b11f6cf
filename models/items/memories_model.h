#pragma once

#include "models/items/paged_model.h"

namespace belay {

/// What one agent remembers, newest first.
class MemoriesModel : public PagedModel
{
    Q_OBJECT

public:
    explicit MemoriesModel(Connection& connection, QObject* parent = nullptr);

    /// An empty name means none.
    void setAgent(const QString& agent);
    [[nodiscard]] const Memory& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }

    void refresh() override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void requestPage(Cursor after) override;
    void follow(const Update& update);
    void add(const Memory& memory);
    void startOver();

    QString m_agent;
    std::vector<Memory> m_rows;
};

} // namespace belay
