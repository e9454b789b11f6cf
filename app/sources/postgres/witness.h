#pragma once

#include "app/sources/postgres/connection.h"

namespace belay::postgres {

/// Sees the database as the transaction did when the witness was made, without what it has written since. It is a
/// cursor, which keeps its snapshot, so it needs no second connection from a pool that may have none to give.
class Witness
{
public:
    explicit Witness(Connection& connection);

    /// The query must have one column, called `v`, and no parameters. NULL is left out.
    QStringList texts(const QString& query);
    void dismiss();

private:
    Connection& m_connection;
};

} // namespace belay::postgres
