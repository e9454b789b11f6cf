#pragma once

#include <QString>

#include <string_view>
#include <vector>

namespace belay {

struct DiffLine
{
    enum class Kind {
        Same,
        Removed,
        Added,
        Gap,  ///< Stands for unchanged lines that are left out.
        Note, ///< About the line before it.
        Heading,
    };

    Kind kind = Kind::Same;
    int oldNumber = 0; ///< From 1; 0 where it has none.
    int newNumber = 0;
    QString text; ///< Ready to show: tabs, invisible characters and an unexpected line ending are spelled out.

    /// The one to show: the new text's, unless the line is gone from it.
    [[nodiscard]] int number() const { return newNumber > 0 ? newNumber : oldNumber; }
};

/// One character for a line's margin.
QString signOf(DiffLine::Kind kind);

struct TextDiff
{
    std::vector<DiffLine> lines; ///< None if the texts are equal.
    int added = 0;
    int removed = 0;
};

/// The changed lines of two UTF-8 texts, with `context` lines around each run of them. The time is linear in the
/// texts' size: where they differ too much to align quickly, more lines are shown as replaced than need be.
TextDiff diffText(std::string_view before, std::string_view after, int context = 3);

/// One text by itself, spelled out in the same way.
std::vector<DiffLine> numberedLines(std::string_view text);

} // namespace belay
