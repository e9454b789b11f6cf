#pragma once

/// What the searches of transcripts and of cards share. There is no index, since one would keep the words of deleted
/// sessions. A page reads only so much instead.

#include "models/base/result.h"

#include <QStringList>

namespace belay::store {

/// What is in double quotes is one term. Fails if there is none, or if the page's `limit` is out of range.
Result<QStringList> searchTerms(const QString& text, int limit);
bool holdsAll(const QString& text, const QStringList& terms);
/// One line around the term's first place in the text, or else from its start.
QString excerptAround(const QString& text, const QString& term);

} // namespace belay::store
