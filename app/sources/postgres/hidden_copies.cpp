#include "app/sources/postgres/hidden_copies.h"

#include "app/sources/relational/exposure.h"
#include "app/sources/relational/values.h"
#include "app/sources/relational/writes.h"

#include <algorithm>

namespace belay::postgres {

void HiddenCopies::note(const Statement& effect, const Reach& reach, bool bindsNames,
                        const std::set<QString>& hiddenParameters, const Schema& schema)
{
    const Tokens tokens = effect.tokens;
    const Exposure exposure(schema, tokens);
    const std::set<QString> hidden = effect.numbersOf(hiddenParameters);
    const auto exposes = [&](Tokens part) {
        return exposure.namesHidden(part) || !exposure.wholeRowsIn(part).empty() || usesAny(part, hidden);
    };
    if (effect.author != Author::Configuration || (!reach.readsHidden && hidden.empty()) || !exposes(tokens))
        return;
    // There is no telling where a value goes from a name, a view or a routine.
    m_isAnywhere = m_isAnywhere || effect.targets.empty()
        || (bindsNames && (!effect.isPlainWrite() || exposes(tokens.subspan(findWord(tokens, {"returning"})))))
        || std::ranges::any_of(effect.targets, [](const Target& target) { return target.table->isView; });
    for (const Write& write : writesIn(tokens, schema)) {
        for (const auto& [column, values] : write.values) {
            const Column* own = write.table->column(column);
            if (own && !own->hidden && (isFedFromData(write, column) || std::ranges::any_of(values, exposes)))
                m_columns.emplace(write.table->name, column);
        }
    }
}

void HiddenCopies::mark(RowChange& change) const
{
    if (!m_isAnywhere && m_columns.empty())
        return;
    for (const QString& column : change.columns) {
        // A trigger may pass a copy on.
        const bool mayBeCopy = m_isAnywhere || change.indirect || m_columns.contains({change.table, column});
        if (mayBeCopy && alters(change, column) && !cellAt(change.after, column).is_null()
            && !change.hidden.contains(column))
            change.hidden << column;
    }
}

} // namespace belay::postgres
