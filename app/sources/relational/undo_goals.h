#pragma once

/// What an undo aims at: the receipt's old rows, with other people's later changes kept.

#include "app/sources/relational/trial.h"

namespace belay::relational {

constexpr auto undoRefusal = "This cannot be undone:";

/// One row that is to end in a certain state.
struct Goal
{
    /// The statements' own rows go first, and triggers may then do the rest. Rows that triggers only added go last,
    /// once it is known whether their table is a log.
    enum class Turn { Own, Side, Added };

    const Relation* table = nullptr;
    RowChange written; ///< What the action did to it, or else what the undo's triggers did.
    Turn turn = Turn::Side;
    StoredRow start;
    StoredRow now;
    Json wanted;         ///< The cells that it is to have. Null if it is to go.
    QStringList stamps;  ///< Columns that a trigger may set to the present.
    QStringList shifted; ///< Numbers that others have moved since, and that are moved back by the action's step.
};

/// Fails with a conflict that names the row, followed by `problem`.
[[noreturn]] void refuseUndo(const RowChange& written, const QString& problem);

/// The table that the row was in, if it still has the row's columns.
const Relation& tableFor(const RowChange& written, const Layout& layout);

/// The row's cells that can be written.
Json storedPart(const Relation& table, const Json& row);

/// Equal for rows that are the same row: by key, or without one by all that they hold.
QString rowIdentity(const Relation& table, const Json& row);

/// Where each row is now. All are from one table. The cells of one that is gone are null.
std::vector<StoredRow> locate(Session& session, const Relation& table, const std::vector<const RowChange*>& written);

/// Fails if bringing the row from `stored` to its old state would lose later work.
Goal goalFor(const Job& job, const Circumstances& now, const RowChange& written, StoredRow stored);

/// Fails if others have since written over what the action wrote in this row, even where the goal keeps their value.
void refuseIfOvertaken(const Goal& goal);

} // namespace belay::relational
