#pragma once

#include "models/domain/action.h"

#include <variant>

namespace belay {

/// What an action would do now. Its checks have all passed, and it changes at least one row.
struct Preview
{
    std::vector<CheckResult> checks;
    RowChanges changes;
};

/// A previewed action, ready to be put to an operator.
struct Proposal
{
    QString action;
    QString description;
    QString source;
    Json params = Json::object(); ///< Validated, with defaults filled in.
    QString definition;           ///< See Action::definition.
    Guarantee guarantee = Guarantee::ExactlyOnce;
    Preview preview;
};

namespace execution {

/// The change is in the database, from this attempt or, as its receipt shows, from an earlier one.
struct Written
{
    RowChanges changes;
};

/// Nothing was written, because the change differs from its preview or a check no longer holds.
struct Stale
{
    QString reason;
    std::optional<Preview> fresh; ///< If the checks still hold and there is still something to change.
};

/// Nothing was written, and trying again would not help.
struct Failed
{
    QString reason;
};

/// The source is missing, locked, damaged or full. Trying again may work.
struct Unavailable
{
    QString reason;
    bool mayHaveWritten = false; ///< It broke off during the commit.
};

} // namespace execution

/// Its reasons reach models, so they never name or quote a hidden column.
using Execution = std::variant<execution::Written, execution::Stale, execution::Failed, execution::Unavailable>;

} // namespace belay
