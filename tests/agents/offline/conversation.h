#pragma once

#include "app/agents/offline/offline_model.h"
#include "app/tools/catalog/tools.h"

namespace belay::test {

/// The offline model in a loop with the real tools, and an operator who approves whatever is proposed.
class Conversation
{
public:
    explicit Conversation(Catalog catalog);

    /// The model's final answer.
    QString ask(const QString& prompt);

    /// The `params` of each proposal that the model made for the latest prompt, whether or not it was valid.
    Json proposed = Json::array();
    /// Members that replace those of each outcome. With a `status` among them nothing is executed.
    Json outcome = Json::object();
    qsizetype longestResult = maxResultBytes;
    ModelRequest request{.tools = builtInTools()};

private:
    Result<ToolOutput> decide(const ToolCall& call);

    Catalog m_catalog;
};

} // namespace belay::test
