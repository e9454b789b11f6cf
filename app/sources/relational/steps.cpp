#include "app/sources/relational/steps.h"

#include "app/sources/relational/difference.h"
#include "models/domain/codec.h"

namespace belay::relational {

QString labelOf(const Check& check)
{
    return QString("Check \"%1\": ").arg(check.name);
}

QString effectLabel(const Plan& plan, qsizetype effect)
{
    if (plan.declared)
        return QString("Effect %1: ").arg(effect + 1);
    return plan.effects.size() > 1 ? QString("Statement %1: ").arg(effect + 1) : QString();
}

void blaming(const QString& label, const std::function<void()>& work)
{
    try {
        work();
    } catch (Failure& failure) {
        if (failure.error.code != ErrorCode::Unavailable)
            failure.error.message.prepend(label);
        throw;
    }
}

CheckResult requireCheck(const Check& check, const std::function<bool()>& holds)
{
    bool passed = false;
    blaming(labelOf(check), [&] { passed = holds(); });
    if (!passed)
        fail(ErrorCode::CheckFailed, QString("The check \"%1\" does not hold.").arg(check.name));
    return {check.name, true};
}

std::optional<execution::Stale> staleness(const RowChanges& approved, Preview& now)
{
    const std::optional<QString> reason = differenceBetween(approved, now.changes);
    if (!reason)
        return std::nullopt;
    return execution::Stale{*reason, now.changes.empty() ? std::nullopt : std::optional(std::move(now))};
}

Execution outcomeOf(const Error& error, bool brokeConstraint)
{
    if (error.code == ErrorCode::Unavailable || error.code == ErrorCode::Timeout
        || error.code == ErrorCode::Configuration)
        return execution::Unavailable{error.message};
    // The preview got past all of these, so the data has moved on.
    if (error.code == ErrorCode::CheckFailed || error.code == ErrorCode::Conflict
        || error.code == ErrorCode::LimitExceeded || brokeConstraint)
        return execution::Stale{error.message};
    return execution::Failed{error.message};
}

RowChanges rowsInReceipt(const ActionId& id, const QString& changes)
{
    const Result<Json> stored = parseJson(changes.toUtf8());
    Result<RowChanges> written = stored ? decode<RowChanges>(*stored) : stored.error();
    if (!written) {
        fail(ErrorCode::Unavailable,
             QString("The action %1 has run, but its receipt is damaged. Restore belay_receipts from a backup.")
                 .arg(id.text));
    }
    return *std::move(written);
}

} // namespace belay::relational
