#pragma once

#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"

namespace belay {

constexpr auto controlGroup = "Live control";

/// The route of a command that controls one session. `conflict` says when it is refused with 409.
template<class C>
Route sessionCommand(const char* path, const char* summary, const char* description,
                     const std::vector<RouteParameter>& parameters, const char* conflict)
{
    return about<C>({.method = "POST",
                     .path = path,
                     .group = controlGroup,
                     .summary = summary,
                     .description = description,
                     .parameters = parameters,
                     .replies = {{200, "The session.", schemaOf<Session>()}, {409, conflict}},
                     .run = handlers::command<C>});
}

} // namespace belay
