#pragma once

/// Reads a shell's command line far enough to tell which programs and files it names. It expands nothing.

#include <QStringList>

#include <vector>

namespace belay {

struct ShellCommand
{
    QStringList words;          ///< Without their quotes. A substitution stands as "$".
    QStringList wildcards;      ///< Those of its words and files that the shell expands.
    QStringList files;          ///< Of its redirections.
    QStringList documents;      ///< Its here-documents.
    bool hasInput = false;      ///< From a pipe or a redirection.
    bool isSubstituted = false; ///< Its output becomes words of another command.

    /// Where the program is among its words, past assignments and the likes of `sudo` and `env`.
    [[nodiscard]] qsizetype programAt() const;
    /// Without its folder.
    [[nodiscard]] QString program() const { return words.value(programAt()).section('/', -1); }
    [[nodiscard]] QStringList arguments() const { return words.mid(programAt() + 1); }
};

/// Every simple command, those in substitutions too.
std::vector<ShellCommand> readShellLine(const QString& line);

/// Whether it starts a shell, an interpreter or an editor that goes on to do what is typed into it.
bool awaitsTyping(const QString& line);

} // namespace belay
