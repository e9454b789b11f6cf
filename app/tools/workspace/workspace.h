#pragma once

/// Finding, making and loading a workspace: what needs the drivers and the tools as well as the files.

#include "app/config/config.h"

namespace belay {

/// The absolute path of the workspace to use: `option` (from `-w`), else `BELAY_WORKSPACE`, else the current folder
/// if it holds `belay.json`, else a per-user one, which is first filled with the demo data. It fails rather than
/// take that one from a folder inside another workspace.
Result<QString> findWorkspace(const QString& option, const QProcessEnvironment& environment);

/// Whether one of the first three applies.
bool namesWorkspace(const QString& option, const QProcessEnvironment& environment);
Result<QString> perUserWorkspace(const QProcessEnvironment& environment);
/// Where Belay keeps the workspaces that it makes itself.
QString userDataFolder(const QProcessEnvironment& environment);

/// `readConfig`, checked by Belay's drivers and tools.
Result<Config> loadConfig(const QString& workspace, const QProcessEnvironment& environment,
                          const std::optional<QByteArray>& unsaved = {});

/// `readStoreUrl`, likewise.
Result<QString> loadStoreUrl(const QString& workspace, const QProcessEnvironment& environment,
                             const std::optional<QByteArray>& unsaved = {});

/// The folder for Belay's own state, made with mode 0700 if it is missing.
Result<QString> stateFolder(const QString& workspace);

/// Each makes `folder` a new workspace, and refuses to overwrite a file.
Result<> initDemoWorkspace(const QString& folder);
/// The source must answer. Gives the columns that Belay hides in it.
Result<QStringList> initDataWorkspace(const QString& folder, const QString& fileOrUrl, bool edits);

/// Tells an operator of the columns that are hidden without being under `hide`. Empty if there are none.
QString noteOnHidden(const QStringList& columns, qsizetype mostNamed = -1);

} // namespace belay
