#pragma once

#include <QtGlobal>

#include <optional>

namespace belay {

struct Usage
{
    qint64 inputTokens = 0;  ///< Cached ones included.
    qint64 outputTokens = 0; ///< Reasoning included.
    qint64 cacheReadTokens = 0;
    qint64 cacheWriteTokens = 0;
    int modelCalls = 0;
    int uncountedCalls = 0;     ///< Calls whose provider reported nothing: their tokens are unknown, not zero.
    std::optional<double> cost; ///< In the currency of the prices. Unknown once a call lacks a price or a count.

    Usage& operator+=(const Usage& other)
    {
        const bool costKnown = (cost || modelCalls == 0) && (other.cost || other.modelCalls == 0);
        cost = costKnown ? std::optional(cost.value_or(0) + other.cost.value_or(0)) : std::nullopt;
        inputTokens += other.inputTokens;
        outputTokens += other.outputTokens;
        cacheReadTokens += other.cacheReadTokens;
        cacheWriteTokens += other.cacheWriteTokens;
        modelCalls += other.modelCalls;
        uncountedCalls += other.uncountedCalls;
        return *this;
    }

    static void fields(auto& self, auto field)
    {
        field("input_tokens", self.inputTokens);
        field("output_tokens", self.outputTokens);
        field("cache_read_tokens", self.cacheReadTokens);
        field("cache_write_tokens", self.cacheWriteTokens);
        field("model_calls", self.modelCalls);
        field("uncounted_calls", self.uncountedCalls);
        field("cost", self.cost);
    }
};

/// For a million tokens. Cached tokens cost as much as other input unless they have a price of their own.
struct Price
{
    double input = 0;
    double output = 0;
    std::optional<double> cacheRead;
    std::optional<double> cacheWrite;
};

/// What a session's whole tree may spend. It is checked before each model call, so calls under way can overrun it.
struct Budget
{
    std::optional<qint64> tokens; ///< Input and output together.
    std::optional<double> cost;
    std::optional<int> modelCalls;
    std::optional<qint64> rows; ///< Changed by its actions. This one is checked at each approval, and never overrun.

    static void fields(auto& self, auto field)
    {
        field("tokens", self.tokens);
        field("cost", self.cost);
        field("model_calls", self.modelCalls);
        field("rows", self.rows);
    }
};

} // namespace belay
