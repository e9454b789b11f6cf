#pragma once

#include "models/records/event.h"

#include <QStringList>

namespace belay {

/// What `/ws` sends ahead of a crew's event, for clients that expect another API's frames.
struct CrewFrame
{
    Json content;
    /// If set, `content` still lacks this key, whose value is the whole text of the message `textSeq`.
    const char* textKey = nullptr;
    qint64 textSeq = 0;
};

/// For an event of a session with that crew. Most events have none.
using CrewFrameMaker = std::optional<CrewFrame> (*)(const Event& event, const QStringList& crew);

} // namespace belay
