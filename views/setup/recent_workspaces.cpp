#include "views/setup/recent_workspaces.h"

#include <QFile>
#include <QSettings>

namespace belay {
namespace {

constexpr auto recentSetting = "workspaces";
constexpr std::size_t mostRecent = 6;

} // namespace

std::vector<RecentWorkspace> recentWorkspaces()
{
    QSettings settings;
    std::vector<RecentWorkspace> recent;
    const int count = settings.beginReadArray(recentSetting);
    for (int at = 0; at < count; ++at) {
        settings.setArrayIndex(at);
        if (const QString folder = settings.value("folder").toString(); QFile::exists(folder + "/belay.json"))
            recent.push_back({folder, settings.value("name").toString()});
    }
    return recent;
}

void rememberWorkspace(const RecentWorkspace& workspace)
{
    std::vector<RecentWorkspace> recent = recentWorkspaces();
    std::erase_if(recent, [&workspace](const RecentWorkspace& other) { return other.folder == workspace.folder; });
    recent.insert(recent.begin(), workspace);
    QSettings settings;
    settings.remove(recentSetting);
    settings.beginWriteArray(recentSetting);
    for (std::size_t at = 0; at < std::min(recent.size(), mostRecent); ++at) {
        settings.setArrayIndex(static_cast<int>(at));
        settings.setValue("folder", recent[at].folder);
        settings.setValue("name", recent[at].name);
    }
    settings.endArray();
}

} // namespace belay
