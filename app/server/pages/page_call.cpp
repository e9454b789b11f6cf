#include "app/server/pages/page_call.h"

#include "app/server/pages/entry_pages.h"
#include "app/server/rest/schema.h"

namespace belay {

Route asPage(Route route)
{
    route.isPage = true;
    route.readsOwnInput = true;
    route.segments = route.path.split('/', Qt::SkipEmptyParts);
    QStringList names = route.pathArguments();
    for (const RouteParameter& parameter : route.parameters)
        names << parameter.name;
    for (const QString& name : names)
        route.argumentSchema["properties"].emplace(name.toStdString(), schema::ofType("string"));
    return route;
}

Visit visitOf(const RestCall& call)
{
    return {*call.host, call.exchange.request(), *call.route};
}

void failPage(RestCall& call, const Error& error, const ActionId& card)
{
    call.exchange.respond(pageRefusal(visitOf(call), call.exchange.request(), error, card));
}

} // namespace belay
