#pragma once

#include "models/base/json.h"

namespace belay::mcp::client {

/// A tool as its server describes it.
struct Tool
{
    QString name;
    Json definition; ///< The whole entry of `tools/list`.

    [[nodiscard]] QString description() const;
    [[nodiscard]] const Json& inputSchema() const { return member(definition, "inputSchema"); }
    /// Only a claim.
    [[nodiscard]] bool claimsReadOnly() const;

    friend bool operator==(const Tool&, const Tool&) = default;
};

/// Fails, with the reason, for a tool that Belay must leave out. `withHeaders` is for the modern revision over HTTP.
Result<Tool> readTool(const Json& entry, bool withHeaders);

/// The result of `tools/call` as a model can read it. What is not text is named in brackets.
QString resultText(const Json& result);

} // namespace belay::mcp::client
