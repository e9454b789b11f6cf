#pragma once

#include "app/engine/store/sql/sql_store.h"
#include "app/engine/store/sqlite/seal.h"
#include "app/engine/store/sqlite/sqlite_database.h"

namespace belay {

/// The store that is a SQLite file in a workspace's state folder.
class SqliteStore final : public SqlStore
{
public:
    /// Takes the workspace's lock, which ends with the store or its process, and makes or migrates the store.
    /// Fails with `Conflict` when the lock is held.
    static Result<std::unique_ptr<Store>> open(const QString& folder);
    /// A reader of a store's file, or of a backup, that needs no lock.
    static std::unique_ptr<History> historyIn(const QString& path);

    explicit SqliteStore(const QString& folder);
    ~SqliteStore() override;

    /// The first part of `open` alone.
    Result<> lock();
    [[nodiscard]] QString path() const { return m_folder + "/store.db"; }

    [[nodiscard]] std::unique_ptr<History> openHistory() const override { return historyIn(path()); }
    void noteChecked(const StoreChecked& checked) override;
    Result<> write(const Commit& commit) override;
    Result<bool> sweep() override;

private:
    Result<> prepare();
    bool tidyFiles(bool leavingNoTrace) override;

    store::SqliteDatabase m_lock;
    store::Seal m_seal;         ///< Here, so that it is renewed before the lock is free.
    qint64 m_scrubbedBytes = 0; ///< How far the file has been seen to since it was opened.
};

} // namespace belay
