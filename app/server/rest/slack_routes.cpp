#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"
#include "models/client/slack_code.h"

namespace belay {
namespace {

constexpr auto slackGroup = "Slack";

void replyWithSlackCode(RestCall& call)
{
    makeSlackCode(*call.connection, &call, [&call](const Result<SlackCode>& code) {
        return code ? call.reply(201, encode(*code)) : call.fail(code.error());
    });
}

} // namespace

std::vector<Route> slackRoutes()
{
    return {
        about<OfferSlackLink>({.method = "POST",
                               .path = "/slack/links",
                               .group = slackGroup,
                               .summary = "Get a code that links your Slack account",
                               .description = "It works once, within ten minutes.",
                               .replies = {{201, "The code, and what to type in Slack.", schemaOf<SlackCode>()}},
                               .run = replyWithSlackCode}),
        about<ListSlackLinks>({.method = "GET",
                               .path = "/slack/links",
                               .group = slackGroup,
                               .summary = "List who is linked",
                               .replies = {{200, "All of them.", schemaOf<Page<SlackLink>>()}},
                               .run = handlers::query<ListSlackLinks>}),
        about<UnlinkSlackUser>({.method = "DELETE",
                                .path = "/slack/links/{person}",
                                .group = slackGroup,
                                .summary = "End a link",
                                .description = "Only an admin may end somebody else's.",
                                .replies = {{200, "What was ended.", schemaOf<SlackLink>()}},
                                .run = handlers::command<UnlinkSlackUser>}),
    };
}

} // namespace belay
