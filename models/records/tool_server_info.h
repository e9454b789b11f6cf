#pragma once

#include <QString>
#include <array>
#include <vector>

namespace belay {

enum class ToolServerState { Stopped, Starting, Ready, Failed };

constexpr auto enumNames(ToolServerState /*tag*/)
{
    return std::array{"stopped", "starting", "ready", "failed"};
}

struct ToolOutline
{
    QString name;
    QString description;   ///< Its start.
    bool readOnly = false; ///< The server's own claim.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("description", self.description);
        field("read_only", self.readOnly);
    }
};

/// One entry under `mcpServers`, as it is now.
struct ToolServerInfo
{
    QString name;
    QString location; ///< Its program or its host, never a secret.
    ToolServerState state = ToolServerState::Stopped;
    QString problem;
    QString revision; ///< Of MCP.
    bool trusted = false;
    int restarts = 0;
    std::vector<ToolOutline> tools;
    QString log; ///< The end of its stderr. Only for those who may operate.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("location", self.location);
        field("state", self.state);
        field("problem", self.problem);
        field("revision", self.revision);
        field("trusted", self.trusted);
        field("restarts", self.restarts);
        field("tools", self.tools);
        field("stderr", self.log);
    }
};

} // namespace belay
