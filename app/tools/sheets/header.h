#pragma once

#include "app/tools/sheets/sheet.h"
#include "models/protocol/import_requests.h"
#include "models/records/ontology.h"

namespace belay::sheets {

/// The line that heads a sheet's columns, and what they are in a table.
struct Header
{
    const Sheet* sheet = nullptr;
    std::size_t index = 0; ///< Among the sheet's lines.
    std::vector<ImportColumn> columns;
    QStringList rivals; ///< The other sheets that fit as well.
};

/// The line of any sheet that names the most fields. `chosen` is `PlanImport::columns`. Throws an `Error` if it names a
/// field or a heading that there is not.
Header findHeader(const std::vector<Sheet>& sheets, const ObjectType& type, const Json& chosen);

} // namespace belay::sheets
