#pragma once

#include "models/items/listed_model.h"

namespace belay {

/// The workspace's MCP servers. It reads nothing until the first `refresh`, because asking starts them.
class ToolServersModel : public ListedModel<std::vector<ToolServerInfo>>
{
    Q_OBJECT

public:
    explicit ToolServersModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

    static QString wordFor(ToolServerState state);

private:
    void requestPage(Cursor after) override;
};

/// One server's tools: the name, whether it only reads, and the description.
class ServerToolsModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Leaves the rows alone if they are the same, so that a view keeps its place.
    void setServer(const ToolServerInfo& server);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QList<QStringList> m_rows;
};

} // namespace belay
