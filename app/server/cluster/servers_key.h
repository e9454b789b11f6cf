#pragma once

#include "app/server/cluster/node_options.h"

namespace belay {

/// What the processes of one store know each other by. It comes from the owner's token and is never in the store, so
/// that reading or writing the store's tables does not make anybody one of them.
class ServersKey
{
public:
    /// A server leaves it in `.belay/servers.key`, for the desktops and commands that have no `OPERATOR_KEY`.
    static Result<ServersKey> of(const NodeOptions& options);

    /// Only tells keys apart, so it may be stored.
    [[nodiscard]] QString mark() const { return sign("mark"); }
    [[nodiscard]] QString forRelays(qint64 epoch) const { return sign("relays " + QByteArray::number(epoch)); }

    /// Encrypts an edit of the files that have the digest `files`, since a tool server's arguments may hold a secret.
    [[nodiscard]] QByteArray seal(const QByteArray& edit, const QString& files) const;
    /// Fails unless it was sealed with this key, for those files.
    [[nodiscard]] Result<QByteArray> unseal(const QByteArray& sealed, const QString& files) const;

private:
    [[nodiscard]] QString sign(const QByteArray& text) const;

    QByteArray m_key;
};

} // namespace belay
