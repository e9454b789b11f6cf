#pragma once

#include "models/presentation/card_wording.h"
#include "models/records/pattern.h"

namespace belay {

/// The words for what Belay has noticed about a card's rows. Every result is plain text.
class ReviewWording
{
    Q_DECLARE_TR_FUNCTIONS(ReviewWording)

public:
    /// What deserves a second look, the gravest first. They go at the top of the card, for as long as it may run.
    static std::vector<CardNote> concerns(const Action& action);
    /// Whether approving it should look and feel different from approving one insert.
    static bool needsCare(const Action& action);
    /// What approving it does: "Approve", or with care such as "Delete 31 rows".
    static QString approval(const Action& action);

    /// The lines to put beside the pattern's table and column. Those about unusual rows call for attention.
    static std::vector<CardNote> pattern(const Pattern& pattern);

private:
    static QString rows(qint64 count);
    static CardNote concern(const Concern& concern, const Action& action);
    static QString rule(const Regularity& rule, ValueType type);
};

} // namespace belay
