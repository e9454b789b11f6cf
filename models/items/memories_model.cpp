#include "models/items/memories_model.h"

#include "models/base/text.h"
#include "models/items/wording.h"

namespace belay {

MemoriesModel::MemoriesModel(Connection& connection, QObject* parent) : FoundModel(connection, &Memory::number, parent)
{
    connect(&connection, &Connection::updated, this, &MemoriesModel::follow);
}

void MemoriesModel::setAgent(const QString& agent)
{
    if (std::exchange(m_agent, agent) != agent)
        search(agent.isEmpty() ? std::nullopt : std::optional(ListMemories{agent}));
}

void MemoriesModel::follow(const Update& update)
{
    bool erased = false;
    bool written = false;
    for (const Event& event : update.events) {
        if (event.type == EventType::MemoryCleared || event.type == EventType::AgentDeleted)
            erased = erased || stringIn(member(event.details, "agent")) == m_agent;
        else if (event.type == EventType::ToolCalled)
            written = written || stringIn(member(event.details, "tool")) == "remember";
    }
    if (erased)
        search(query());
    else if (written)
        refresh();
}

QVariant MemoriesModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Memory& memory = at(index.row());
    if (role == Qt::DisplayRole)
        return revealInvisible(memory.text, LineBreaks::Keep);
    if (role == Qt::AccessibleDescriptionRole)
        return Wording::moment(memory.time);
    return {};
}

} // namespace belay
