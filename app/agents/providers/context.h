#pragma once

#include "app/agents/providers/model.h"

namespace belay {

/// The model's context window: the configured one, or what is usual for the provider.
int contextWindow(const ProviderConfig& provider);

/// Fails if the request cannot fit the window of a server that would cut it without a word.
Result<> checkUncut(const ProviderConfig& provider, const ModelRequest& request);

/// Errs on the high side, since data is denser in tokens than prose.
qint64 estimatedTokens(const ModelRequest& request);

/// Makes the request fit in about `tokens`. Long tool results become marked excerpts, and the oldest exchanges give
/// way to a note. Calls stay with their results. The user's latest message and the latest exchange are always kept,
/// even if they do not fit.
///
/// As a conversation grows, each result starts with the previous one, except at rare cuts that each free half of the
/// room. That keeps the provider's prompt cache warm.
ModelRequest fitted(ModelRequest request, qint64 tokens);

} // namespace belay
