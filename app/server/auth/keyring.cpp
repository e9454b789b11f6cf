#include "app/server/auth/keyring.h"

#include "models/base/digest.h"

namespace belay {

Keyring::Keyring(std::unique_ptr<Connection> connection, const QString& ownerToken)
    : m_connection(std::move(connection))
{
    if (!ownerToken.isEmpty())
        m_owner = AccessToken{"owner", Role::Admin, digestOf(ownerToken.toUtf8())};
    connect(m_connection.get(), &Connection::updated, this, &Keyring::follow);
    load();
}

void Keyring::whenCurrent(QObject* context, const std::function<void()>& work)
{
    if (m_failure && !m_loading)
        load();
    if (m_loading)
        connect(this, &Keyring::loaded, context, work, Qt::SingleShotConnection);
    else
        work();
}

Result<Caller> Keyring::identify(const QString& secret) const
{
    const AccessToken* match = m_owner && matchesDigest(secret, m_owner->digest) ? &*m_owner : nullptr;
    if (m_guest && matchesDigest(secret, m_guest->digest))
        match = &*m_guest;
    for (const AccessToken& token : m_tokens) {
        if (matchesDigest(secret, token.digest))
            match = &token;
    }
    if (match)
        return Caller{{match->name, match->role}, match->digest};
    if (m_failure)
        return Error{ErrorCode::Unavailable, "The server cannot read its tokens now. Try again soon."};
    return Error{ErrorCode::Unauthorized, "The token is wrong or has been revoked. Ask an admin for a new one."};
}

bool Keyring::wasRevoked(const Caller& caller) const
{
    return m_revoked.contains(caller.tokenDigest);
}

void Keyring::replaceGuest(const AccessToken& token)
{
    if (const std::optional<AccessToken> earlier = std::exchange(m_guest, token)) {
        m_revoked.insert(earlier->digest);
        emit revoked(earlier->digest);
    }
}

void Keyring::follow(const Update& update)
{
    bool changed = false;
    for (const Event& event : update.events) {
        changed = changed || event.type == EventType::TokenAdded || event.type == EventType::TokenRevoked;
        if (event.type != EventType::TokenRevoked)
            continue;
        emit namedTokenRevoked();
        const auto token = std::ranges::find(m_tokens, stringIn(member(event.details, "name")), &AccessToken::name);
        if (token == m_tokens.end())
            continue;
        const QString digest = token->digest;
        m_tokens.erase(token);
        m_revoked.insert(digest);
        emit revoked(digest);
    }
    if (changed)
        load();
}

void Keyring::load()
{
    m_loading = true;
    m_connection->query(ListTokens{}, this, [this, load = ++m_latestLoad](Result<Page<AccessToken>> page) {
        if (load != m_latestLoad)
            return;
        m_failure = page ? std::nullopt : std::optional(page.error());
        if (page)
            m_tokens = std::move(page->items);
        for (const AccessToken& token : m_tokens)
            m_revoked.erase(token.digest);
        m_loading = false;
        emit loaded();
    });
}

Error tokenRevoked()
{
    return {ErrorCode::Unauthorized, "The token has been revoked. Ask an admin for a new one."};
}

} // namespace belay
