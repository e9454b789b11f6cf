#include "app/server/slack/slack_clicks.h"

#include "app/platform/logging/log.h"
#include "app/server/slack/slack_message.h"

namespace belay {
namespace {

constexpr auto howToLink =
    "Get a code with \"belay slack link\" or in Belay's window, then type /belay link CODE here.";

/// A link is as good as the token that made it, or another that has given its person the same rights since before then.
Result<Actor> actorBehind(const SlackLink& link, const std::vector<AccessToken>& tokens, Timestamp now)
{
    // The store has no token of the workspace's owner.
    const bool isOwners = link.actor.token.isEmpty() || link.actor.token == ownerName;
    std::optional<Actor> found = isOwners ? std::optional(link.actor) : std::nullopt;
    for (const AccessToken& token : tokens) {
        const Actor holder = actorOf(token);
        if (!found && !hasExpired(token, now) && personOf(holder).name == link.person && holder.role == link.actor.role
            && holder.groups == link.actor.groups && holder.since <= link.actor.since)
            found = holder;
    }
    if (!found) {
        return Error{ErrorCode::Unauthorized,
                     QString("Your access to Belay has ended or changed. Sign in again, or link anew. ") + howToLink};
    }
    found->via = Road::Slack;
    return *std::move(found);
}

} // namespace

SlackClicks::SlackClicks(Host& host, SlackApi& api)
    : m_host(host), m_api(api), m_connection(host.connect({"slack", Role::Admin}))
{ }

void SlackClicks::receive(const QString& type, const Json& payload, const SlackSocket::Acknowledge& acknowledge)
{
    if (type == "slash_commands")
        return runSlashCommand(payload, acknowledge);
    acknowledge({});
    if (type == "interactive" && member(payload, "type") == "block_actions")
        click(payload);
}

void SlackClicks::click(const Json& payload)
{
    const std::optional<SlackClick> given = slackClickIn(payload);
    if (!given)
        return;
    const auto refuse = [this, user = given->user, channel = given->channel](const Error& error) {
        Json whisper = slackNotice("Belay did not take that.\n" + error.message);
        whisper.update({{"channel", channel}, {"user", user}});
        m_api.callAsBot("chat.postEphemeral", whisper, this, [](const SlackReply& reply) {
            if (!reply.error.isEmpty())
                qCWarning(lcServer).noquote() << "A refusal did not reach Slack:" << explainSlackError(reply.error);
        });
    };
    identify(given->team, given->user, [this, clicked = *given, refuse](const Result<Actor>& actor) {
        if (!actor)
            return refuse(actor.error());
        const Command decision = clicked.approves ? Command(ApproveAction{.id = clicked.card, .digest = clicked.digest})
                                                  : RejectAction{.id = clicked.card, .digest = clicked.digest};
        submitAs(*actor, clicked.id, decision, [refuse](const Result<Json>& decided) {
            if (!decided)
                refuse(decided.error());
        });
    });
}

void SlackClicks::runSlashCommand(const Json& payload, const SlackSocket::Acknowledge& acknowledge)
{
    const QStringList words = stringIn(member(payload, "text")).simplified().toLower().split(' ');
    const auto answer = [acknowledge](const QString& text) { acknowledge(slackNotice(text)); };
    if (words.size() != 2 || words.front() != "link")
        return answer(howToLink);
    const LinkSlackUser link{words.back(), stringIn(member(payload, "team_id")), stringIn(member(payload, "user_id"))};
    m_connection->send(link, this, [answer](const Result<SlackLink>& linked) {
        answer(linked ? QString("Belay now knows you as %1.").arg(linked->person) : linked.error().message);
    });
}

void SlackClicks::identify(const QString& team, const QString& user, const Callback<Actor>& done)
{
    m_connection->query(ListSlackLinks{}, this, [this, team, user, done](const Result<Page<SlackLink>>& links) {
        if (!links)
            return done(links.error());
        const auto link = std::ranges::find_if(
            links->items, [&](const SlackLink& each) { return each.team == team && each.user == user; });
        if (link == links->items.end())
            return done(Error{ErrorCode::Unauthorized, QString("Your Slack account is not linked. ") + howToLink});
        m_connection->query(ListTokens{}, this, [this, linked = *link, done](const Result<Page<AccessToken>>& tokens) {
            done(tokens ? actorBehind(linked, tokens->items, m_host.now()) : tokens.error());
        });
    });
}

void SlackClicks::submitAs(const Actor& actor, const CommandId& id, Command command, const Callback<Json>& done)
{
    Connection* connection = m_host.connect(actor).release();
    connection->setParent(this);
    connection->submit(id, std::move(command), [connection, done](const Result<Json>& reply) {
        connection->deleteLater();
        done(reply);
    });
}

} // namespace belay
