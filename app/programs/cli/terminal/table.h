#pragma once

#include "app/programs/cli/terminal/line.h"

namespace belay {

enum class Align { Left, Right };

/// Lines up cells in columns. Rows can be taken in batches: a column then grows, but never shrinks.
class Table
{
public:
    /// Columns past the end of `alignments` are aligned left.
    explicit Table(std::vector<Align> alignments = {}) : m_alignments(std::move(alignments)) { }

    void addHeader(const QStringList& titles);
    void add(Lines cells);
    /// The rows added since the last call.
    Lines take();

private:
    std::vector<Align> m_alignments;
    std::vector<int> m_widths;
    std::vector<Lines> m_rows;
};

} // namespace belay
