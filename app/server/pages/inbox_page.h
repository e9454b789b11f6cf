#pragma once

#include "app/server/pages/visit.h"

namespace belay {

struct InboxView
{
    WorkspaceInfo workspace;
    Page<Action> mine;
    Page<Action> waiting; ///< It may repeat those of `mine`.
    Page<Action> recent;
    Page<Session> reports;
};

QString inboxPage(const Visit& visit, const InboxView& view);

} // namespace belay
