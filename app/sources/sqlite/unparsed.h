#pragma once

/// The parts of a schema that a newer SQLite wrote, and that this one cannot parse.

#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// A row of sqlite_schema.
struct SchemaEntry
{
    QString type;
    QString name;
    QString table;
    qint64 root = 0;
    QString sql;

    [[nodiscard]] QString called() const { return QString("the %1 %2").arg(type, name); }
};

bool isParsed(Database& database, const SchemaEntry& entry);

/// A write would skip such a trigger, leave such an index corrupt, or ignore the foreign keys of such a table.
void closeWhatItAffects(const SchemaEntry& entry, Schema& schema);

/// For one of `Schema::unparsed`. A sentence without its full stop.
QString cannotParse(const QString& object);

} // namespace belay::sqlite
