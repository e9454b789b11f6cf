#pragma once

#include "models/client/connection.h"

#include <QProcessEnvironment>

namespace belay {

/// A token as it is shown once, when it is made.
struct NewToken
{
    QString name;
    Role role = Role::Viewer;
    Timestamp createdAt;
    QString token;
    QString person;
    QStringList groups;
    std::optional<Timestamp> expiresAt;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("role", self.role);
        field("created_at", self.createdAt);
        field("token", self.token);
        field("person", self.person);
        field("groups", self.groups);
        field("expires_at", self.expiresAt);
    }
};

/// Makes a secret, and gives the engine its digest.
void addToken(Connection& connection, const CommandId& id, AddToken command, QObject* context, Callback<NewToken> done);

/// `OPERATOR_KEY`, which may be empty.
QString operatorKey(const QProcessEnvironment& environment);

/// `OPERATOR_KEY` if it is set. Otherwise the token in `.belay/owner.token`, which is made if it is missing, so that
/// a server's link stays the same when it restarts.
Result<QString> ownerToken(const QString& workspace, const QProcessEnvironment& environment);

} // namespace belay
