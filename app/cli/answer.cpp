#include "app/cli/answer.h"

#include "app/cli/table.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr auto answerMargin = "  ";

QStringList markdownCells(const QString& row)
{
    static const QRegularExpression bar(R"((?<!\\)\|)");
    static const QRegularExpression escape(R"(\\([[:punct:]]))");
    QStringList cells = row.trimmed().split(bar).mid(1);
    if (cells.back().isEmpty())
        cells.removeLast();
    for (QString& cell : cells)
        cell = cell.trimmed().replace(escape, "\\1");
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
    if (!m_unprinted.isEmpty() && !mayBeTableRow && !m_unprinted.endsWith('\r')
        && !m_unprinted.back().isHighSurrogate())
        printPiece(std::exchange(m_unprinted, {}), false);
}

void AnswerPrinter::finish()
{
    if (m_midLine || !m_unprinted.isEmpty())
        printPiece(std::exchange(m_unprinted, {}), true);
    printTable();
}

void AnswerPrinter::printPiece(const QString& text, bool endsLine)
{
    if (m_console.isLive() && !m_midLine && text.startsWith('|')) {
        m_tableRows << text;
        return;
    }
    printTable();
    if (!m_midLine && text.isEmpty())
        m_console.print({});
    else
        m_console.printPart(
            paragraph(text, Style::Plain, m_console.isLive() && !m_midLine ? answerMargin : "").front());
    if (endsLine)
        m_console.endLine();
    m_midLine = !endsLine;
}

void AnswerPrinter::printTable()
{
    static const QRegularExpression rule(R"(\A[-|: ]*-[-|: ]*\z)");
    const QStringList rows = std::exchange(m_tableRows, {});
    Lines lines;
    if (rule.match(rows.value(1)).hasMatch()) {
        std::vector<Align> alignments;
        for (const QString& mark : markdownCells(rows[1]))
            alignments.push_back(mark.endsWith(':') && !mark.startsWith(':') ? Align::Right : Align::Left);
        Table table(alignments);
        table.addHeader(markdownCells(rows.front()));
        for (const QString& row : rows.sliced(2)) {
            const QStringList cells = markdownCells(row);
            table.add({cells.begin(), cells.end()});
        }
        append(lines, table.take(), answerMargin);
    } else {
        append(lines, {rows.begin(), rows.end()}, answerMargin);
    }
    m_console.printLines(lines);
}

} // namespace belay
