#pragma once

#include "app/sources/postgres/schema_cache.h"
#include "app/sources/relational/session.h"

namespace belay::postgres {

/// What the calls to one source share.
struct Database
{
    SourceConfig config;
    Limits limits;
    SchemaCache schemas;
};

std::unique_ptr<Session> openSession(Database& database, Purpose purpose, const Deadline& deadline);

} // namespace belay::postgres
