#include "models/items/memories_model.h"

#include "models/base/text.h"
#include "models/items/wording.h"

namespace belay {

MemoriesModel::MemoriesModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::NewestFirst, Paging::OnDemand, parent)
{
    connect(&connection, &Connection::updated, this, &MemoriesModel::follow);
}

void MemoriesModel::setAgent(const QString& agent)
{
    if (std::exchange(m_agent, agent) != agent)
        startOver();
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
        startOver();
    else if (written)
        refresh();
}

void MemoriesModel::startOver()
{
    beginResetModel();
    m_rows.clear();
    forgetPages();
    endResetModel();
    refresh();
}

void MemoriesModel::refresh()
{
    if (!m_agent.isEmpty())
        requestPage({});
}

void MemoriesModel::requestPage(Cursor after)
{
    read(ListMemories{m_agent, after}, [this](const Page<Memory>& page) {
        for (const Memory& memory : page.items)
            add(memory);
    });
}

void MemoriesModel::add(const Memory& memory)
{
    const auto place = std::ranges::lower_bound(m_rows, memory.number, std::greater(), &Memory::number);
    if (place != m_rows.end() && place->number == memory.number)
        return;
    const int row = static_cast<int>(place - m_rows.begin());
    beginInsertRows({}, row, row);
    m_rows.insert(place, memory);
    endInsertRows();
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
