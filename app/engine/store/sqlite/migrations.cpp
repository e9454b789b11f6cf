#include "app/engine/store/sqlite/migrations.h"

#include "app/engine/store/sql/schema.h"
#include "app/engine/store/sqlite/scrubbing.h"

namespace belay::store {

Result<> migrate(Database& database, const QString& path)
{
    const qint64 found = database.integer("PRAGMA user_version");
    if (const Result<> known = checkFormat(found, path); !known)
        return known.error();
    // Only an empty file can be made one that gives its free pages back.
    if (found == 0)
        database.runScript("PRAGMA auto_vacuum = INCREMENTAL");
    database.runScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; "
                       "PRAGMA journal_size_limit = 8388608; PRAGMA max_page_count = "
                       + std::to_string(mostScrubbablePages));
    if (found == std::ssize(formatScripts()))
        return Done{};

    database.begin(Database::Access::Write);
    for (const char* script : formatScripts().subspan(static_cast<std::size_t>(found)))
        database.runScript(script);
    database.runScript("PRAGMA user_version = " + std::to_string(formatScripts().size()));
    database.commit();
    return Done{};
}

} // namespace belay::store
