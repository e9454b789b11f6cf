#pragma once

#include "app/agents/registry/agent_builder.h"

namespace belay {

struct AgentFile
{
    AgentBuilder builder;
    QString handlerPath; ///< The file that `handler_path_or_dict` names, if it names one.
    QByteArray handlerText;
};

/// Reads `text` as the agent's file at `path`. An error names the file, the place and what was expected.
Result<AgentFile> readAgentFile(const Config& config, const QString& name, const QString& path, const QByteArray& text);

} // namespace belay
