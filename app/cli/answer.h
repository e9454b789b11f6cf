#pragma once

#include "app/cli/console.h"

namespace belay {

/// Prints a model's Markdown as it arrives. At a terminal it is indented, so that it cannot pass for a card, and its
/// tables are lined up. Anywhere else it stays as it was written.
class AnswerPrinter
{
public:
    explicit AnswerPrinter(Console& console) : m_console(console) { }

    void add(const QString& text);
    /// Prints what was held back. The next text starts a new answer.
    void finish();

private:
    void printPiece(const QString& text, bool endsLine);
    void printTable();

    Console& m_console;
    QString m_unprinted;
    QStringList m_tableRows;
    bool m_midLine = false;
};

} // namespace belay
