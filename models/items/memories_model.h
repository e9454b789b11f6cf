#pragma once

#include "models/items/found_model.h"

namespace belay {

/// What one agent remembers, newest first.
class MemoriesModel : public FoundModel<ListMemories, Memory>
{
    Q_OBJECT

public:
    explicit MemoriesModel(Connection& connection, QObject* parent = nullptr);

    /// An empty name means none.
    void setAgent(const QString& agent);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void follow(const Update& update);

    QString m_agent;
};

} // namespace belay
