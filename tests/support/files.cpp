#include "tests/support/files.h"

#include "models/base/cell.h"
#include "tests/support/testing.h"

#include <QDir>
#include <QFile>
#include <sqlite3.h>

namespace belay::test {
namespace {

Json cellAt(sqlite3_stmt* statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return sqlite3_column_int64(statement, column);
    case SQLITE_FLOAT:
        return sqlite3_column_double(statement, column);
    case SQLITE_TEXT: {
        const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
        return std::string(text, sqlite3_column_bytes(statement, column));
    }
    case SQLITE_BLOB: {
        const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
        return blobCell({bytes, sqlite3_column_bytes(statement, column)});
    }
    default:
        return nullptr;
    }
}

} // namespace

QString sourcePath(const QString& relative)
{
    return QDir(BELAY_SOURCE_DIR).filePath(relative);
}

QString programPath(const QString& name)
{
    return QDir(BELAY_PROGRAM_DIR).filePath(name);
}

void writeFile(const QString& path, const QByteArray& content)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        abortTest("Cannot write " + path);
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        abortTest("Cannot read " + path);
    return file.readAll();
}

Database::Database(const QString& path)
{
    if (sqlite3_open(path.toUtf8().constData(), &m_handle) != SQLITE_OK)
        abortTest("Cannot open " + path);
    sqlite3_busy_timeout(m_handle, 60'000);
}

Database::~Database()
{
    sqlite3_close(m_handle);
}

void Database::run(const QString& sql)
{
    if (sqlite3_exec(m_handle, sql.toUtf8().constData(), nullptr, nullptr, nullptr) != SQLITE_OK)
        abortTest(sqlite3_errmsg(m_handle) + (" in " + sql.left(300)));
}

Json Database::rows(const QString& sql)
{
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(m_handle, sql.toUtf8().constData(), -1, &statement, nullptr);
    Json found = Json::array();
    while (statement && sqlite3_step(statement) == SQLITE_ROW) {
        Json& row = found.emplace_back(Json::array());
        for (int column = 0; column < sqlite3_column_count(statement); ++column)
            row.push_back(cellAt(statement, column));
    }
    if (!statement || sqlite3_finalize(statement) != SQLITE_OK)
        abortTest(sqlite3_errmsg(m_handle) + (" in " + sql.left(300)));
    return found;
}

Json Database::value(const QString& sql)
{
    return rows(sql).at(0).at(0);
}

bool createNorthwind(const QString& path)
{
    const QString script =
        qEnvironmentVariable("BELAY_TEST_NORTHWIND", sourcePath("../shared/data/northwind-sqlite/create.sql"));
    if (!QFile::exists(script))
        return false;
    Database(path).run("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;" + QString::fromUtf8(readFile(script)));
    return true;
}

} // namespace belay::test
