#pragma once

#include "app/sources/relational/drift.h"

namespace belay::relational {

/// What may differ from an approved preview, besides what is set when run.
struct Leeway
{
    QStringList ignored;     ///< Each "table.column" in which others' changes do not count.
    std::set<QString> names; ///< Those that the statements mention. A column that is not among them is not theirs.
};

/// Fails if they cannot be read.
void readEach(const ApprovedRows& approved, const ApprovedRows::Take& take);

/// Why `now` is not what was `approved`, naming one row and nothing hidden. If it is, `now` gets the preview's marks.
std::optional<execution::Stale> differenceFrom(const ApprovedRows& approved, Trial& now, const Layout& layout,
                                               const Leeway& leeway);

} // namespace belay::relational
