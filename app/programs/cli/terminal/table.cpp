#include "app/programs/cli/terminal/table.h"

#include <QStringList>

namespace belay {

void Table::addHeader(const QStringList& titles)
{
    Lines cells;
    for (const QString& title : titles)
        cells.emplace_back(title, Style::Muted);
    add(std::move(cells));
}

void Table::add(Lines cells)
{
    // A wider cell pushes its own row out of line, rather than every row off the screen.
    constexpr int widestAligned = 48;
    while (!cells.empty() && cells.back().isEmpty())
        cells.pop_back();
    m_widths.resize(std::max(m_widths.size(), cells.size()));
    for (std::size_t column = 0; column < cells.size(); ++column) {
        if (const int width = cells[column].width(); width <= widestAligned)
            m_widths[column] = std::max(m_widths[column], width);
    }
    m_rows.push_back(std::move(cells));
}

Lines Table::take()
{
    Lines lines;
    for (const Lines& cells : std::exchange(m_rows, {})) {
        Line& line = lines.emplace_back();
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const Line padding = blanks(m_widths[column] - cells[column].width());
            const bool isRight = column < m_alignments.size() && m_alignments[column] == Align::Right;
            const bool isLast = column + 1 == cells.size();
            line += isRight ? padding + cells[column] : cells[column];
            if (!isLast)
                line += isRight ? blanks(2) : padding + blanks(2);
        }
    }
    return lines;
}

} // namespace belay
