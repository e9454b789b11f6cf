#include "app/server/auth/tokens.h"

#include "app/programs/cli/invocation.h"
#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/wording.h"

namespace belay {
namespace {

void addNamedToken(Invocation& invocation)
{
    std::optional<Role> role;
    if (!invocation.readChoice("role", role))
        return;
    if (!role)
        return invocation.failUsage(QString("--role is missing. It is one of %1.").arg(allNames<Role>().join(", ")));
    if (!invocation.openConnection())
        return;

    const auto print = [&invocation](const NewToken& added) {
        if (!invocation.wantsJson()) {
            invocation.console().note(QString("Added %1 with the role %2. Its token is shown only this once:")
                                          .arg(added.name, nameOf(added.role)));
        }
        invocation.console().print(added.token);
        invocation.finish(encode(added));
    };
    addToken(invocation.connection(), Connection::newCommandId(), {invocation.arguments().operands.front(), *role},
             &invocation, invocation.then<NewToken>(print));
}

void listNamedTokens(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.query(ListTokens{}, [&invocation](const Page<AccessToken>& page) {
        Table table;
        table.addHeader({"NAME", "ROLE", "ADDED"});
        for (const AccessToken& token : page.items)
            table.add({token.name, nameOf(token.role), Line(localTime(token.createdAt), Style::Muted)});
        invocation.console().printLines(
            page.items.empty() ? Lines{"There are no tokens yet. \"belay tokens add\" makes one."} : table.take());
        invocation.finish(encode(page));
    });
}

void revokeNamedToken(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.send(RevokeToken{invocation.arguments().operands.front()}, [&invocation](const AccessToken& token) {
        invocation.console().print(QString("Revoked %1.").arg(token.name));
        invocation.finish(encode(token));
    });
}

} // namespace

Verbs tokensVerbs()
{
    return {
        {.name = "tokens add",
         .operands = {"NAME"},
         .summary = "Make a token for a person or a program",
         .options = {{"role", "ROLE", "viewer, agent, operator or admin"}},
         .run = addNamedToken,
         .details = "A viewer reads. An agent proposes, and sees only its own actions. An operator also runs sessions "
                    "and decides. An admin also manages tokens. The audit shows NAME for whatever the token does."},
        {.name = "tokens list", .summary = "List the tokens' names and roles", .run = listNamedTokens},
        {.name = "tokens revoke",
         .operands = {"NAME"},
         .summary = "End a token and close its connections",
         .run = revokeNamedToken},
    };
}

} // namespace belay
