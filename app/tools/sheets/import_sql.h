#pragma once

/// The statements of an import, in SQL that every database takes.

#include "app/tools/sheets/field_reader.h"

#include <span>

namespace belay::sheets {

/// A line of the file, read.
struct Entry
{
    qint64 line = 0;
    QStringList values; ///< One for each field.
};

/// The numbers of some of the fields.
using FieldSet = std::vector<qsizetype>;
using Entries = std::span<const Entry* const>;

struct ImportSql
{
    /// Gives each entry's position among `entries`, and then every field of each row that has its key.
    [[nodiscard]] QString lookUp(Entries entries) const;
    [[nodiscard]] QString update(const FieldSet& changed, Entries entries) const;
    [[nodiscard]] QString insert(const FieldSet& given, Entries entries) const;

    QString table;
    const std::vector<FieldReader>& fields;
    FieldSet key;
};

/// These fields of the first few rows.
QString sampleSql(const QString& table, const QStringList& fields);

} // namespace belay::sheets
