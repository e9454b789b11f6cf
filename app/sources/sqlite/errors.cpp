#include "app/sources/sqlite/errors.h"

#include "app/sources/sqlite/unparsed.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::sqlite {
namespace {

/// For a reason that lies in the schema, and not in the statement. Empty for any other.
QString remedyFor(const Schema& schema, const QString& reason)
{
    static const QRegularExpression missing(
        R"(\A(?:no such|unknown) (table|function|collation sequence): (?:main\.)?(.*?)(?:\(\))?\z)");
    if (reason.startsWith("foreign key mismatch"))
        return "A foreign key must name a primary key or unique columns. Correct it, or add a unique index, in a "
               "migration";
    const QRegularExpressionMatch match = missing.match(reason);
    const QString name = match.captured(2);
    if (!match.hasMatch())
        return {};
    if (const auto object = schema.unparsed.find(folded(name)); object != schema.unparsed.end())
        return cannotParse(object->second);
    const auto uses = [&](Tokens code) { return match.captured(1) != "table" && mentions(code, name); };
    for (const auto& [key, table] : schema.tables) {
        // SQLite names the database only for a table that the statement itself does not.
        if (table.missingParents.contains(name, Qt::CaseInsensitive) && reason.contains("main.")) {
            return QString("A foreign key of %1 names that table, which is gone. Create it again, or drop the key, in "
                           "a migration")
                .arg(table.name);
        }
        const auto triggers = schema.layout.triggersOn(table);
        if (uses(tokensOf(table.sql)) || std::ranges::any_of(triggers, uses, &Trigger::code))
            return "The schema uses it, but only its application has it. Make this change there";
    }
    return {};
}

} // namespace

QString reworded(const Schema& schema, int status, const QString& reason)
{
    QStringList hidden;
    for (const auto& entry : schema.tables)
        hidden << (entry.second.isOrdinary() ? entry.second.hiddenColumns() : QStringList());
    const QString discreet = reason == foreignKeyFailed ? reason : withoutNames(reason, hidden);
    // SQLite quotes the constraint, which may spell out the values that the column takes.
    if (status == SQLITE_CONSTRAINT_CHECK && discreet != reason)
        return "a CHECK constraint failed on a hidden column";
    const QString remedy = (status & 0xff) == SQLITE_ERROR ? remedyFor(schema, reason) : QString();
    return remedy.isEmpty() ? discreet : discreet + ". " + remedy;
}

} // namespace belay::sqlite
