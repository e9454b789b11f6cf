#pragma once

#include <QStringList>

namespace belay {

/// "1,204", whatever the system's language is.
QString withCommas(qint64 number);

/// "1 row", "1,204 rows".
QString counted(qint64 count, const QString& noun);

QString capitalised(const QString& text);

/// Joins those that are not empty.
QString joinPresent(QStringList parts, const QString& separator);

/// Whether an HTTP header can hold it.
bool isPrintableAscii(const QString& text);

/// At most `length` UTF-16 units from the start, never half a character.
QString startOf(const QString& text, qsizetype length);

/// The same, ending in "…" when something was left out.
QString shortened(const QString& text, qsizetype length);

enum class LineBreaks { Reveal, Keep };

/// Spells out control, invisible and direction-changing characters, as in "⟨U+202E⟩", so that text from a model
/// or a database cannot hide from the operator, reorder a card or drive a terminal.
QString revealInvisible(const QString& text, LineBreaks lineBreaks = LineBreaks::Reveal);

} // namespace belay
