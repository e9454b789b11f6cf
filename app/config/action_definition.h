#pragma once

#include "app/config/parameters.h"

#include <QStringList>

namespace belay {

constexpr auto editRowsAction = "edit_rows";

struct Check
{
    QString name;
    QString sql; ///< Passes when the first value of its first row is true.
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
};

} // namespace belay
