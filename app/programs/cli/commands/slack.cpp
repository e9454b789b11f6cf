#include "app/programs/cli/invocation.h"
#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/codec.h"
#include "models/client/slack_code.h"

namespace belay {
namespace {

void linkSlackAccount(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    makeSlackCode(invocation.connection(), &invocation,
                  invocation.then<SlackCode>([&invocation](const SlackCode& made) {
                      if (!invocation.wantsJson())
                          invocation.console().note(
                              "Type this in Slack within ten minutes. Whoever does so decides there as you:");
                      invocation.console().print(made.command);
                      invocation.finish(encode(made));
                  }));
}

void listSlackAccounts(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.query(ListSlackLinks{}, [&invocation](const Page<SlackLink>& page) {
        Table table;
        table.addHeader({"PERSON", "TEAM", "USER", "LINKED"});
        for (const SlackLink& link : page.items)
            table.add({link.person, link.team, link.user, Line(localTime(link.linkedAt), Style::Muted)});
        invocation.console().printLines(
            page.items.empty() ? Lines{"Nobody is linked to Slack. \"belay slack link\" links you."} : table.take());
        invocation.finish(encode(page));
    });
}

void unlinkSlackAccount(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.send(UnlinkSlackUser{invocation.arguments().operands.value(0)}, [&invocation](const SlackLink& link) {
        invocation.console().print(QString("Unlinked %1.").arg(link.person));
        invocation.finish(encode(link));
    });
}

} // namespace

Verbs slackVerbs()
{
    return {
        {.name = "slack link", .summary = "Get a code that lets you decide in Slack", .run = linkSlackAccount},
        {.name = "slack list", .summary = "List who is linked to Slack", .run = listSlackAccounts},
        {.name = "slack unlink",
         .operands = {"[PERSON]"},
         .summary = "End your link to Slack, or as an admin anybody's",
         .run = unlinkSlackAccount},
    };
}

} // namespace belay
