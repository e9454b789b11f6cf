#pragma once

#include "app/sources/relational/bindings.h"

namespace belay::relational {

/// One statement of a plan.
struct Step
{
    QString sql;
    QString label;     ///< To put before what is wrong with it.
    QStringList binds; ///< The names that its RETURNING gives to the statements after it.
    std::set<QString> parameters;
};

/// A plan, with its effects cut into single statements. All of them are one transaction, so BEGIN and COMMIT are
/// left out.
struct Script
{
    Script(const Plan& source, Lexicon lexicon);

    /// Those of `bindings` that may hold a hidden value.
    [[nodiscard]] std::set<QString> hiddenParameters(const Layout& layout) const;

    const Plan& plan;
    Bindings bindings;
    std::vector<Step> lets;
    std::vector<Step> checks;
    std::vector<Step> effects;
    std::set<QString> names; ///< Each that the effects mention, folded.
    bool defersConstraints = false;
    Json blanks = Json::object(); ///< A null for each name that an effect will bind.
};

} // namespace belay::relational
