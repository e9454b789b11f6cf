#pragma once

/// Turns what the set-up dialogs ask for into workspaces and their `belay.json`.

#include "app/config/config.h"
#include "views/setup/places.h"

namespace belay {

/// The workspace that is kept for one database.
struct DatabaseWorkspace
{
    QString location; ///< A file's real path, or a URL.
    QString name;
    QString folder;
    /// How `belay.json` names a database that has a password: its address, and a variable of this workspace alone.
    QString urlWithVariables;
    std::map<QString, QString> passwords; ///< By variable, and percent-encoded.
};

DatabaseWorkspace workspaceFor(const QString& typedLocation, const QProcessEnvironment& environment);
/// Makes it on first use, and then gives the columns that Belay hides in it. Blocks on the database.
Result<QStringList> prepare(const DatabaseWorkspace& workspace, bool edits, QProcessEnvironment environment);

/// A password that `belay.json` takes from such a variable, and that the environment lacks.
struct MissingPassword
{
    QString variable;
    QString address;
};

std::vector<MissingPassword> missingPasswords(const QString& workspace, const QProcessEnvironment& environment);
/// Whether the databases let Belay in. Blocks on them.
Result<> checkSignIn(const QString& workspace, const QProcessEnvironment& environment);

/// Leaves out a BELAY_DATABASE_URL that names another database than the one that the window made this workspace for.
QProcessEnvironment withoutForeignDatabase(const QString& workspace, QProcessEnvironment environment);

/// `environment` must hold the key.
void testModel(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment,
               QObject* context, const Callback<ModelVerdict>& done);

/// Makes it the workspace's model. The file names the key's variable, and never holds the key.
Result<> saveModel(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment);

void listModelsOf(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment,
                  QObject* context, const Callback<QStringList>& done);

} // namespace belay
