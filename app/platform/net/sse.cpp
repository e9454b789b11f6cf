#include "app/platform/net/sse.h"

#include "models/base/text.h"

#include <algorithm>

namespace belay {

Result<std::vector<SseEvent>> SseParser::feed(QByteArrayView bytes)
{
    std::vector<SseEvent> events;
    const char* next = bytes.begin();
    while (next != bytes.end()) {
        if (std::exchange(m_afterCarriageReturn, false) && *next == '\n') {
            ++next;
            continue;
        }
        const char* end = std::find_if(next, bytes.end(), [](char byte) { return byte == '\n' || byte == '\r'; });
        if (m_event.data.size() + m_line.size() + (end - next) > m_maxEventBytes) {
            return Error{ErrorCode::LimitExceeded,
                         QString("An event is larger than the limit of %1.").arg(counted(m_maxEventBytes, "byte"))};
        }
        m_line.append(next, end - next);
        if (end == bytes.end())
            break;
        m_afterCarriageReturn = *end == '\r';
        next = end + 1;
        endLine(events);
    }
    return events;
}

void SseParser::endLine(std::vector<SseEvent>& events)
{
    QByteArray line = std::exchange(m_line, {});
    const QByteArrayView byteOrderMark = "\xEF\xBB\xBF";
    if (std::exchange(m_onFirstLine, false) && line.startsWith(byteOrderMark))
        line.remove(0, byteOrderMark.size());

    if (line.isEmpty()) {
        m_lastEventId = m_eventId;
        SseEvent event = std::exchange(m_event, {});
        event.data.chop(1);
        if (!event.data.isEmpty())
            events.push_back(std::move(event));
        return;
    }

    const qsizetype colon = line.indexOf(':');
    const QByteArray field = colon < 0 ? line : line.first(colon);
    QByteArrayView value = colon < 0 ? QByteArrayView() : QByteArrayView(line).sliced(colon + 1);
    if (value.startsWith(' '))
        value = value.sliced(1);
    if (field == "data")
        m_event.data.append(value).append('\n');
    else if (field == "event")
        m_event.name = value.toByteArray();
    else if (field == "id")
        m_eventId = value.toByteArray();
    else if (field == "retry" && value.toInt() > 0)
        m_retry = Milliseconds(value.toInt());
}

} // namespace belay
