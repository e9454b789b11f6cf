#pragma once

/// Whether a store is the one that the last engine left, and what its folder knows that it does not.

#include "app/engine/store/lineage.h"
#include "app/engine/store/sqlite/database.h"

namespace belay::store {

/// The `application_id` of a copy that `backUpStore` made, until an engine has taken it up.
constexpr qint64 backupMark = 0x42'4C'42'4B;

/// Where the stores that restores have replaced are kept, each in a folder of its own.
QString replacedFolder(const QString& folder);

/// Notes the state of the store's file as an engine leaves it. No copying can reproduce that.
class Seal
{
public:
    explicit Seal(QString folder) : m_folder(std::move(folder)) { }
    ~Seal();
    Q_DISABLE_COPY_MOVE(Seal)

    /// Whether it is intact. Ask before the store is opened.
    bool read();
    /// How long the audit has been at least.
    [[nodiscard]] qint64 events() const { return m_events; }
    void setEvents(qint64 events) { m_events = events; }
    /// From here on the store itself says whether it has been checked.
    void renewOnClosing() { m_renews = true; }

private:
    QString m_folder;
    QByteArray m_found;
    qint64 m_events = 0;
    bool m_renews = false;
};

Lineage traceLineage(Database& database, const QString& folder, bool isSealed);
/// So that the doubt outlasts an engine that cannot reach every source.
void noteUnchecked(Database& database, const Lineage& lineage);
void noteChecked(Database& database, const Lineage& lineage, const StoreChecked& checked);

/// Beside the store, where a copy that is put in its place does not undo them.
void noteRevoked(const QString& folder, const AccessToken& token);
void noteRules(Database& database, const QString& folder);

} // namespace belay::store
