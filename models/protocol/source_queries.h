#pragma once

/// What a workspace serves of docs/reference/http-source.md, whose replies these are. `source` may be empty if there is
/// only one.

#include "models/base/json.h"
#include "models/records/actor.h"

namespace belay {

struct DescribeSource
{
    static constexpr auto name = "describe_source";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr bool forWorkers = true;
    using Reply = Json;

    QString source;

    static void fields(auto& self, auto field) { field("source", self.source); }
};

struct QuerySource
{
    static constexpr auto name = "query_source";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr bool forWorkers = true;
    using Reply = Json;

    QString source;
    Json query; ///< The arguments of `query_objects`.

    static void fields(auto& self, auto field)
    {
        field("source", self.source);
        field("query", self.query);
    }
};

} // namespace belay
