#pragma once

#include "app/sources/relational/session.h"

namespace belay::relational {

/// Connects for one call. Any number of threads may call it at once.
using Connector = std::function<std::unique_ptr<Session>(Purpose purpose, const Deadline& deadline)>;

/// The one protocol of previews, executions, receipts and undo, over a driver's sessions.
std::shared_ptr<Source> makeSqlSource(SourceConfig config, const Limits& limits, Lexicon lexicon, Connector connector);

} // namespace belay::relational
