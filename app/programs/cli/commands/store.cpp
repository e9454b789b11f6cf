#include "app/config/json_edit.h"
#include "app/config/kept_secrets.h"
#include "app/engine/store/location/location.h"
#include "app/programs/cli/invocation.h"
#include "app/sources/driver.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/text.h"

#include <QFileInfo>

namespace belay {
namespace {

/// A password that was typed out is kept with the workspace's secrets, since belay.json often lives in a repository.
Result<> pointAt(const QString& workspace, const QString& written)
{
    if (written.isEmpty())
        return removeSetting(workspace, {"store"});
    const Driver& driver = driverFor(written);
    const std::map<QString, QString> passwords = driver.passwordsIn(written);
    QString url = written;
    if (!passwords.empty() && !written.contains("${")) {
        Json secrets = keptSecrets(workspace);
        url = driver.publicUrl(written);
        for (const auto& [option, password] : passwords) {
            const QString variable = keptSecretPrefix + ("STORE_" + option.toUpper());
            secrets[variable.toStdString()] = password;
            url = driver.withPassword(url, option, "${" + variable + '}');
        }
        if (const Result<> kept = writeKeptSecrets(workspace, secrets); !kept)
            return kept.error();
    }
    return changeSettings(workspace, {{{"store"}, url}});
}

Result<MovedStore> moveStoreOf(const QString& workspace, const QProcessEnvironment& environment, const QString& written)
{
    const Result<QString> folder = stateFolder(workspace);
    const Result<QString> current = folder ? loadStoreUrl(workspace, environment) : folder;
    if (!current)
        return current.error();
    const Result<QString> wanted =
        written.isEmpty() ? written : loadStoreUrl(workspace, environment, toBytes(Json{{"store", written}}));
    // The place is in a text that nobody will see.
    if (!wanted)
        return Error{ErrorCode::Invalid, wanted.error().message.section("store: ", 1)};
    StoreLocation from{*folder, *current};
    // Somebody has named the database in belay.json first.
    if (*current == *wanted && QFileInfo::exists(from.file()))
        from.url.clear();
    return moveStore(from, {*folder, *wanted}, [&] { return pointAt(workspace, written); });
}

void moveTheStore(Invocation& invocation)
{
    const std::optional<QString> workspace = invocation.namedWorkspace();
    if (!workspace)
        return;
    const QString given = invocation.arguments().operands.front();
    const Driver& driver = driverFor(given);
    const Result<QString> resolved = driver.resolve(given, *workspace, invocation.environment());
    const bool isBack =
        given == "sqlite" || (resolved && driver.localFile(*resolved) == StoreLocation{*workspace + "/.belay"}.file());

    Console& console = invocation.console();
    console.setProgress("Moving the store");
    const Result<MovedStore> moved = moveStoreOf(*workspace, invocation.environment(), isBack ? QString() : given);
    console.setProgress({});
    if (!moved)
        return invocation.fail(moved.error());
    const AuditReport& audit = moved->audit;
    console.print(QString("Moved the store to %1, with %2.")
                      .arg(isBack ? "the workspace's own file" : "PostgreSQL", counted(audit.events, "event")));
    if (!audit.ok)
        console.note("belay: Its audit is broken, as it was before. " + audit.problem, Style::Danger);
    else if (!audit.head.isEmpty())
        console.print("Head: " + audit.head);
    console.print(QString("The old store is in %1%2, and is no longer used. Delete it once you are content.")
                      .arg(moved->left.startsWith('/') ? "" : "the tables belay_store_… of the schema ", moved->left));
    invocation.finish({{"audit", encode(audit)}, {"old_store", moved->left}});
}

} // namespace

Verbs storeVerbs()
{
    return {{.name = "store move",
             .operands = {"URL"},
             .summary = "Move the workspace's store to PostgreSQL, or back",
             .run = moveTheStore,
             .attaches = false,
             .details = R"(Stop Belay first. URL is postgresql://USER@HOST/DATABASE, which may hold ${VARIABLES}, or )"
                        R"("sqlite" for the workspace's own file. It copies the store, verifies the copy's audit, and )"
                        R"(sets "store" in belay.json. A password in the URL goes to .belay/secrets.)"}};
}

} // namespace belay
