#include "app/server/auth/keyring.h"

#include "models/base/digest.h"

namespace belay {
namespace {

constexpr std::chrono::minutes useResolution{1};
// Timers stand still while a machine sleeps, and expiries do not.
constexpr std::chrono::minutes longestExpiryWait{1};

AccessToken ownerWith(const QString& digest)
{
    return {.name = ownerName, .role = Role::Admin, .digest = digest, .isOwner = true};
}

} // namespace

Keyring::Keyring(std::unique_ptr<Connection> connection, const QString& ownerToken)
    : m_connection(std::move(connection))
{
    if (!ownerToken.isEmpty())
        m_owner = ownerWith(digestOf(ownerToken.toUtf8()));
    m_expiryTimer.setSingleShot(true);
    connect(&m_expiryTimer, &QTimer::timeout, this, &Keyring::endExpired);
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
        if (!matchesDigest(secret, token.digest))
            continue;
        if (hasExpired(token, currentTime()))
            return Error{ErrorCode::Unauthorized,
                         "The token has expired. Sign in again, or ask an admin for a new one."};
        match = &token;
        noteUse(token);
    }
    if (match)
        return Caller{actorOf(*match), match->digest};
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
    if (const std::optional<AccessToken> earlier = std::exchange(m_guest, token))
        end(earlier->digest);
}

void Keyring::adoptOwner(const QString& digest)
{
    if (!m_owner && !digest.isEmpty())
        m_owner = ownerWith(digest);
}

void Keyring::end(const QString& tokenDigest)
{
    m_revoked.insert(tokenDigest);
    emit revoked(tokenDigest);
}

void Keyring::noteUse(const AccessToken& token) const
{
    const Timestamp now = currentTime();
    Timestamp& noted = m_notedUses[token.digest];
    if (now - noted < useResolution)
        return;
    noted = now;
    m_connection->submit(Connection::newCommandId(), NoteTokenUses{{token.name}}, [](const Result<Json>& /*noted*/) {});
}

void Keyring::endExpired()
{
    const Timestamp now = currentTime();
    std::optional<Timestamp> next;
    bool hasEnded = false;
    for (const AccessToken& token : m_tokens) {
        if (!token.expiresAt || m_revoked.contains(token.digest))
            continue;
        if (hasExpired(token, now)) {
            hasEnded = true;
            end(token.digest);
        } else {
            next = std::min(next.value_or(*token.expiresAt), *token.expiresAt);
        }
    }
    if (hasEnded)
        m_connection->submit(Connection::newCommandId(), NoteTokenUses{}, [](const Result<Json>& /*noted*/) {});
    if (next)
        m_expiryTimer.start(std::min<Milliseconds>(*next - now, longestExpiryWait));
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
        m_notedUses.erase(digest);
        end(digest);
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
        // A token that has signed out has no digest, and must not be taken for the callers that have none. One
        // without a name, which only a write past Belay can make, would pass for somebody at the machine.
        std::erase_if(m_tokens,
                      [](const AccessToken& token) { return token.digest.isEmpty() || token.name.isEmpty(); });
        for (const AccessToken& token : m_tokens) {
            if (!hasExpired(token, currentTime()))
                m_revoked.erase(token.digest);
        }
        endExpired();
        m_loading = false;
        emit loaded();
    });
}

Error tokenRevoked()
{
    return {ErrorCode::Unauthorized, "The token has been revoked, or has expired. Ask an admin for a new one."};
}

} // namespace belay
