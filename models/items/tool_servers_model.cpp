#include "models/items/tool_servers_model.h"

#include "models/items/wording.h"

namespace belay {

ToolServersModel::ToolServersModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::OldestFirst, Paging::OnDemand, parent)
{ }

void ToolServersModel::requestPage(Cursor /*after*/)
{
    read(ListToolServers{}, [this](Page<ToolServerInfo> page) { updateRows(std::move(page.items)); });
}

QVariant ToolServersModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const ToolServerInfo& server = at(index.row());
    if (role == Qt::DisplayRole)
        return Wording::line(server.name);
    if (role != Qt::AccessibleDescriptionRole)
        return {};
    if (server.state != ToolServerState::Ready)
        return wordFor(server.state);
    return tr("%1, %2").arg(wordFor(server.state),
                            Wording::count(std::ssize(server.tools), tr("%1 tool"), tr("%1 tools")));
}

QString ToolServersModel::wordFor(ToolServerState state)
{
    return std::array{tr("Stopped"), tr("Starting"), tr("Ready"), tr("Failed")}.at(static_cast<std::size_t>(state));
}

void ServerToolsModel::setServer(const ToolServerInfo& server)
{
    const QString reads = server.trusted ? tr("Yes") : tr("It claims");
    QList<QStringList> rows;
    for (const ToolOutline& tool : server.tools)
        rows << QStringList{Wording::line(tool.name), tool.readOnly ? reads : QString(),
                            Wording::line(tool.description)};
    if (rows == m_rows)
        return;
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int ServerToolsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ServerToolsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 3;
}

QVariant ServerToolsModel::data(const QModelIndex& index, int role) const
{
    return index.isValid() && role == Qt::DisplayRole ? m_rows.at(index.row()).at(index.column()) : QVariant();
}

QVariant ServerToolsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Tool"), tr("Only reads"), tr("Description")}.value(section);
}

} // namespace belay
