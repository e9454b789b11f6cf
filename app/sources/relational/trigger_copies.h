#pragma once

#include "app/sources/relational/layout.h"

namespace belay::relational {

using ColumnNames = std::set<std::pair<const Relation*, QString>>;

/// What triggers do with hidden values, as far as their source shows. It errs towards too much.
struct TriggerFindings
{
    ColumnNames copies; ///< The columns that may be given one.
    /// The columns that are compared with one, and in which writes.
    std::map<std::pair<const Relation*, QString>, std::set<RowOperation>> probes;
};

TriggerFindings followHiddenValues(const Layout& layout);

/// The smallest parts of a condition that AND, OR and commas join.
std::vector<Tokens> termsOf(Tokens condition);

} // namespace belay::relational
