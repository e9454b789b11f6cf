#include "app/agents/providers/wire_tool.h"

#include "app/agents/providers/tool_schema.h"
#include "models/base/digest.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr int longestWireName = 64;

QString fittedName(const QString& name, const QRegularExpression& oddLetter)
{
    if (!name.isEmpty() && name.size() <= longestWireName && !name.contains(oddLetter))
        return name;
    const QString suffix = '_' + digestOf(name.toUtf8()).left(8);
    return name.left(longestWireName - suffix.size()).replace(oddLetter, "_") + suffix;
}

void moveMember(Json& object, const std::string& from, const std::string& to)
{
    if (const auto found = object.find(from); found != object.end()) {
        Json value = std::move(*found);
        object.erase(found);
        object[to] = std::move(value);
    }
}

} // namespace

WireTool::WireTool(ToolSpec tool, Plainness plainness) : m_ownName(tool.name), m_spec(std::move(tool))
{
    const bool isPlain = plainness >= Plainness::All || (plainness == Plainness::Foreign && isForeign(m_spec));
    m_spec.name = wireName(m_spec.name);
    m_wasRepaired = repairSchema(m_spec.inputSchema);
    renameOddProperties();
    if (isPlain) {
        m_plainSchema = plainSchema(m_spec.inputSchema, plainness == Plainness::Flat);
        m_spec.inputSchema = m_plainSchema;
        // This takes out the marks that only Belay reads.
        repairSchema(m_spec.inputSchema);
    }
}

void WireTool::renameOddProperties()
{
    static const QRegularExpression odd("[^A-Za-z0-9_.-]");
    Json& schema = m_spec.inputSchema;
    for (const auto& property : schema["properties"].items()) {
        if (const std::string name = fittedName(exactText(property.key()), odd).toStdString(); name != property.key())
            m_wireNames[property.key()] = name;
    }
    for (const auto& [own, wire] : m_wireNames) {
        moveMember(schema["properties"], own, wire);
        if (const auto required = schema.find("required"); required != schema.end())
            std::replace(required->begin(), required->end(), Json(own), Json(wire));
        m_wasRepaired = true;
    }
}

Json WireTool::wireArguments(Json own) const
{
    for (const auto& [name, wire] : m_wireNames)
        moveMember(own, name, wire);
    return toPlainValue(m_plainSchema, std::move(own));
}

Json WireTool::ownArguments(Json wire) const
{
    Json own = fromPlainValue(m_plainSchema, std::move(wire));
    for (const auto& [name, other] : m_wireNames)
        moveMember(own, other, name);
    return own;
}

QString wireName(const QString& tool)
{
    static const QRegularExpression odd("[^A-Za-z0-9_-]");
    return fittedName(tool, odd);
}

bool isForeign(const ToolSpec& tool)
{
    return tool.name.contains("__");
}

} // namespace belay
