#pragma once

/// What the routes of pages share.

#include "app/server/pages/visit.h"
#include "app/server/rest/rest_call.h"
#include "app/server/rest/routes.h"

namespace belay {

/// Makes it a page's route. Its arguments are text, unless `argumentSchema` says otherwise.
Route asPage(Route route);

Visit visitOf(const RestCall& call);
void failPage(RestCall& call, const Error& error, const ActionId& card = {});

} // namespace belay
