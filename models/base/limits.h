#pragma once

#include "models/base/timestamp.h"

namespace belay {

/// The limits that `belay.json` can change.
struct Limits
{
    Milliseconds queryTime = std::chrono::seconds(10);
    int proposalRows = 10'000;
    Milliseconds proposalLifetime = std::chrono::hours(24);
    int modelCalls = 50; ///< For one agent and one request.
    int subagentDepth = 4;
    Milliseconds lockTime = std::chrono::seconds(2); ///< For which a preview may keep a whole database locked.
    /// For one request with all of its agents. Without one, the default holds unless the session's budget has its own.
    std::optional<int> requestCalls;
    std::optional<qint64> requestTokens;
};

constexpr int defaultRequestCalls = 500;
constexpr qint64 defaultRequestTokens = 5'000'000;

constexpr qsizetype kibibyte = 1024;
constexpr qsizetype mebibyte = 1024 * kibibyte;

/// A request body, a WebSocket message or a configuration file.
constexpr qsizetype maxInputBytes = 4 * mebibyte;
constexpr qsizetype maxHeaderBytes = 64 * kibibyte;
/// A tool result or a model's reply.
constexpr qsizetype maxResultBytes = 16 * mebibyte;
constexpr int maxRowsForModel = 1'000;
constexpr int maxQueuedMessages = 1'000;
constexpr int maxAgentsPerSession = 500;
constexpr int maxRounds = 1'000;

} // namespace belay
