#pragma once

#include "models/protocol/update.h"
#include "models/records/actor.h"

#include <QCoreApplication>

namespace belay {

/// Something that has just come to need a person, or that they should know.
struct Alert
{
    Q_DECLARE_TR_FUNCTIONS(Alert)

public:
    /// Names an agent or an action, but holds no data and no word of a model's, since it may show on a locked screen.
    QString text;
    SessionId sessionId;
    ActionId actionId;
    /// What became of the person's own request, in full, for the window itself.
    QString news;
    Severity severity = Severity::Info;

    static std::vector<Alert> in(const Update& update, const Actor& you);
};

} // namespace belay
