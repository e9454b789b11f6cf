#pragma once

#include "app/agents/providers/model.h"

#include <map>

namespace belay {

/// A tool in a form that model services accept, and the way between its own arguments and those of that form.
class WireTool
{
public:
    WireTool(ToolSpec tool, Plainness plainness);

    [[nodiscard]] const QString& ownName() const { return m_ownName; }
    [[nodiscard]] const ToolSpec& spec() const { return m_spec; }
    /// Whether a service would have refused the schema as it was written.
    [[nodiscard]] bool wasRepaired() const { return m_wasRepaired; }

    [[nodiscard]] Json wireArguments(Json own) const;
    [[nodiscard]] Json ownArguments(Json wire) const;

private:
    void renameOddProperties();

    QString m_ownName;
    ToolSpec m_spec;
    std::map<std::string, std::string> m_wireNames; ///< Of the properties that have another one.
    Json m_plainSchema;                             ///< Null unless it is sent in plain form.
    bool m_wasRepaired = false;
};

/// The name under which a tool is offered: its own, if every API accepts that.
QString wireName(const QString& tool);

/// Whether it is a tool server's, whose schema may be anything.
bool isForeign(const ToolSpec& tool);

} // namespace belay
