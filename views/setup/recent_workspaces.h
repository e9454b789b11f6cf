#pragma once

#include <QStringList>

namespace belay {

struct RecentWorkspace
{
    QString folder;
    QString name;
};

/// Those that were opened from the window and still exist, the latest first.
std::vector<RecentWorkspace> recentWorkspaces();
void rememberWorkspace(const RecentWorkspace& workspace);

} // namespace belay
