#pragma once

/// Keeps an agent that works under the owner's account from what would make it the owner: the tokens and the store
/// in `.belay`, and the commands of `belay` that decide. It judges what a call names, not what a program then does.

#include "models/base/result.h"

#include <QStringList>

namespace belay {

/// Each check looks at the disk, and its error tells the agent what to do instead.
struct SelfProtection
{
    QString folder;    ///< Where relative paths start.
    QString workspace; ///< Empty if it is not on this machine.

    [[nodiscard]] Result<> checkPath(const QString& path) const;
    /// For what reads every file under `path`, or only those whose names fit one of these wildcards. One that starts
    /// with "!" leaves names out.
    [[nodiscard]] Result<> checkSearch(const QString& path, const QStringList& names) const;
    [[nodiscard]] Result<> checkCommand(const QString& line) const;
};

} // namespace belay
