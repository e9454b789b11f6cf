#pragma once

#include "models/base/result.h"
#include "models/base/timestamp.h"

#include <QByteArray>

#include <vector>

namespace belay {

struct SseEvent
{
    QByteArray name; ///< Empty if the server gave none.
    QByteArray data;

    friend bool operator==(const SseEvent& left, const SseEvent& right) = default;
};

/// Turns the bytes of a `text/event-stream` into events, in linear time however they are split.
class SseParser
{
public:
    explicit SseParser(qsizetype maxEventBytes) : m_maxEventBytes(maxEventBytes) { }

    /// The events that `bytes` complete. Comments and events without data are skipped. After an error, which is
    /// always `LimitExceeded`, the stream must be dropped.
    Result<std::vector<SseEvent>> feed(QByteArrayView bytes);

    /// Where to resume: the id of the last whole event that had one.
    [[nodiscard]] const QByteArray& lastEventId() const { return m_lastEventId; }
    /// How long the server wants a client to wait before it resumes.
    [[nodiscard]] std::optional<Milliseconds> retry() const { return m_retry; }

private:
    void endLine(std::vector<SseEvent>& events);

    qsizetype m_maxEventBytes;
    QByteArray m_line;
    SseEvent m_event;
    QByteArray m_eventId;
    QByteArray m_lastEventId;
    std::optional<Milliseconds> m_retry;
    bool m_onFirstLine = true;
    bool m_afterCarriageReturn = false;
};

} // namespace belay
