#pragma once

#include "models/base/timestamp.h"

#include <QStringList>

#include <optional>

namespace belay {

struct LanguageServer
{
    QString command;
    QStringList arguments;
    QStringList extensions; ///< Of the files that it understands, without the dot.
};

/// What an agent's file says about its workstation tools.
struct WorkstationSettings
{
    QString folder = "."; ///< Relative to the workspace.
    int windowLines = 500;
    Milliseconds shellTime = std::chrono::seconds(120);
    QString containerImage; ///< Empty if commands run on this machine itself.
    std::optional<LanguageServer> languageServer;
    QStringList shownFiles; ///< See `Folder::open`.
    QString server;         ///< Whose folder it is, where several share a store.
};

} // namespace belay
