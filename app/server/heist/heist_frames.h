#pragma once

#include "models/records/event.h"

#include <QStringList>

namespace belay::heist {

/// What `/ws` tells Heist's scripts about an event.
struct Frame
{
    Json content;
    /// If set, `content` still lacks this key, whose value is the whole text of the message `textSeq`.
    const char* textKey = nullptr;
    qint64 textSeq = 0;
};

/// For an event of a session with that crew. Most events have none.
std::optional<Frame> frameFor(const Event& event, const QStringList& crew);

} // namespace belay::heist
