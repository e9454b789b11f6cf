#pragma once

#include "app/sources/relational/session.h"

namespace belay::relational {

/// The rows of a plan's `let` in one transaction, and the messages that show them.
class Lookups
{
public:
    enum class Mode { Run, Compile };

    /// Fails if one gives several rows, or lacks a column that is used. One without a row gives nulls.
    Lookups(Session& session, const Script& script, Mode mode);

    /// What to bind: the plan's values, and the columns that are used.
    [[nodiscard]] const Json& values() const { return m_values; }

    /// Fails if one gave no row.
    void requireRows() const;

    /// One line, with no hidden value in it. Fails if it shows a row that is not there.
    [[nodiscard]] QString worded(const QString& message) const;

private:
    const Script& m_script;
    Json m_values;
    std::map<QString, QString> m_texts; ///< By parameter.
    QStringList m_rowless;
};

} // namespace belay::relational
