#pragma once

#include "app/agents/providers/model.h"

namespace belay {

/// The model's context window: the configured one, or what is usual for the provider.
int contextWindow(const ProviderConfig& provider);

/// Whether the server cuts a request that is too long, without a word.
bool mayCutSilently(const ProviderConfig& provider);

/// Fails if the request cannot fit the window of such a server.
Result<> checkUncut(const ProviderConfig& provider, const ModelRequest& request);

/// Tells the operator once if such a server's window is not known, and once if the count of tokens in `reply` shows
/// that it has cut the request after all. `sentTokens` is the estimate for what was sent of `request`.
void noteIfCut(ModelReply& reply, const ProviderConfig& provider, const ModelRequest& request, qint64 sentTokens);

/// What the latest reply keeps under this key for the next request, unless another model gave it.
Json notedByLatestReply(const ModelRequest& request, const char* key);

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
