#pragma once

#include "models/base/json.h"

#include <QStringList>

namespace belay::offline {

/// `text` as Markdown that shows just that text, on one line, anywhere but at the start of a paragraph.
QString escaped(const QString& text);

/// A value from a tool's result, as plain text.
QString valueText(const Json& cell);

/// `columns` is a list of names, and `rows` a list of lists of cells.
QString markdownTable(const Json& columns, const Json& rows);

/// The rows of a query's result, with a note if they were cut.
QString resultTable(const Json& result);

/// "a, b and c", as plain text. A long list ends in "and 12 more".
QString listed(QStringList items, const QString& conjunction = "and");

/// The member `key` of each object in `list`.
QStringList stringsIn(const Json& list, const char* key);

} // namespace belay::offline
