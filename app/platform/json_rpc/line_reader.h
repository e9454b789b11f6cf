#pragma once

#include "models/base/result.h"

#include <QByteArray>

#include <vector>

namespace belay::mcp {

/// Splits stdio into lines, in linear time and bounded memory.
class LineReader
{
public:
    explicit LineReader(qsizetype maxLineBytes) : m_maxLineBytes(maxLineBytes) { }

    /// The lines that `bytes` complete, without blank ones, line ends or byte order marks. A line past the limit
    /// gives one `LimitExceeded` as soon as that is known, and reading goes on after its end.
    std::vector<Result<QByteArray>> feed(QByteArrayView bytes);

private:
    qsizetype m_maxLineBytes;
    QByteArray m_line;
    bool m_skipping = false;
};

} // namespace belay::mcp
