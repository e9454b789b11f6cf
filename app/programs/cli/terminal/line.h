#pragma once

#include <QString>

#include <vector>

namespace belay {

enum class Style { Plain, Strong, Muted, Accent, Success, Attention, Danger, Special };

/// Styled text within one line. It is the only form in which the console takes text, and it spells out every
/// control character that goes in, so that no model or database can move the cursor or forge a line.
class Line
{
public:
    Line() = default;
    Line(const QString& text, Style style = Style::Plain);
    Line(const char* text, Style style = Style::Plain) : Line(QString(text), style) { }

    Line& operator+=(const Line& other);
    friend Line operator+(Line left, const Line& right) { return left += right; }

    /// In a terminal's columns.
    [[nodiscard]] int width() const;
    [[nodiscard]] bool isEmpty() const { return m_spans.empty(); }
    /// Ends in "…" if it was wider.
    [[nodiscard]] Line clipped(int columns) const;
    /// Broken between words. The first part goes on a line of which `used` columns are taken, and may be empty.
    [[nodiscard]] std::vector<Line> wrapped(int columns, int used) const;
    [[nodiscard]] QByteArray bytes(bool colour) const;

private:
    struct Span
    {
        QString text;
        Style style;
    };

    std::vector<Span> m_spans;
};

using Lines = std::vector<Line>;

Line blanks(int count);
/// Text of several lines, each after `margin`. With `columns`, longer ones are broken between words.
Lines paragraph(const QString& text, Style style = Style::Plain, const Line& margin = {}, int columns = 0);
void append(Lines& lines, const Lines& more, const Line& margin = {});

} // namespace belay
