#pragma once

namespace belay {

/// Who answers a query. Each has one function for every query that names it, or the build fails.
enum class Answerer {
    /// The engine's thread, between commits, so that a reply is never older than an update sent before it. For records
    /// that change, and for what is only in memory.
    Engine,
    /// The store's readers, which hold up no commit. For what is only ever added to, or takes long to read.
    Readers,
    /// The engine's workers, which may wait on a source or a tool server.
    Workers,
    /// The host's `TowerConnection`, which looks beyond the engine.
    Host,
};

} // namespace belay
