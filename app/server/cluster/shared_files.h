#pragma once

#include "app/engine/store/postgres/lease.h"
#include "app/server/cluster/servers_key.h"

#include <QProcessEnvironment>

namespace belay {

/// One server's copy of the files that all must have alike: `belay.json`, but for its `store`, and `agents/*.json`.
/// Comments, layout and the values of variables do not count, except in where a source is.
class SharedFiles
{
public:
    SharedFiles(QString workspace, const QProcessEnvironment& environment);

    /// Reads whatever has changed.
    void refresh();
    [[nodiscard]] const ServerSetup& setup() const { return m_setup; }
    /// Whether an engine could start with them.
    [[nodiscard]] bool areUsable() const { return m_areUsable; }

    /// What makes `before`'s files into these. It holds only the values that differ, sealed with `key`.
    [[nodiscard]] QByteArray editSince(const SharedFiles& before, const ServersKey& key) const;
    /// Keeps the comments of `belay.json`. Fails unless the files come out as the edit's maker had them.
    Result<> apply(const QByteArray& edit, const ServersKey& key);

private:
    void read();
    Result<> applyOne(const QStringList& path, const Json& change) const;

    QString m_workspace;
    QProcessEnvironment m_environment;
    QString m_stamps;
    Json m_content;
    QStringList m_sourceUrls; ///< Without passwords.
    QStringList m_localSources;
    bool m_areUsable = false;
    ServerSetup m_setup;
};

} // namespace belay
