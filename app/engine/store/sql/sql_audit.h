#pragma once

#include "app/engine/store/audit_reader.h"
#include "app/engine/store/sql/database.h"

namespace belay::store {

/// The columns that `eventIn` reads.
constexpr auto eventColumns = "seq, time, type, severity, actor, session, action, summary, details, hash";
Event eventIn(const Statement& row);

/// For a query of `changes`, the column that `joinedRow` reads.
std::string rowParts(bool withContext);

class SqlAudit final : public AuditReader
{
public:
    /// The database must be in a transaction.
    explicit SqlAudit(Database& database);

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
    bool m_hasContexts;
    /// The kind and the subject of each removal that is under way. What is left of it counts as gone.
    std::set<std::pair<QString, QString>> m_removals;
};

} // namespace belay::store
