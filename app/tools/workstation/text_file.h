#pragma once

#include "app/tools/workstation/folder.h"

#include <QByteArray>

namespace belay {

/// The bytes of a regular file that holds UTF-8 text of at most `limit` bytes. Anything else is refused by its cause.
Result<QByteArray> readTextFile(const Place& place, qsizetype limit);

/// The text as a model sees and writes it: no byte order mark, and lines that end in LF.
QByteArray plainText(QByteArray bytes);

/// `text` with the byte order mark of `original`, and with the line ending that most of its lines have.
QByteArray inStyleOf(const QByteArray& original, const QByteArray& text);

/// Replaces the one place where `original` holds `oldText`, whatever the line endings of either. The rest stays as it
/// is, byte for byte.
Result<QByteArray> replaceOnce(const QByteArray& original, const QByteArray& oldText, const QByteArray& newText);

} // namespace belay
