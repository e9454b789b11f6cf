#pragma once

/// A spreadsheet's cells as text. A file that cannot be read is refused by throwing an `Error`.

#include <QStringList>

#include <vector>

namespace belay::sheets {

constexpr qsizetype maxSheetRows = 50'000;
constexpr qsizetype maxSheetCells = 2'000'000;

struct Cell
{
    /// A workbook knows what a cell is. Its numbers have a decimal point, and its times are in ISO form.
    enum class Kind { Text, Number, Fault };

    QString text; ///< Trimmed.
    Kind kind = Kind::Text;
};

struct Line
{
    qint64 number = 0;
    std::vector<Cell> cells; ///< Up to the last that is not empty.
    qsizetype width = 0;     ///< With the empty ones after that.
};

struct Sheet
{
    /// Passes over a line without content.
    void add(Line line);

    QString name; ///< In a workbook.
    std::vector<Line> lines;
    qsizetype cellCount = 0;
    qint64 openQuote = 0; ///< The line of a quotation mark that is never closed.
    QString encoding;     ///< If it was guessed, and the guess matters.
};

/// The text as it reads with each separator that it holds. `encoding` is detected if it is empty.
std::vector<Sheet> readingsOfText(const QByteArray& content, const QString& encoding);

/// The visible sheets of an xlsx file.
std::vector<Sheet> sheetsOfWorkbook(const QByteArray& content);

} // namespace belay::sheets
