#pragma once

#include "app/agents/providers/model.h"

namespace belay {

/// Its next turn, which depends on nothing but the request. It knows the data only through tool results.
ModelReply offlineReply(const ModelRequest& request);

/// A model that answers at once, in this process. Any thread may call it.
using OfflineReplier = std::function<ModelReply(const ModelRequest&)>;

} // namespace belay
