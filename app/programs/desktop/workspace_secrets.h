#pragma once

#include "models/client/connection.h"

#include <QProcessEnvironment>

#include <map>

#include <set>

namespace belay {

/// The keys and passwords that were pasted into the window. Each is for one workspace, whose engine gets it as if it
/// were in the environment; no other workspace's `belay.json` can ask for it. They are stored in the keychain or not at
/// all.
class WorkspaceSecrets : public QObject
{
public:
    /// The process's environment, with the workspace's keys in place of its own.
    [[nodiscard]] QProcessEnvironment environmentOf(const QString& workspace) const;

    /// Calls back at once unless the keychain has to be read. After a failure the workspace has no keys.
    void load(const QString& workspace, const Callback<Done>& done);
    /// The key is in use from now on, even if the keychain then refuses it.
    void add(const QString& workspace, const QString& variable, const QString& key, const Callback<Done>& stored);

private:
    std::map<QString, Json> m_secrets; ///< By workspace, and then by variable.
    std::set<QString> m_unread;        ///< The workspaces whose entry the keychain would not give.
};

} // namespace belay
