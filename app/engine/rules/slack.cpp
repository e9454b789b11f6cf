#include "app/engine/rules/slack.h"

#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/name_lookup.h"

namespace belay::rules {
namespace {

void logLink(Draft& draft, EventType type, const SlackLink& link)
{
    draft.log(type, Severity::Info, QString("%1 as %2 in Slack").arg(link.person, link.user)).details = {
        {"person", link.person}, {"team", link.team}, {"user", link.user}};
}

/// Ends the link and any code that waits.
void unlink(Draft& draft, const QString& person, const SlackAccount& account)
{
    if (account.link)
        logLink(draft, EventType::SlackUnlinked, *account.link);
    draft.records().slackAccounts[person] = std::nullopt;
}

} // namespace

Result<Subject> handle(Draft& draft, const OfferSlackLink& command)
{
    const QString person = draft.person().name;
    SlackAccount account = draft.records().allSlackAccounts()[person];
    account.offeredBy = draft.sender();
    account.codeDigest = command.digest;
    account.codeExpiresAt = draft.now() + slackCodeLifetime;
    draft.records().slackAccounts[person] = std::move(account);
    return Subject(Json::object());
}

Result<Subject> handle(Draft& draft, const LinkSlackUser& command)
{
    if (command.team.isEmpty() || command.user.isEmpty())
        return Error{ErrorCode::Invalid, "A link needs Slack's ids of the team and the user."};
    const std::map<QString, SlackAccount> accounts = draft.records().allSlackAccounts();
    const auto offered = std::ranges::find_if(accounts, [&](const auto& entry) {
        return draft.now() < entry.second.codeExpiresAt && matchesDigest(command.code, entry.second.codeDigest);
    });
    if (offered == accounts.end())
        return Error{ErrorCode::NotFound, "That code is wrong, used or expired. \"belay slack link\" gives a new one."};

    for (const auto& [person, account] : accounts) {
        if (person == offered->first
            || (account.link && account.link->team == command.team && account.link->user == command.user))
            unlink(draft, person, account);
    }
    const SlackLink link{offered->first, offered->second.offeredBy, command.team, command.user, draft.now()};
    draft.records().slackAccounts[link.person] = SlackAccount{link};
    logLink(draft, EventType::SlackLinked, link);
    draft.change().events.back().actor = link.actor.name;
    return Subject(encode(link));
}

Result<Subject> handle(Draft& draft, const UnlinkSlackUser& command)
{
    const QString own = draft.person().name;
    const QString person = command.person.isEmpty() ? own : command.person;
    const SlackAccount account = draft.records().allSlackAccounts()[person];
    if (!account.link)
        return Error{ErrorCode::NotFound, inQuotes(person) + " is not linked to Slack."};
    if (person != own && !allows(draft.role(), Permission::Administer))
        return Error{ErrorCode::Forbidden, "Only an admin may unlink somebody else."};
    unlink(draft, person, account);
    return Subject(encode(*account.link));
}

Result<Subject> handle(Draft& draft, const NoteSlackPost& command)
{
    if (toBytes(encode(command.post)).size() > kibibyte)
        return Error{ErrorCode::LimitExceeded, "The note is larger than the limit of 1 KiB."};
    draft.records().slackPosts[command.post.card] =
        command.post.ts.isEmpty() ? std::nullopt : std::optional(command.post);
    return Subject(Json::object());
}

void unlinkEverybody(Draft& draft)
{
    for (const auto& [person, account] : draft.records().allSlackAccounts())
        unlink(draft, person, account);
}

} // namespace belay::rules
