#pragma once

#include "models/client/connection.h"

#include <QTimer>

#include <map>
#include <memory>
#include <set>

namespace belay {

/// Who showed a token.
struct Caller
{
    Actor actor;
    QString tokenDigest;
    QString channel; ///< If set, it has no token, and sees only the sessions of this channel.

    [[nodiscard]] bool sees(const Session& session) const { return channel.isEmpty() || channel == session.channel; }
};

/// The tokens that a server accepts. It follows the engine's list, and holds only digests.
class Keyring : public QObject
{
    Q_OBJECT

public:
    /// `connection` acts as an admin. `ownerToken` may be empty.
    Keyring(std::unique_ptr<Connection> connection, const QString& ownerToken);

    /// Runs `work` once the list is up to date, so that a token works from the moment that it was added.
    void whenCurrent(QObject* context, const std::function<void()>& work);

    /// Also notes that the token was used.
    [[nodiscard]] Result<Caller> identify(const QString& secret) const;
    [[nodiscard]] bool wasRevoked(const Caller& caller) const;

    /// Accepts a token that the engine does not store, and revokes the one before it.
    void replaceGuest(const AccessToken& token);
    /// For a desktop or a command that has no owner's token, and leads while a server passes requests on to it.
    void adoptOwner(const QString& digest);

signals:
    void namedTokenRevoked();
    void revoked(const QString& tokenDigest);
    void loaded();

private:
    void follow(const Update& update);
    void load();
    void end(const QString& tokenDigest);
    void noteUse(const AccessToken& token) const;
    void endExpired();

    std::unique_ptr<Connection> m_connection;
    std::optional<AccessToken> m_owner;
    std::optional<AccessToken> m_guest;
    std::vector<AccessToken> m_tokens;
    std::set<QString> m_revoked;
    mutable std::map<QString, Timestamp> m_notedUses; ///< By digest.
    QTimer m_expiryTimer{this};
    std::optional<Error> m_failure;
    int m_latestLoad = 0;
    bool m_loading = false;
};

Error tokenRevoked();

} // namespace belay
