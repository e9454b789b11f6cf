#pragma once

#include "models/base/result.h"

#include <optional>

namespace belay {

/// What runs an engine, which says how long it will stay.
enum class EngineHolder { Server, Desktop, OneCommand };

constexpr auto enumNames(EngineHolder /*tag*/)
{
    return std::array{"server", "desktop", "command"};
}

/// `.belay/engine.json`, which tells the programs of the workspace's owner how to reach its running engine. One that
/// was killed leaves it behind, so it only counts while the workspace's lock is held.
struct Announcement
{
    int port = 0;   ///< On 127.0.0.1, without TLS.
    QString secret; ///< An admin's token for that port alone, new with each start.
    qint64 pid = 0;
    EngineHolder holder = EngineHolder::OneCommand;

    static void fields(auto& self, auto field)
    {
        field("port", self.port);
        field("secret", self.secret);
        field("pid", self.pid);
        field("holder", self.holder);
    }
};

Result<> announce(const QString& workspace, const Announcement& announcement);
void withdrawAnnouncement(const QString& workspace);
std::optional<Announcement> readAnnouncement(const QString& workspace);

} // namespace belay
