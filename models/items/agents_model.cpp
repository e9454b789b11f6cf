#include "models/items/agents_model.h"

#include "models/items/wording.h"

namespace belay {

AgentsModel::AgentsModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::OldestFirst, Paging::OnDemand, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        const auto changesAgent = [](const Event& event) {
            return event.type == EventType::AgentSaved || event.type == EventType::AgentDeleted;
        };
        if (std::ranges::any_of(update.events, changesAgent))
            refresh();
    });
    AgentsModel::requestPage({});
}

void AgentsModel::requestPage(Cursor /*after*/)
{
    read(ListAgents{}, [this](Page<AgentInfo> page) { updateRows(std::move(page.items)); });
}

QVariant AgentsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const AgentInfo& agent = at(index.row());
    if (role == Qt::DisplayRole)
        return Wording::line(agent.name);
    if (role == Qt::AccessibleDescriptionRole)
        return agent.problem.isEmpty() ? Wording::line(agent.model) : tr("Cannot run");
    return {};
}

} // namespace belay
