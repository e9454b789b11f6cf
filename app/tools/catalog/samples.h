#pragma once

/// What a look at a table's rows adds to its declaration. It costs the same however large the table is.

#include "app/sources/source.h"

namespace belay {

struct Sample
{
    qint64 rows = 0;
    bool isWhole = false;                ///< Those are all that the table has.
    bool isFiltered = false;             ///< By row-level security.
    std::map<QString, QString> findings; ///< By field: its few values, or the form of its dates.
};

/// Reads the first rows and the last. `references` are the fields that a link explains already.
Result<Sample> sampleOf(BatchReader& reader, const ObjectType& type, const QStringList& references);

/// A number, or words such as "about 1,200,000".
Json roughRowCount(BatchReader& reader, const ObjectType& type, const Sample& sample);

/// As SQL writes it.
QString sqlLiteral(const Json& cell);

} // namespace belay
