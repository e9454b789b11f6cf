#pragma once

#include <QString>

namespace belay {

/// "1 row", "1,204 rows".
QString counted(qint64 count, const QString& noun);

/// At most `length` UTF-16 units from the start, never half a character.
QString startOf(const QString& text, qsizetype length);

/// The same, ending in "…" when something was left out.
QString shortened(const QString& text, qsizetype length);

enum class LineBreaks { Reveal, Keep };

/// Spells out control, invisible and direction-changing characters, as in "⟨U+202E⟩", so that text from a model
/// or a database cannot hide from the operator, reorder a card or drive a terminal.
QString revealInvisible(const QString& text, LineBreaks lineBreaks = LineBreaks::Reveal);

} // namespace belay
