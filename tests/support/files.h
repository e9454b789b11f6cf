#pragma once

#include "models/base/json.h"

struct sqlite3;

namespace belay::test {

/// A path inside the repository.
QString sourcePath(const QString& relative);
/// The path of `belay` or `belay-desktop`.
QString programPath(const QString& name);

void writeFile(const QString& path, const QByteArray& content);
QByteArray readFile(const QString& path);

/// A connection of the test's own to a SQLite file, which stands in for any other program that uses it.
class Database
{
public:
    explicit Database(const QString& path);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    /// Runs any number of statements.
    void run(const QString& sql);
    /// A list of rows, each a list of cells.
    Json rows(const QString& sql);
    Json value(const QString& sql);

private:
    sqlite3* m_handle = nullptr;
};

/// Loads the Northwind sample into a new file. False if the sample is not there; QSKIP with `northwindMissing`.
[[nodiscard]] bool createNorthwind(const QString& path);
constexpr auto northwindMissing = "The Northwind sample is absent: docs/development.md says where it goes.";

} // namespace belay::test
