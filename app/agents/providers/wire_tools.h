#pragma once

#include "app/agents/providers/wire_tool.h"

#include <memory>

namespace belay {

/// All the tools of a request, as they are sent. They are most of a request and the same in nearly all, so each thread
/// remembers the last few lists.
class WireTools
{
public:
    /// How an API describes one tool.
    using Describer = Json (*)(const ToolSpec& tool);

    static std::shared_ptr<const WireTools> of(const ModelRequest& request);
    WireTools(QList<ToolSpec> own, Plainness plainness);

    /// Null if there is none.
    [[nodiscard]] const WireTool* withOwnName(const QString& name) const;
    [[nodiscard]] const WireTool* withWireName(const QString& name) const;
    /// Of their names, descriptions and schemas.
    [[nodiscard]] qint64 bytes() const { return m_bytes; }

    /// The object as text, with the tools as its last member if there are any.
    [[nodiscard]] QByteArray addedTo(const Json& object, Describer describe) const;

private:
    QList<ToolSpec> m_own;
    Plainness m_plainness;
    std::vector<WireTool> m_tools;
    qint64 m_bytes = 0;
    mutable std::map<Describer, QByteArray> m_described;
};

/// As far as a model can tell.
bool areSameTools(const QList<ToolSpec>& left, const QList<ToolSpec>& right);

} // namespace belay
