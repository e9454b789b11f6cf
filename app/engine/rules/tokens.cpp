#include "app/engine/rules/tokens.h"

#include "app/engine/rules/automations.h"
#include "app/engine/rules/guests.h"
#include "app/engine/rules/needs.h"
#include "models/base/codec.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay::rules {
namespace {

constexpr int maxTokenDays = 3'650;
constexpr qsizetype maxGroups = 100;
constexpr std::size_t maxOwnTokens = 50;
constexpr std::size_t maxTokens = 10'000; // Every server holds them all.

Event& logToken(Draft& draft, EventType type, const AccessToken& token)
{
    Event& event = draft.log(type, Severity::Info, QString("%1 (%2)").arg(token.name, nameOf(token.role)));
    event.details = {{"name", token.name},
                     {"role", nameOf(token.role)},
                     {"person", token.person},
                     {"groups", encode(token.groups)},
                     {"expires_at", encode(token.expiresAt)}};
    return event;
}

/// Copies, since the caller goes on to change them.
std::vector<AccessToken> tokensWhere(Draft& draft, const std::function<bool(const AccessToken&)>& isWanted)
{
    std::vector<AccessToken> wanted;
    for (const AccessToken* token : draft.records().allTokens()) {
        if (isWanted(*token))
            wanted.push_back(*token);
    }
    return wanted;
}

Result<> checkGroups(const QStringList& groups)
{
    static const QRegularExpression form(R"(\A(?! )[^\p{C}]{1,200}(?<! )\z)");
    if (groups.size() > maxGroups)
        return Error{ErrorCode::LimitExceeded, QString("A token may have at most %1 groups.").arg(maxGroups)};
    for (const QString& group : groups) {
        if (!form.match(group).hasMatch()) {
            return Error{ErrorCode::Invalid,
                         QString("A group's name must be 1 to 200 visible characters, not \"%1\".")
                             .arg(revealInvisible(shortened(group, 80)))};
        }
    }
    return Done{};
}

Result<Subject> keepToken(Draft& draft, AccessToken token)
{
    static const QRegularExpression sha256(R"(\A[0-9a-f]{64}\z)");
    if (!sha256.match(token.digest).hasMatch())
        return Error{ErrorCode::Invalid, "\"digest\" must be a SHA-256 in lower-case hexadecimal."};
    if (const Result<> named = checkGroups(token.groups); !named)
        return named.error();
    if (hasExpired(token, draft.now()))
        return Error{ErrorCode::Invalid, "The token would have expired already."};
    if (draft.records().findToken(token.name)) {
        return Error{
            ErrorCode::Conflict,
            QString("There is already a token named \"%1\". Revoke it first, or choose another name.").arg(token.name)};
    }
    if (draft.records().allTokens().size() >= maxTokens)
        return Error{ErrorCode::LimitExceeded, QString("The limit is %1 tokens. Revoke some first.").arg(maxTokens)};
    token.groups.removeDuplicates();
    token.createdAt = draft.now();
    token.addedBy = draft.actor();
    draft.records().tokens[token.name] = token;
    logToken(draft, EventType::TokenAdded, token);
    reviewAllNeeds(draft);
    return Subject(encode(token));
}

void endToken(Draft& draft, const AccessToken& token);

void endTokensMadeWith(Draft& draft, const AccessToken& parent)
{
    for (const AccessToken& child : tokensWhere(draft, [&](const auto& token) { return token.parent == parent.name; }))
        endToken(draft, child);
}

void endToken(Draft& draft, const AccessToken& token)
{
    if (!draft.records().findToken(token.name))
        return;
    draft.records().tokens[token.name] = std::nullopt;
    logToken(draft, EventType::TokenRevoked, token);
    dismissGuestsOf(draft, actorOf(token).name);
    endTokensMadeWith(draft, token);
}

bool grantsNoMoreThan(const AccessToken& token, const AccessToken& earlier)
{
    const auto hadGroup = [&earlier](const QString& group) { return earlier.groups.contains(group); };
    return token.role <= earlier.role && std::ranges::all_of(token.groups, hadGroup);
}

/// A rule names people and groups alike, so nobody may sign in under a group's name either.
Result<> checkNameIsFree(Draft& draft, const AccessToken& fresh)
{
    if (const Result<> named = checkTokenName(fresh.person); !named)
        return named.error();
    const auto clashes = [&fresh](const AccessToken& token) {
        const bool isAnother = !token.subject.isEmpty() && token.subject != fresh.subject;
        return token.groups.contains(fresh.person, Qt::CaseInsensitive)
            || (isAnother && token.person.compare(fresh.person, Qt::CaseInsensitive) == 0);
    };
    if (!clashes(fresh) && tokensWhere(draft, clashes).empty())
        return Done{};
    return Error{ErrorCode::Conflict,
                 QString("The name \"%1\" already belongs to another person or to a group.").arg(fresh.person)};
}

/// The provider's latest word holds, so earlier sign-ins with other rights end.
Result<> admitSignIn(Draft& draft, AccessToken& fresh)
{
    if (fresh.subject.isEmpty())
        return Error{ErrorCode::Invalid, "A sign-in needs its \"subject\"."};
    const std::vector<AccessToken> earlier =
        tokensWhere(draft, [&fresh](const AccessToken& token) { return token.subject == fresh.subject; });
    fresh.since = draft.context().nextNumber();
    for (const AccessToken& token : earlier) {
        fresh.person = token.person;
        const bool isNoPromotion = grantsNoMoreThan(fresh, token);
        if (isNoPromotion)
            fresh.since = std::min(fresh.since, token.since);
        if (!isNoPromotion || !grantsNoMoreThan(token, fresh))
            endToken(draft, token);
    }
    return earlier.empty() ? checkNameIsFree(draft, fresh) : Done{};
}

Result<> tieToSender(Draft& draft, AccessToken& token)
{
    const Actor& sender = draft.sender();
    const AccessToken* parent = draft.records().findToken(sender.token);
    if (!parent && !sender.token.isEmpty() && !sender.isOwner)
        return forbidden(sender, "make a token with this link");
    token.parent = sender.token.isEmpty() ? QString(ownerName) : sender.token;
    token.subject = parent ? parent->subject : QString();
    if (parent && parent->expiresAt)
        token.expiresAt = std::min(*token.expiresAt, *parent->expiresAt);
    return Done{};
}

/// Expired ones go once their person has a new one. Until then the last of them is all that is known of that person.
Result<> makeRoomForOwnToken(Draft& draft, const AccessToken& fresh)
{
    const QString& person = fresh.person;
    std::size_t live = 0;
    for (const AccessToken& token : tokensWhere(draft, &AccessToken::isSelfMade)) {
        if (token.person != person)
            continue;
        if (!hasExpired(token, draft.now()))
            ++live;
        else if (token.subject.isEmpty() || token.subject == fresh.subject)
            draft.records().tokens[token.name] = std::nullopt;
    }
    if (live < maxOwnTokens)
        return Done{};
    return Error{ErrorCode::LimitExceeded,
                 QString("%1 has the limit of %2 sign-ins and phones. Sign out of one, or ask an admin to revoke some.")
                     .arg(person, QString::number(maxOwnTokens))};
}

} // namespace

Result<Subject> handle(Draft& draft, const AddToken& command)
{
    const QString person = command.person.isEmpty() ? command.tokenName : command.person;
    if (const Result<> named = checkTokenName(command.tokenName); !named)
        return named.error();
    if (const Result<> named = checkTokenName(person); !named)
        return Error{ErrorCode::Invalid, "A person is named like a token. " + named.error().message};
    if (command.days && (*command.days < 1 || *command.days > maxTokenDays || command.expiresAt)) {
        return Error{ErrorCode::Invalid,
                     QString(R"("days" must be from 1 to %1, and comes without "expires_at".)").arg(maxTokenDays)};
    }
    if ((command.role == Role::Hook) == command.automation.isEmpty())
        return Error{ErrorCode::Invalid,
                     R"(A token for an "automation" has the role hook, and no other has that role.)"};
    if (command.role == Role::Hook && !planOf(draft.context().setup, command.automation))
        return Error{ErrorCode::NotFound,
                     QString("There is no automation \"%1\".").arg(shortened(command.automation, 80))};
    const Person maker = draft.person();
    return keepToken(draft,
                     {.name = command.tokenName,
                      .role = command.role,
                      .digest = command.digest,
                      .person = person,
                      .groups = command.groups,
                      .expiresAt = command.days
                          ? std::optional<Timestamp>(draft.now() + std::chrono::days(*command.days))
                          : command.expiresAt,
                      .since = draft.context().nextNumber(),
                      .isOwner = maker.isOwner && maker.isSameAs({person}),
                      .automation = command.automation});
}

Result<Subject> handle(Draft& draft, const RevokeToken& command)
{
    const AccessToken* found = draft.records().findToken(command.tokenName);
    if (!found)
        return Error{ErrorCode::NotFound,
                     QString("There is no token named \"%1\".").arg(shortened(command.tokenName, 80))};
    const AccessToken token = *found;
    endToken(draft, token);
    reviewAllNeeds(draft);
    return Subject(encode(token));
}

Result<Subject> handle(Draft& draft, const AddOwnToken& command)
{
    const Actor& sender = draft.sender();
    const Milliseconds lifetime = std::clamp<Milliseconds>(command.lifetime, {}, std::chrono::days(maxTokenDays));
    AccessToken token{.role = sender.role,
                      .digest = command.digest,
                      .person = draft.person().name,
                      .groups = sender.groups,
                      .expiresAt = draft.now() + lifetime,
                      .via = sender.via,
                      .subject = command.subject,
                      .since = sender.since,
                      .isOwner = sender.isOwner};
    const bool isSignIn = sender.via == Road::SignIn && sender.token.isEmpty();
    if (const Result<> admitted = isSignIn ? admitSignIn(draft, token) : tieToSender(draft, token); !admitted)
        return admitted.error();
    if (const Result<> room = makeRoomForOwnToken(draft, token); !room)
        return room.error();
    token.name = token.person + '-' + draft.context().randomText(8);
    return keepToken(draft, std::move(token));
}

Result<Subject> handle(Draft& draft, const EndOwnToken& /*command*/)
{
    const AccessToken* found = draft.records().findToken(draft.sender().token);
    if (!found || !found->isSelfMade())
        return Error{ErrorCode::Conflict, "Only an admin can end this token, since it did not come from a sign-in."};
    // The record stays without its secret, so that signing in again does not count as being added.
    AccessToken token = *found;
    token.digest.clear();
    token.expiresAt = draft.now();
    draft.records().tokens[token.name] = token;
    logToken(draft, EventType::TokenRevoked, token).summary += ", signed out";
    endTokensMadeWith(draft, token);
    return Subject(Json::object());
}

Result<Subject> handle(Draft& draft, const NoteTokenUses& command)
{
    for (const QString& name : command.tokens) {
        if (const AccessToken* found = draft.records().findToken(name)) {
            AccessToken token = *found;
            token.lastUsedAt = draft.now();
            draft.records().tokens[name] = std::move(token);
        }
    }
    if (command.tokens.isEmpty())
        reviewAllNeeds(draft);
    return Subject(Json::object());
}

} // namespace belay::rules
