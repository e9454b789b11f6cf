#pragma once

/// Whether the database's own code may read a hidden column. It errs towards yes.

#include "app/sources/relational/layout.h"

namespace belay::relational {

/// Whether the code builds SQL as text and runs it.
bool runsText(Tokens code);

/// The hidden values within reach of one statement.
class Exposure
{
public:
    /// `firedBy` is the table that NEW and OLD are rows of, if there is one, and `aliases` are other names of it.
    Exposure(const Layout& layout, Tokens statement, const Relation* firedBy = nullptr,
             const std::set<QString>& aliases = {});

    /// Whether this part of the statement names a hidden column, or calls a function that reads one.
    [[nodiscard]] bool namesHidden(Tokens part) const;
    /// The tables with hidden columns from which it takes whole rows.
    [[nodiscard]] std::set<const Relation*> wholeRowsIn(Tokens part) const;

private:
    const Layout& m_layout;
    const Relation* m_firedBy;
    std::multimap<QString, const Relation*> m_tables; ///< Those with hidden columns, by each name that they go by.
};

/// Whether a call of this name may read a hidden column, by itself or through others.
bool callReadsHidden(const Layout& layout, const QString& name, const Relation* firedBy = nullptr);

} // namespace belay::relational
