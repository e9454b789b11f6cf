#include "app/agents/providers/wire_tools.h"

#include <algorithm>
#include <deque>

namespace belay {

std::shared_ptr<const WireTools> WireTools::of(const ModelRequest& request)
{
    constexpr std::size_t mostRemembered = 8;
    thread_local std::deque<std::shared_ptr<const WireTools>> remembered;
    const Plainness plainness = request.compromises.plainness;
    for (const auto& tools : remembered) {
        if (tools->m_plainness == plainness && areSameTools(tools->m_own, request.tools))
            return tools;
    }
    if (remembered.size() == mostRemembered)
        remembered.pop_back();
    return remembered.emplace_front(std::make_shared<const WireTools>(request.tools, plainness));
}

WireTools::WireTools(QList<ToolSpec> own, Plainness plainness) : m_own(std::move(own)), m_plainness(plainness)
{
    m_tools.reserve(m_own.size());
    for (const ToolSpec& tool : std::as_const(m_own)) {
        m_tools.emplace_back(tool, plainness);
        m_bytes += (tool.name + tool.description).toUtf8().size() + toBytes(tool.inputSchema).size();
    }
}

const WireTool* WireTools::withOwnName(const QString& name) const
{
    const auto found = std::ranges::find(m_tools, name, &WireTool::ownName);
    return found == m_tools.end() ? nullptr : &*found;
}

const WireTool* WireTools::withWireName(const QString& name) const
{
    const auto found = std::ranges::find_if(m_tools, [&](const WireTool& tool) { return tool.spec().name == name; });
    return found == m_tools.end() ? nullptr : &*found;
}

QByteArray WireTools::addedTo(const Json& object, Describer describe) const
{
    QByteArray text = toBytes(object);
    if (m_tools.empty())
        return text;
    QByteArray& described = m_described[describe];
    if (described.isEmpty()) {
        Json list = Json::array();
        for (const WireTool& tool : m_tools)
            list.push_back(describe(tool.spec()));
        described = toBytes(list);
    }
    text.chop(1);
    text.append(object.empty() ? R"("tools":)" : R"(,"tools":)").append(described).append('}');
    return text;
}

bool areSameTools(const QList<ToolSpec>& left, const QList<ToolSpec>& right)
{
    return std::ranges::equal(left, right, [](const ToolSpec& one, const ToolSpec& other) {
        return &one == &other
            || (one.name == other.name && one.description == other.description && one.inputSchema == other.inputSchema);
    });
}

} // namespace belay
