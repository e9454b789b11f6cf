#pragma once

#include "app/engine/store/audit_reader.h"
#include "app/engine/store/sql/database.h"

namespace belay::store {

/// The columns that `eventIn` reads.
constexpr auto eventColumns = "seq, time, type, severity, actor, session, action, summary, details, hash";
Event eventIn(const Statement& row);

class SqlAudit final : public AuditReader
{
public:
    /// The database must be in a transaction.
    explicit SqlAudit(Database& database) : m_database(database) { }

    void eachEvent(const std::function<bool(const StoredEvent&)>& take) override;
    void eachAction(const std::function<bool(const StoredAction&)>& take) override;
    void eachEventOf(const QString& action, const std::function<void(const StoredEvent&)>& take) override;
    void eachRowOf(const ActionId& action, ChangeSet set,
                   const std::function<void(const StoredChange&)>& take) override;
    std::optional<ActionRecord> findAction(const ActionId& id) override;
    ActionId missingAction() override;
    bool wasDeleted(const SessionId& id) override;

private:
    Database& m_database;
};

} // namespace belay::store
