#pragma once

#include "models/records/action.h"

#include <variant>

namespace belay {

constexpr auto changesNothing = "This would change nothing: no rows match, or they have these values already.";

/// What an action would do now. Its checks have all passed, and it changes at least one row.
struct Preview
{
    std::vector<CheckResult> checks;
    RowChanges changes;
    QString whyIrreversible;       ///< Why an undo of this change would be refused. Empty if it would not.
    std::vector<Concern> concerns; ///< Those that only the source can see.
    bool divisible = false;        ///< Some of its rows could be written without the others.
    QString title;                 ///< What its declaration calls it, with the values of now. Empty if it says nothing.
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
    ActionKind kind = ActionKind::Rows;
    QString summary; ///< A line for the inbox; without one, its changes are summed up. The audit keeps it for good.
    QStringList remarks;
    /// It only reads, by a trusted server's word: it needs no person unless a rule asks, and is never `unknown`.
    bool harmless = false;
    bool reversible = false;  ///< See Action::reversible.
    bool needsPerson = false; ///< No rule may allow it.
    qint64 leftOut = 0;       ///< See Action::leftOut.
    QString omission;         ///< What a person has just left out, as in "left out 1 row: …". Models read it.
};

/// The card of an undo, still without its definition, guarantee and preview.
inline Proposal undoOf(const Action& original)
{
    return {.action = "undo",
            .description =
                original.undoes.isEmpty() ? "Puts back what an earlier action changed." : "Takes back an earlier undo.",
            .source = original.source,
            .params = {{"action", toolOf(original)}, {"id", original.id.text}},
            .kind = original.kind,
            .reversible = true};
}

namespace execution {

/// The change is in the database, from this attempt or, as its receipt shows, from an earlier one.
struct Written
{
    RowChanges changes;
};

/// A tool or a command has run.
struct Answered
{
    QString text;    ///< For a model and the transcript.
    QString summary; ///< A few words without data, such as "exit status 2". The audit keeps them.
    bool isError = false;
    Json result; ///< A foreign tool's own result, to pass on to an MCP client; otherwise null.
};

/// Nothing was written, because the change differs from its preview or a check no longer holds.
struct Stale
{
    QString reason;
    std::optional<Preview> fresh; ///< If the checks still hold and there is still something to change.
    /// Each "table.column" that others have changed and the action does not write, if nothing else differs.
    QStringList changedByOthers;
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
    bool mayHaveWritten = false; ///< It broke off during the commit, or after the call was sent.
    QString output;              ///< What a command printed until then. For the transcript, not the audit.
};

} // namespace execution

/// Its reasons reach models, so they never name or quote a hidden column.
using Execution =
    std::variant<execution::Written, execution::Answered, execution::Stale, execution::Failed, execution::Unavailable>;

} // namespace belay
