#pragma once

/// Turns what the set-up dialogs ask for into workspaces and their `belay.json`.

#include "app/workspace/config.h"
#include "views/setup/places.h"

namespace belay {

/// Holds a database's whole URL when that has a password, so that `belay.json` need not.
constexpr auto databaseUrlVariable = "BELAY_DATABASE_URL";

/// The workspace that is kept for one database.
struct DatabaseWorkspace
{
    QString location; ///< A file's real path, or a URL.
    bool hasPassword = false;
    QString name;
    QString folder;
};

DatabaseWorkspace workspaceFor(const QString& typedLocation, const QProcessEnvironment& environment);
/// Makes it on first use. Blocks on the database.
Result<> prepare(const DatabaseWorkspace& workspace, bool edits, QProcessEnvironment environment);

/// `environment` must hold the key.
void testModel(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment,
               QObject* context, const Callback<QString>& done);

/// Makes it the workspace's model. The file names the key's variable, and never holds the key.
Result<> saveModel(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment);

} // namespace belay
