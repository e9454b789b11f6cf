#pragma once

#include "app/engine/store/commit.h"

namespace belay::store {

/// An event as it is stored, which need not be one that Belay wrote.
struct StoredEvent
{
    qint64 seq = 0;
    QString time;
    QString type;
    QString severity;
    QString actor;
    QString session;
    QString action;
    QString summary;
    QByteArray details;
    QString hash;
};

struct StoredAction
{
    QString id;
    QString status;
    QByteArray record;
    qint64 rows = 0; ///< Of both sets.
};

/// What verifying the audit reads, all as it was at one moment. Each may throw a Failure.
class AuditReader
{
public:
    virtual ~AuditReader() = default;

    // In their order, for as long as `take` returns true:
    virtual void eachEvent(const std::function<bool(const StoredEvent&)>& take) = 0;
    virtual void eachAction(const std::function<bool(const StoredAction&)>& take) = 0;

    virtual void eachEventOf(const QString& action, const std::function<void(const StoredEvent&)>& take) = 0;
    virtual void eachRowOf(const ActionId& action, ChangeSet set,
                           const std::function<void(const StoredChange&)>& take) = 0;
    virtual std::optional<ActionRecord> findAction(const ActionId& id) = 0;
    /// One that an event names and that is not stored, if there is any.
    virtual ActionId missingAction() = 0;
    /// Whether an event says so.
    virtual bool wasDeleted(const SessionId& id) = 0;
};

} // namespace belay::store
