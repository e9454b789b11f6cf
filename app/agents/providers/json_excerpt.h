#pragma once

#include <QByteArray>

#include <optional>

namespace belay {

/// A JSON object of at most `limit` bytes that holds as much of `text` as fits, and under "excerpt" says that it is
/// one. Short members stay whole and in their order, and a list keeps its first items whole. Only where not even one
/// item fits are its long strings shortened. A member "cut" becomes true, and a list is put under "items".
///
/// `text` may be only the start of a document. Empty if it is no JSON object or list.
std::optional<QByteArray> excerptOfJson(const QByteArray& text, qsizetype limit);

} // namespace belay
