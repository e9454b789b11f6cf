#pragma once

#include "app/config/parameters.h"

#include <QStringList>

namespace belay {

constexpr auto editRowsAction = "edit_rows";

struct Check
{
    QString name;
    QString sql;       ///< Passes when the first value of its first row is true.
    QString otherwise; ///< What to say when it does not: see message_template.h.
};

/// A query for one row, whose columns the action's other SQL has as `:name.column`.
struct Let
{
    QString name;
    QString sql;
};

/// One entry under `actions` in `belay.json`.
struct ActionDefinition
{
    QString name;
    QString description;
    QString source;                ///< Never empty: the configuration fills in the only source.
    std::vector<Parameter> params; ///< In the order of the file.
    std::vector<Check> checks;
    QStringList effects;
    std::vector<Let> lets; ///< In the order of the file.
    QString title;         ///< See message_template.h.
};

} // namespace belay
