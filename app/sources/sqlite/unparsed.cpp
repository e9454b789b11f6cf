#include "app/sources/sqlite/unparsed.h"

namespace belay::sqlite {
namespace {

/// Empty if it compiles.
QByteArray complaintAbout(Database& database, const QString& sql)
{
    try {
        database.prepare("EXPLAIN " + sql);
        return {};
    } catch (const Failure& failure) {
        if (primaryStatus(failure) != SQLITE_ERROR)
            throw;
        return sqlite3_errmsg(database.handle());
    }
}

} // namespace

bool isParsed(Database& database, const SchemaEntry& entry)
{
    const std::vector<Token> tokens = tokensOf(entry.sql);
    const std::size_t name = findWord(tokens, {"table", "view", "index", "trigger"}) + 1;
    if (name >= tokens.size())
        return true;
    // No pragma lists triggers, but only what SQLite knows of can be dropped.
    const QString drop = QString("DROP %1 main.%2").arg(entry.type, quoted(entry.name));
    if (complaintAbout(database, drop).startsWith("no such " + entry.type.toUtf8()))
        return false;
    // It also keeps a definition that makes sense up to the word that it does not know.
    const QByteArray complaint = complaintAbout(
        database, entry.sql.left(tokens[name].start) + " belay_probe " + entry.sql.mid(tokens[name].end));
    return !complaint.endsWith("syntax error") && !complaint.startsWith("unrecognized token")
        && !complaint.startsWith("unknown table option");
}

void closeWhatItAffects(const SchemaEntry& entry, Schema& schema)
{
    std::set<QString> affected{folded(entry.table)};
    const std::vector<Token> tokens = tokensOf(entry.sql);
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at - 1].is("references"))
            affected.insert(tokens[at].name);
    }
    for (auto& [name, table] : schema.tables) {
        if (affected.contains(name)) {
            table.obstacle = QString("%1. A write to %2 would pass it by, so none is made.")
                                 .arg(cannotParse(entry.called()), table.name);
        }
    }
}

QString cannotParse(const QString& object)
{
    return QString("Belay's SQLite %1 cannot parse %2, which may need a newer version. Write that in older syntax, or "
                   "run Belay with a newer SQLite")
        .arg(sqlite3_libversion(), object);
}

} // namespace belay::sqlite
