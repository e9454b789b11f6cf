#pragma once

#include <QString>

namespace belay::relational {

/// Whether its name marks the column as a credential, a card number or a government id. `type` may be empty.
bool looksSecret(const QString& table, const QString& column, const QString& type);

/// Whether the type holds only a truth value or a time, and so no secret.
bool holdsNoSecret(const QString& type);

} // namespace belay::relational
