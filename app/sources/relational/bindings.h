#pragma once

/// How a declared action's SQL and messages refer to its lists, its dates and the rows of its `let`.

#include "app/sources/relational/layout.h"
#include "app/sources/source.h"

namespace belay::relational {

/// A column of a `let`, which a statement or a message uses.
struct LetColumn
{
    QString let;
    QString column;

    friend bool operator==(const LetColumn&, const LetColumn&) = default;
};

/// Turns what an action may write into what the database takes. Every value stays a bound one.
class Bindings
{
public:
    Bindings(const Plan& plan, Lexicon lexicon) : m_plan(plan), m_lexicon(lexicon) { }

    /// `:list` becomes a table, and `:let.column` a parameter. Only the first `letsKnown` of the lets may be used.
    QString rewrite(const QString& statement, std::size_t letsKnown);
    /// Notes the columns that a title or a check's message shows.
    void note(const QString& message);

    /// By the name of the parameter that stands for each.
    [[nodiscard]] const std::map<QString, LetColumn>& letColumns() const { return m_letColumns; }
    /// Empty if nothing uses that column.
    [[nodiscard]] QString parameterFor(const LetColumn& column) const;

private:
    QString enrol(const LetColumn& column);
    [[nodiscard]] QString tableOf(const Parameter& list) const;

    const Plan& m_plan;
    Lexicon m_lexicon;
    std::map<QString, LetColumn> m_letColumns;
};

/// Whether this column of the query may hold a hidden value, or one that is made from it. It errs towards yes.
/// `hiddenParameters` are those that hold such values already.
bool mayGiveHidden(const Layout& layout, Tokens query, const QString& column,
                   const std::set<QString>& hiddenParameters);

} // namespace belay::relational
