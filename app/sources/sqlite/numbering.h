#pragma once

#include "app/sources/relational/session.h"
#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// Makes a repeated trial give its new rows other ids than the trials before, as a sequence would. That shows which
/// values are such ids, or copies of them.
class Numbering
{
public:
    /// Takes in the new rows of a trial. True if any has an id that SQLite may have chosen.
    bool note(const Schema& schema, const std::vector<CapturedRow>& rows);

    /// SQLite gives the highest rowid plus one, unless AUTOINCREMENT keeps a counter. So each table that was inserted
    /// into has one, for this transaction alone. Gives the root page of the counters' table.
    qint64 skipUsedIds(Database& database, const Schema& schema) const;

private:
    struct Used
    {
        qint64 highest = 0;
        qint64 count = 0; ///< The most in one trial.
    };

    std::map<QString, Used> m_used; ///< By table.
};

} // namespace belay::sqlite
