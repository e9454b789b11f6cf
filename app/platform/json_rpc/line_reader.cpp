#include "app/platform/json_rpc/line_reader.h"

#include "models/base/text.h"

#include <algorithm>

namespace belay::mcp {

std::vector<Result<QByteArray>> LineReader::feed(QByteArrayView bytes)
{
    const QByteArrayView byteOrderMark = "\xEF\xBB\xBF";
    std::vector<Result<QByteArray>> lines;
    for (const char* next = bytes.begin(); next != bytes.end();) {
        const char* end = std::find(next, bytes.end(), '\n');
        if (!m_skipping && m_line.size() + (end - next) > m_maxLineBytes) {
            lines.emplace_back(
                Error{ErrorCode::LimitExceeded,
                      QString("A message is larger than the limit of %1.").arg(counted(m_maxLineBytes, "byte"))});
            m_line.clear();
            m_skipping = true;
        }
        if (!m_skipping)
            m_line.append(next, end - next);
        if (end == bytes.end())
            break;

        next = end + 1;
        m_skipping = false;
        if (m_line.startsWith(byteOrderMark))
            m_line.remove(0, byteOrderMark.size());
        if (QByteArray line = std::exchange(m_line, {}).trimmed(); !line.isEmpty())
            lines.emplace_back(std::move(line));
    }
    return lines;
}

} // namespace belay::mcp
