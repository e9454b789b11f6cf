#pragma once

#include "models/base/json.h"

#include <QStringList>

#include <map>
#include <optional>

namespace belay {

/// What a person has changed by hand in one source's tables, and not yet proposed.
struct RowEdits
{
    using Cells = std::map<QString, Json>; ///< By column.

    struct Edited
    {
        Cells cells;
        bool isDeleted = false;
        int turn = 0; ///< Deletions keep their order, so that a person can delete a row before what it refers to.
    };

    /// Null if the row is as it was.
    [[nodiscard]] const Edited* find(const QString& table, const Json& key) const;
    /// Without a cell, it goes back to what it was.
    void set(const QString& table, const Json& key, const QString& column, const std::optional<Json>& cell);
    void toggleDeletion(const QString& table, const Json& key);

    /// One for each row, as `edit_rows` takes them.
    [[nodiscard]] QStringList statements() const;

    std::map<std::pair<QString, Json>, Edited> rows; ///< By table and key.
    std::vector<std::pair<QString, Cells>> added;    ///< Each with its table. The columns left out get their defaults.
    int turns = 0;
};

} // namespace belay
