#pragma once

/// The SQLite files that this process uses. Closing any descriptor of a file drops all of the process's locks on it,
/// after which another program's write corrupts it. So nothing but SQLite may open one. The locks belong to the
/// process, whichever workspace took them, and so does this list. Any thread may call these.

#include <QStringList>

namespace belay {

/// For good, since a step may go on using a source that has left the configuration.
void noteDatabase(const QString& path);

/// The real paths of those databases and of their journals, whether or not they exist now.
QStringList databaseFiles();

/// Whether the path leads to one of them, by any name or link. It opens nothing.
bool isDatabaseFile(const QString& path);

} // namespace belay
