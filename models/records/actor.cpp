#include "models/records/actor.h"

namespace belay {

QString roadInWords(Road road)
{
    switch (road) {
    case Road::Token:
        return "with a token";
    case Road::SignIn:
        return "after signing in";
    case Road::Slack:
        return "in Slack";
    }
    return {};
}

QStringList Person::aliases() const
{
    QStringList names(name);
    if (isOwner && name != ownerName)
        names << ownerName;
    return names;
}

bool Person::isSameAs(const Person& other) const
{
    return (isOwner && other.isOwner) || name.compare(other.name, Qt::CaseInsensitive) == 0;
}

bool Person::isIn(const QString& personOrGroup) const
{
    return aliases().contains(personOrGroup, Qt::CaseInsensitive)
        || groups.contains(personOrGroup, Qt::CaseInsensitive);
}

Person personOf(const Actor& actor)
{
    return {actor.person.isEmpty() ? actor.name : actor.person, actor.groups, actor.isOwner};
}

Actor actorOf(const AccessToken& token)
{
    const QString person = token.person.isEmpty() ? token.name : token.person;
    return {.name = token.isSelfMade() ? person : token.name,
            .role = token.role,
            .person = person,
            .groups = token.groups,
            .via = token.via,
            .token = token.name,
            .since = token.since,
            .isOwner = token.isOwner,
            .automation = token.automation};
}

bool hasExpired(const AccessToken& token, Timestamp now)
{
    return token.expiresAt && now >= *token.expiresAt;
}

} // namespace belay
