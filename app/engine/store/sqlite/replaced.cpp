#include "app/engine/store/sqlite/replaced.h"

#include "app/engine/store/sqlite/sqlite_database.h"

#include <QDir>

namespace belay::store {

QString nextReplacedFolder(const QString& folder)
{
    return folder + "/replaced/" + toIsoText(currentTime()).remove(':');
}

std::vector<std::unique_ptr<Database>> replacedStores(const QString& folder)
{
    std::vector<std::unique_ptr<Database>> stores;
    const QDir kept(folder + "/replaced");
    for (const QString& name : kept.entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        stores.push_back(std::make_unique<SqliteDatabase>(kept.filePath(name + "/store.db"), Database::Access::Read));
    return stores;
}

} // namespace belay::store
