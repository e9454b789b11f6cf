#pragma once

#include "models/records/action.h"
#include "models/records/trace.h"

#include <QCoreApplication>

namespace belay {

/// The words for who asked for a card, who changed it and what was said about it. Like those of `CardWording`, every
/// result is plain text, and empty where there is nothing to say.
class DiscussionWording
{
    Q_DECLARE_TR_FUNCTIONS(DiscussionWording)

public:
    /// Goes under a title that its proposer wrote, and gives Belay's own.
    static QString titleCaption(const Action& action);
    /// Such as: dana asked "Raise all 0.99 prices".
    static QString request(const Action& action);
    static QStringList edits(const Action& action);
    /// Goes above a comment's text.
    static QString caption(const Comment& comment);
    /// That a question still waits for its answer.
    static QString pending(const Action& action);
    /// Such as "Approved by sam", for a list of past cards.
    static QString decider(const Action& action);

    static QString reading(const Reading& read);
    /// Offers a rejected card's `Trace::kept` for removal.
    static QString keptNotes(qsizetype count);
};

} // namespace belay
