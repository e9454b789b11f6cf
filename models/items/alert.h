#pragma once

#include "models/protocol/update.h"

#include <QCoreApplication>

namespace belay {

/// Something that has just come to need a person.
struct Alert
{
    Q_DECLARE_TR_FUNCTIONS(Alert)

public:
    /// Names an agent or an action, but holds no data and no word of a model's, since it may show on a locked screen.
    QString text;
    SessionId sessionId;
    ActionId actionId;

    static std::vector<Alert> in(const Update& update);
};

} // namespace belay
