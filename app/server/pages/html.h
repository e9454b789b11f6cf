#pragma once

/// What every page is made of. A page loads nothing, runs nothing and holds no token.

#include <QString>

namespace belay {

/// The only way for text from outside into a page. It also suits an attribute's value in double quotes.
QString htmlText(const QString& text);
/// The same for an element that keeps line breaks.
QString htmlLines(const QString& text);

/// `title`, `body` and `head` are HTML. The style comes after the colours that all pages share.
QString wholePage(const QString& title, const char* style, const QString& body, const QString& head = {});

} // namespace belay
