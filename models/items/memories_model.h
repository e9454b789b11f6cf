#pragma once

#include "models/items/listed_model.h"

namespace belay {

/// What one agent remembers, newest first.
class MemoriesModel : public ListedModel<std::vector<Memory>>
{
    Q_OBJECT

public:
    explicit MemoriesModel(Connection& connection, QObject* parent = nullptr);

    /// An empty name means none.
    void setAgent(const QString& agent);

    void refresh() override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void requestPage(Cursor after) override;
    void follow(const Update& update);
    void add(const Memory& memory);
    void startOver();

    QString m_agent;
};

} // namespace belay
