#pragma once

#include "app/programs/cli/terminal/console.h"

namespace belay {

/// Prints a model's Markdown as it arrives. A terminal gets its emphasis shown and its tables lined up, all indented
/// so that it cannot pass for a card. Anywhere else it stays as it was written.
class AnswerPrinter
{
public:
    explicit AnswerPrinter(Console& console) : m_console(console) { }

    void add(const QString& text);
    /// Prints what was held back. The next text starts a new answer.
    void finish();

private:
    void printPiece(const QString& text, bool endsLine);
    void printWrapped(const Line& piece);
    void printTable();

    Console& m_console;
    QString m_unprinted;
    QStringList m_tableRows;
    bool m_midLine = false;
    int m_column = 0;
    bool m_inCodeBlock = false;
};

} // namespace belay
