#include "app/programs/cli/terminal/line.h"

#include "app/programs/cli/terminal/terminal.h"
#include "models/base/text.h"

namespace belay {
namespace {

const char* escapeFor(Style style)
{
    return std::array{"", "\x1b[1m", "\x1b[2m", "\x1b[36m", "\x1b[32m", "\x1b[33m", "\x1b[31m", "\x1b[35m"}.at(
        static_cast<std::size_t>(style));
}

/// The longest start of `text` that fits.
QString fittingStart(QStringView text, int columns)
{
    qsizetype end = 0;
    while (end < text.size()) {
        const qsizetype length = text[end].isHighSurrogate() && end + 1 < text.size() ? 2 : 1;
        columns -= displayWidth(text.sliced(end, length).toString());
        if (columns < 0)
            break;
        end += length;
    }
    return text.first(end).toString();
}

} // namespace

Line::Line(const QString& text, Style style)
{
    if (!text.isEmpty())
        m_spans.push_back({revealInvisible(text), style});
}

Line& Line::operator+=(const Line& other)
{
    m_spans.insert(m_spans.end(), other.m_spans.begin(), other.m_spans.end());
    return *this;
}

int Line::width() const
{
    int columns = 0;
    for (const Span& span : m_spans)
        columns += displayWidth(span.text);
    return columns;
}

Line Line::clipped(int columns) const
{
    if (width() <= columns)
        return *this;
    Line start;
    for (const Span& span : m_spans) {
        const QString part = fittingStart(span.text, columns - 1 - start.width());
        start.m_spans.push_back({part == span.text ? part : part + u'…', span.style});
        if (part != span.text)
            break;
    }
    return start;
}

Lines Line::wrapped(int columns, int used) const
{
    Lines lines(1);
    for (const Span& span : m_spans) {
        for (qsizetype start = 0, end = 0; start < span.text.size(); start = end) {
            end = span.text.indexOf(' ', start + 1);
            end = end < 0 ? span.text.size() : end;
            QString word = span.text.sliced(start, end - start);
            if (used > 0 && used + displayWidth(word) > columns) {
                lines.emplace_back();
                used = 0;
                word = word.trimmed();
            }
            used += displayWidth(word);
            std::vector<Span>& spans = lines.back().m_spans;
            if (spans.empty() || spans.back().style != span.style)
                spans.push_back({{}, span.style});
            spans.back().text += word;
        }
    }
    return lines;
}

QByteArray Line::bytes(bool colour) const
{
    QByteArray out;
    for (const Span& span : m_spans) {
        if (colour && span.style != Style::Plain)
            out += escapeFor(span.style) + span.text.toUtf8() + "\x1b[0m";
        else
            out += span.text.toUtf8();
    }
    return out;
}

Line blanks(int count)
{
    return QString(std::max(count, 0), ' ');
}

Lines paragraph(const QString& text, Style style, const Line& margin, int columns)
{
    constexpr int narrowest = 20;
    const int room = std::max(columns - margin.width(), narrowest);
    Lines lines;
    for (const QString& written : QString(text).replace("\r\n", "\n").replace('\t', "    ").split('\n')) {
        const QString shown = revealInvisible(written);
        QStringView rest = shown;
        do {
            QString part = columns > 0 ? fittingStart(rest, room) : shown;
            const qsizetype space = part.size() < rest.size() ? part.lastIndexOf(' ') : -1;
            if (space > 0)
                part.truncate(space);
            rest = rest.sliced(part.size() + (space > 0 ? 1 : 0));
            lines.push_back(margin + Line(part, style));
        } while (!rest.isEmpty());
    }
    return lines;
}

void append(Lines& lines, const Lines& more, const Line& margin)
{
    for (const Line& line : more)
        lines.push_back(margin + line);
}

} // namespace belay
