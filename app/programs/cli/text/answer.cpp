#include "app/programs/cli/text/answer.h"

#include "app/programs/cli/terminal/table.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr auto answerMargin = "  ";

QRegularExpressionMatchIterator inlineMarkup(const QString& text)
{
    static const QRegularExpression markup(
        R"(\\(?<escaped>[[:punct:]])|`(?<code>[^`]{1,500})`|\*\*(?<strong>(?:\\.|[^\\*]){1,500})\*\*)");
    return markup.globalMatch(text);
}

Line styledMarkdown(const QString& text, Style style = Style::Plain)
{
    Line line;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : inlineMarkup(text)) {
        line += Line(text.sliced(copied, match.capturedStart() - copied) + match.captured("escaped"), style);
        line += Line(match.captured("code"), Style::Accent);
        line += styledMarkdown(match.captured("strong"), Style::Strong);
        copied = match.capturedEnd();
    }
    return line += Line(text.sliced(copied), style);
}

/// How much of an unfinished line reads the same whatever follows.
qsizetype settledLength(const QString& text)
{
    static const QRegularExpression opening(R"(`|\*\*|[*\\\r]\z)");
    if (!text.isEmpty() && text.back().isHighSurrogate())
        return 0;
    qsizetype closed = 0;
    for (const QRegularExpressionMatch& match : inlineMarkup(text)) {
        if (const qsizetype open = text.indexOf(opening, closed); open >= 0 && open < match.capturedStart())
            return open;
        closed = match.capturedEnd();
    }
    const qsizetype open = text.indexOf(opening, closed);
    return open < 0 ? text.size() : open;
}

QStringList markdownCells(const QString& row)
{
    static const QRegularExpression bar(R"((?<!\\)\|)");
    QStringList cells = row.trimmed().split(bar).mid(1);
    if (!cells.isEmpty() && cells.back().isEmpty())
        cells.removeLast();
    for (QString& cell : cells)
        cell = cell.trimmed();
    return cells;
}

Lines styledCells(const QString& row, Style style)
{
    Lines cells;
    for (const QString& cell : markdownCells(row))
        cells.push_back(styledMarkdown(cell, style));
    return cells;
}

} // namespace

void AnswerPrinter::add(const QString& text)
{
    QStringList lines = text.split('\n');
    lines.front().prepend(std::exchange(m_unprinted, {}));
    m_unprinted = lines.takeLast();
    for (const QString& line : lines)
        printPiece(line.endsWith('\r') ? line.chopped(1) : line, true);

    const bool mayBeTableRow = !m_midLine && m_unprinted.startsWith('|');
    if (const qsizetype length = mayBeTableRow ? 0 : settledLength(m_unprinted); length > 0) {
        printPiece(m_unprinted.first(length), false);
        m_unprinted.remove(0, length);
    }
}

void AnswerPrinter::finish()
{
    if (m_midLine || !m_unprinted.isEmpty())
        printPiece(std::exchange(m_unprinted, {}), true);
    printTable();
    m_inCodeBlock = false;
}

void AnswerPrinter::printPiece(const QString& text, bool endsLine)
{
    if (text.trimmed().startsWith("```"))
        m_inCodeBlock = !m_inCodeBlock;
    const bool isStyled = m_console.isLive() && !m_inCodeBlock;
    if (isStyled && !m_midLine && text.startsWith('|')) {
        m_tableRows << text;
        return;
    }
    printTable();
    const QString spaced = QString(text).replace('\t', "    ");
    if (!m_midLine && text.isEmpty())
        m_console.print({});
    else
        printWrapped(isStyled ? styledMarkdown(spaced) : Line(spaced));
    if (endsLine) {
        m_console.endLine();
        m_column = 0;
    }
    m_midLine = !endsLine;
}

void AnswerPrinter::printWrapped(const Line& piece)
{
    const Line margin = m_console.isLive() ? answerMargin : "";
    const int columns = m_console.width() - margin.width();
    bool continues = true;
    for (const Line& part : columns > 0 && !m_inCodeBlock ? piece.wrapped(columns, m_column) : Lines{piece}) {
        if (!std::exchange(continues, false)) {
            m_console.endLine();
            m_midLine = false;
            m_column = 0;
        }
        m_console.printPart(m_midLine ? part : margin + part);
        m_column += part.width();
    }
}

void AnswerPrinter::printTable()
{
    static const QRegularExpression rule(R"(\A[|: ]*+-[-|: ]*\z)");
    const QStringList rows = std::exchange(m_tableRows, {});
    Lines lines;
    if (rule.match(rows.value(1)).hasMatch()) {
        std::vector<Align> alignments;
        for (const QString& mark : markdownCells(rows[1]))
            alignments.push_back(mark.endsWith(':') && !mark.startsWith(':') ? Align::Right : Align::Left);
        Table table(alignments);
        table.add(styledCells(rows.front(), Style::Muted));
        for (const QString& row : rows.sliced(2))
            table.add(styledCells(row, Style::Plain));
        append(lines, table.take(), answerMargin);
    } else {
        append(lines, {rows.begin(), rows.end()}, answerMargin);
    }
    m_console.printLines(lines);
}

} // namespace belay
