#include "app/server/auth/tokens.h"

#include "app/programs/cli/invocation.h"
#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/wording.h"

namespace belay {
namespace {

void addNamedToken(Invocation& invocation)
{
    std::optional<Role> role;
    std::optional<qint64> days;
    if (!invocation.readChoice("role", role) || !invocation.readNumber("days", 1, 3'650, days))
        return;
    if (!role && invocation.arguments().has("automation"))
        role = Role::Hook;
    if (!role)
        return invocation.failUsage("--role is missing. It is one of viewer, agent, member, operator or admin.");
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
    const Arguments& arguments = invocation.arguments();
    AddToken command{.tokenName = arguments.operands.front(),
                     .role = *role,
                     .person = arguments.value("person"),
                     .groups = arguments.values("group"),
                     .automation = arguments.value("automation")};
    if (days)
        command.days = static_cast<int>(*days);
    addToken(invocation.connection(), Connection::newCommandId(), std::move(command), &invocation,
             invocation.then<NewToken>(print));
}

Line expiryOf(const AccessToken& token)
{
    if (hasExpired(token, currentTime()))
        return {"expired", Style::Danger};
    return {token.expiresAt ? localTime(*token.expiresAt) : QString("never"), Style::Muted};
}

void listNamedTokens(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.query(ListTokens{}, [&invocation](const Page<AccessToken>& page) {
        Table table;
        table.addHeader({"NAME", "ROLE", "PERSON", "GROUPS", "ADDED", "LAST USED", "EXPIRES"});
        for (const AccessToken& token : page.items) {
            table.add({token.name, nameOf(token.role), actorOf(token).person, token.groups.join(", "),
                       Line(localTime(token.createdAt), Style::Muted),
                       Line(token.lastUsedAt ? localTime(*token.lastUsedAt) : QString("never"), Style::Muted),
                       expiryOf(token)});
        }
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
         .options = {{"role", "ROLE", "viewer, agent, member, operator or admin"},
                     {"group", "GROUP", "A group that rules can name; may be repeated", true},
                     {"person", "PERSON", "Whose it is, if not NAME's; a person's tokens count as one"},
                     {"days", "COUNT", "It expires after this long"},
                     {"automation", "NAME", "In place of a role: it can only run this automation"}},
         .run = addNamedToken,
         .details = "A viewer reads. An agent proposes, and sees only its own actions. A member also asks agents, "
                    "and reads data, dashboards and their own sessions. An operator sees everything and decides. An "
                    "admin also manages tokens. The audit shows NAME for whatever the token does."},
        {.name = "tokens list",
         .summary = "List the tokens, whose they are, and when each was last used",
         .run = listNamedTokens},
        {.name = "tokens revoke",
         .operands = {"NAME"},
         .summary = "End a token and close its connections",
         .run = revokeNamedToken},
    };
}

} // namespace belay
