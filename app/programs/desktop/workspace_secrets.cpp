#include "app/programs/desktop/workspace_secrets.h"

#include "app/programs/desktop/setups.h"
#include "views/setup/keychain.h"

#include <QSettings>

namespace belay {
namespace {

// Reading the keychain may ask the user to unlock it, so it is read only for these.
constexpr auto keyedSetting = "workspacesWithSecrets";

QString keysEntry(const QString& workspace)
{
    return "Secrets of " + workspace;
}

} // namespace

QProcessEnvironment WorkspaceSecrets::environmentOf(const QString& workspace) const
{
    QProcessEnvironment environment = withoutForeignDatabase(workspace, QProcessEnvironment::systemEnvironment());
    if (const auto keys = m_secrets.find(workspace); keys != m_secrets.end()) {
        for (const auto& key : keys->second.items())
            environment.insert(QString::fromStdString(key.key()), stringIn(key.value()));
    }
    return environment;
}

void WorkspaceSecrets::load(const QString& workspace, const Callback<Done>& done)
{
    if (m_secrets.contains(workspace) || !QSettings().value(keyedSetting).toStringList().contains(workspace))
        return done(Done{});
    readSecret(keysEntry(workspace), this, [this, workspace, done](const Result<QString>& secret) {
        if (!secret && secret.error().code != ErrorCode::NotFound)
            m_unread.insert(workspace);
        else
            m_unread.erase(workspace);
        if (!secret)
            return done(secret.error());
        if (const Result<Json> keys = parseJson(secret->toUtf8()); keys && keys->is_object())
            m_secrets.emplace(workspace, *keys);
        done(Done{});
    });
}

void WorkspaceSecrets::add(const QString& workspace, const QString& variable, const QString& key,
                           const Callback<Done>& stored)
{
    Json& keys = m_secrets[workspace];
    keys[variable.toStdString()] = key;
    // One entry holds them all, so writing it now would lose those that could not be read.
    if (m_unread.contains(workspace))
        return stored(Error{ErrorCode::Unavailable, "The keychain's entry for this workspace could not be read."});
    writeSecret(keysEntry(workspace), toText(keys), this, [workspace, stored](const Result<>& written) {
        QSettings settings;
        if (const QStringList keyed = settings.value(keyedSetting).toStringList();
            written && !keyed.contains(workspace))
            settings.setValue(keyedSetting, keyed + QStringList{workspace});
        stored(written);
    });
}

} // namespace belay
