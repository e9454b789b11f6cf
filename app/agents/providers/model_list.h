#pragma once

#include "app/agents/providers/endpoint.h"

#include <functional>

namespace belay {

/// Asks the service which models it has. `done` is called at once if its address or key is unusable, and never once
/// `context` is gone.
void listModels(const ProviderConfig& provider, const QProcessEnvironment& environment, QObject* context,
                const std::function<void(Result<QStringList>)>& done);

} // namespace belay
