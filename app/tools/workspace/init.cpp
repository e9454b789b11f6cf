#include "app/sources/driver.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/files.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTemporaryFile>
#include <sqlite3.h>

namespace belay {
namespace {

// The comments come first and end in commas, so that each block is valid as soon as its slashes are removed.
constexpr auto dataConfigTemplate = R"(// Run "belay check" after each change to this file.
{
  // Until a model is chosen here or ANTHROPIC_API_KEY is set, a rule-based offline model answers.
  // The providers anthropic, openai and ollama are built in.
  // "providers": {"local": {"api": "openai-chat", "base_url": "http://127.0.0.1:8080/v1"}},
  // "models": {"fast": "ollama/qwen3"},

  // The changes that agents may propose. You see the exact rows, and nothing runs until you approve.
  // "actions": {
  //   "restock": {
  //     "description": "Order more of a product",
  //     "params": {"product": {"type": "integer"}, "units": {"type": "integer", "minimum": 1, "default": 10}},
  //     "checks": [{"name": "The product exists", "sql": "SELECT 1 FROM products WHERE id = :product"}],
  //     "effects": ["UPDATE products SET on_order = on_order + :units WHERE id = :product"]
  //   }
  // },

  "sources": {
    %1: {
      "url": %2,
      // With true, agents may also propose their own INSERT, UPDATE and DELETE statements.
      "edits": %3,
      // Columns that no model may see, each as "Table.Column".
      "hide": [],
      // Columns that look like passwords, keys or card numbers are hidden too, unless they are listed here.
      "show": []
    }
  }
}
)";

struct NewFile
{
    QString name;
    QByteArray content;
    bool isSecret = false;
};

Error cannotWrite(const QString& path, const QString& cause)
{
    return {ErrorCode::Storage, QString("Cannot write %1: %2. Nothing was changed.").arg(path, cause)};
}

Result<> requireAbsent(const QString& path)
{
    if (const QFileInfo file(path); !file.exists() && !file.isSymLink())
        return Done{};
    return Error{ErrorCode::Conflict,
                 QString("%1 already exists, and Belay never overwrites a file. Choose another folder.").arg(path)};
}

/// The file appears whole or not at all, and never in the place of another.
Result<> writeNewFile(const QString& path, const QByteArray& content, bool isSecret)
{
    QTemporaryFile file(path);
    if (!file.open() || file.write(content) != content.size() || !file.flush() || !file.rename(path))
        return cannotWrite(path, file.errorString());
    file.setAutoRemove(false);
    if (!isSecret)
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner | QFile::ReadGroup | QFile::ReadOther);
    return Done{};
}

/// Makes the folder and all of the files, or nothing.
Result<> createFiles(const QString& folder, const std::vector<NewFile>& files)
{
    const QDir target(QDir::cleanPath(QDir(folder).absolutePath()));
    if (Result<> fresh = requireAbsent(configPath(target.path())); !fresh)
        return fresh;
    QStringList newFolders;
    for (QString path = target.path(); !QFileInfo::exists(path); path = QFileInfo(path).path())
        newFolders << path;

    QStringList newFiles;
    Result<> outcome = Done{};
    if (!target.mkpath("."))
        outcome = cannotWrite(target.path(), "it is not a folder, or its parent is not writable");
    for (const NewFile& file : files) {
        const QString path = target.filePath(file.name);
        if (const QString parent = QFileInfo(path).path(); outcome && QDir().mkdir(parent))
            newFolders.prepend(parent);
        if (outcome)
            outcome = requireAbsent(path);
        if (outcome)
            outcome = writeNewFile(path, file.content, file.isSecret);
        if (outcome)
            newFiles << path;
    }
    if (!outcome) {
        for (const QString& path : newFiles)
            QFile::remove(path);
        for (const QString& path : newFolders)
            QDir().rmdir(path);
    }
    return outcome;
}

QByteArray demoResource(const QString& name)
{
    return fileContent(":/demo/" + name);
}

/// The bytes of the database file that `script` makes.
Result<QByteArray> databaseFrom(const QByteArray& script)
{
    sqlite3* handle = nullptr;
    const int opened = sqlite3_open(":memory:", &handle);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(handle, sqlite3_close);
    if (opened != SQLITE_OK || sqlite3_exec(handle, script.constData(), nullptr, nullptr, nullptr) != SQLITE_OK)
        return Error{ErrorCode::Storage, QString("Cannot make the demo data: %1.").arg(sqlite3_errmsg(handle))};
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> bytes(sqlite3_serialize(handle, "main", &size, 0),
                                                                        sqlite3_free);
    if (!bytes || script.isEmpty())
        return Error{ErrorCode::Storage, "Cannot make the demo data: this build of Belay lacks it."};
    return QByteArray(reinterpret_cast<const char*>(bytes.get()), size);
}

QString sourceNameFor(QString database)
{
    static const QRegularExpression awkward(R"([^\w-]+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString name = database.replace(awkward, "_");
    return name.isEmpty() ? "data" : name;
}

} // namespace

Result<> initDemoWorkspace(const QString& folder)
{
    const Result<QByteArray> database = databaseFrom(demoResource("demo.sql"));
    if (!database)
        return database.error();
    std::vector<NewFile> files{{"ops.db", *database, true}};
    for (const QString& agent : QDir(":/demo/agents").entryList(QDir::Files))
        files.push_back({"agents/" + agent, demoResource("agents/" + agent)});
    // belay.json comes last, since it is what marks the folder as a workspace.
    files.push_back({"belay.json", demoResource("belay.json")});
    return createFiles(folder, files);
}

Result<QStringList> initDataWorkspace(const QString& folder, const QString& fileOrUrl, bool edits)
{
    const QString given = urlOfLocation(fileOrUrl);
    const Driver& driver = driverFor(given);
    const Result<QString> url = driver.resolve(given, ".", QProcessEnvironment::systemEnvironment());
    if (!url)
        return url.error();
    if (edits && isService(*url))
        return Error{ErrorCode::Configuration, "A service takes no SQL. Leave out --edits."};
    const SourceConfig config{sourceNameFor(driver.defaultName(*url)), *url, edits};
    const Result<std::shared_ptr<Source>> source = driver.open(config, {});
    Result<QStringList> hidden = source ? (*source)->hiddenColumns() : source.error();
    if (!hidden)
        return hidden;

    const QString written = driver.writtenUrl(*url, folder).replace("${", "$${");
    const QString text =
        QString(dataConfigTemplate).arg(toText(config.name), toText(written), edits ? "true" : "false");
    if (const Result<> made = createFiles(folder, {{"belay.json", text.toUtf8(), driver.traits().urlIsSecret}}); !made)
        return made.error();
    return hidden;
}

QString noteOnHidden(const QStringList& columns, qsizetype mostNamed)
{
    if (columns.isEmpty())
        return {};
    QString names = columns.mid(0, mostNamed).join(", ");
    if (mostNamed >= 0 && columns.size() > mostNamed)
        names += QString(R"( and %1 more, which "belay check" lists)").arg(columns.size() - mostNamed);
    return QString(
               R"(Models do not see what looks like a secret, or is made from a hidden column: %1. To let them see )"
               R"(a column, list it under the source's "show" in belay.json.)")
        .arg(names);
}

} // namespace belay
