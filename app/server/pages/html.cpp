#include "app/server/pages/html.h"

#include "models/base/text.h"

namespace belay {
namespace {

constexpr auto sharedStyle = R"(
:root { color-scheme: light dark; --window: #F4F5F7; --surface: #FFFFFF; --line: #DCE0E7; --text: #1B1F27;
  --muted: #566070; --accent: #1F5BC7; --attention: #875400; --success: #176B3A; --danger: #B42323; --unknown: #7436B8 }
@media (prefers-color-scheme: dark) { :root { --window: #16191F; --surface: #1E222A; --line: #333A46; --text: #E4E7EC;
  --muted: #A0A9B8; --accent: #7FAEFF; --attention: #EDB54F; --success: #62CB8C; --danger: #FF8E86; --unknown: #C7A0F8 } }
body { margin: 0 auto; background: var(--window); color: var(--text); font: 15px/1.5 Inter, system-ui, sans-serif }
a { color: var(--accent); text-decoration: none }
code, pre { font: 13px/1.5 ui-monospace, "DejaVu Sans Mono", monospace })";

} // namespace

QString htmlText(const QString& text)
{
    return revealInvisible(text).toHtmlEscaped();
}

QString htmlLines(const QString& text)
{
    return revealInvisible(text, LineBreaks::Keep).toHtmlEscaped();
}

QString wholePage(const QString& title, const char* style, const QString& body, const QString& head)
{
    // With no referrer at all, a browser would send a form's Origin as "null".
    return QString(R"(<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">)"
                   R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
                   R"(<meta name="referrer" content="same-origin"><title>%1</title><style>%2%3</style>%4</head>)"
                   "<body>%5</body></html>\n")
        .arg(title, sharedStyle, style, head, body);
}

} // namespace belay
