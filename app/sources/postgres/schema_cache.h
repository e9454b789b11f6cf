#pragma once

#include "app/sources/postgres/schema.h"
#include "app/sources/source.h"

#include <mutex>

namespace belay::postgres {

/// Reading a schema with all of its code takes far longer than a call, so it is kept for as long as it is true.
class SchemaCache
{
public:
    /// With its columns hidden. Any number of threads may call at once, each in a transaction of its own.
    std::shared_ptr<const Schema> current(Connection& connection, const SourceConfig& config);

private:
    std::mutex m_mutex;
    Json m_fingerprint;
    std::shared_ptr<const Schema> m_schema;
};

} // namespace belay::postgres
