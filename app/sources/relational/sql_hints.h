#pragma once

/// What helps the author of a statement to mend it. None of it tells of a hidden column.

#include "app/sources/relational/session.h"

namespace belay::relational {

/// If the database did not know a name or an enum's label, adds those that may have been meant.
void suggestNames(Failure& failure, const QString& sql, Session& session);

template<class T>
T withNamesSuggested(Session& session, const QString& sql, const std::function<T()>& run)
{
    try {
        return run();
    } catch (Failure& failure) {
        suggestNames(failure, sql, session);
        throw;
    }
}

/// The first few places where the statement compares a column with a string.
std::vector<ComparedText> comparedTexts(const QString& sql, const Layout& layout);

} // namespace belay::relational
