#pragma once

#include "models/base/result.h"

#include <QStringList>

namespace belay {

/// A file or folder that an agent may reach, whether or not it exists.
struct Place
{
    QString absolute; ///< Holds no symbolic link.
    QString relative; ///< To the agent's folder, which is ".".
};

/// The one folder that an agent's file tools can reach. What holds a workspace's secrets or an agent's powers is never
/// part of it: any `.belay`, and the workspace's `belay.json` and `agents`. Nor is a database that this
/// process uses, or a file whose name marks it as a holder of credentials.
class Folder
{
public:
    /// `shown` has wildcards for the names that look like those of secrets, but that the agent may reach.
    static Result<Folder> open(const QString& path, const QString& workspace, const QStringList& shown = {});

    [[nodiscard]] const QString& root() const { return m_root; }

    /// Follows symbolic links, as long as the place that they lead to is in the folder.
    [[nodiscard]] Result<Place> locate(const QString& path) const;

    /// Whether a path without links is out of bounds although it is under the root.
    [[nodiscard]] bool isPrivate(const QString& absolute) const;
    /// The private paths and the databases that exist under the root now.
    [[nodiscard]] QStringList privatePaths() const;

private:
    Folder() = default;

    [[nodiscard]] bool holdsSecrets(const QString& absolute) const;

    QString m_root;
    QStringList m_private;
    QStringList m_privateFiles; ///< To know them by a hard link too.
    QStringList m_shown;
};

} // namespace belay
