#pragma once

#include "models/records/message.h"
#include "models/records/session.h"

namespace belay {

/// No message can pose as another, hold HTML or load an image.
QByteArray transcriptAsMarkdown(const Session& session, const std::vector<Message>& messages);

} // namespace belay
