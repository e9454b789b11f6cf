#pragma once

#include "app/platform/process/child_process.h"
#include "app/tools/workstation/folder.h"
#include "app/tools/workstation/settings.h"

#include <stop_token>

namespace belay {

struct ShellResult
{
    enum class Ending { Exited, TimedOut, Cancelled };

    Ending ending = Ending::Exited;
    ProcessExit exit;
    QString output;         ///< Both streams in the order of writing: at most the first 16 KiB and the last 48 KiB.
    QString strayContainer; ///< Its name, if the command was cut short and its container could not be removed.
};

/// The path of `docker`, or else of `podman`.
Result<QString> findContainerEngine(const QProcessEnvironment& environment);

/// Runs `command` with `sh` in the folder, with no input and none of the keys in `environment`, and blocks until it
/// and all that it started have ended. After an error nothing has run. For a thread with no event loop of its own.
Result<ShellResult> runShell(const QString& command, const Folder& folder, const WorkstationSettings& settings,
                             const QProcessEnvironment& environment, const std::stop_token& cancellation);

} // namespace belay
