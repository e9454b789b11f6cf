#pragma once

#include "app/sources/postgres/statement.h"
#include "app/sources/postgres/syntax.h"

namespace belay::postgres {

/// A function of the user's.
struct Routine
{
    QString name;
    const Table* firedBy = nullptr; ///< For a trigger's function.
    bool isTrigger = false;
    QByteArray body;
    std::vector<Token> tokens; ///< Empty unless it is in SQL or PL/pgSQL.
};

/// The database's own code that a change may have run.
struct Routines
{
    std::vector<Routine> functions; ///< Triggers, and whatever they, the defaults and the effects call.
    std::map<std::pair<Oid, QString>, QString> defaults; ///< By table and column, as SQL.
    std::set<QString> unsteady; ///< The functions that give the clock, a random value or a sequence's next one.
};

/// Whether it is such a function of PostgreSQL's own, or of a standard extension.
bool isUnsteadyBuiltIn(const QString& function);

Routines readRoutines(Connection& connection, const Schema& schema, const std::set<Oid>& relations,
                      const std::vector<Statement>& effects);

} // namespace belay::postgres
