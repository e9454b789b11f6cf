#pragma once

#include "app/sources/relational/undo_goals.h"

#include <deque>

namespace belay::relational {

/// A goal, and how the attempts at it have gone.
struct Pursuit : Goal
{
    Json interim; ///< What to write in place of `wanted` for now, to get out of a cycle.
    bool wasLoosened = false;
    int writes = 0;
    int generation = 0; ///< Through how many of the undo's own writes, one causing the next, it came to be touched.
    std::optional<Failure> obstacle;
    /// Its due columns after so many writes, until it next changes. Every round asks for them.
    mutable std::optional<std::pair<int, QStringList>> knownDue;
};

/// Follows every row that an undo or its triggers touch, and says what is left to write.
class UndoProgress
{
public:
    UndoProgress(const Job& job, const RowChanges& written);

    std::deque<Pursuit> rows;

    /// Takes in what one write did.
    void absorb(std::vector<CapturedRow> captured);

    /// Adds the rows that the action's triggers inserted, but for those in logs. Only the first call does anything.
    void addRowsOfTriggers();

    /// For a table from which the database lets no row be deleted. True if it may be a log, and is now left alone.
    bool takeForLog(const Relation& table);

    [[nodiscard]] std::optional<RowOperation> due(const Pursuit& row) const;
    /// The columns that the row is due to be given.
    [[nodiscard]] QStringList dueColumns(const Pursuit& row) const;

    /// The net changes so far.
    [[nodiscard]] RowChanges changes() const;

private:
    using Name = std::pair<const Relation*, QString>;

    Pursuit& add(Goal goal);
    void addLocated(const std::vector<const RowChange*>& written);
    Pursuit& track(const CapturedRow& captured);
    void adoptNewRows(const std::vector<CapturedRow*>& inserted);
    [[nodiscard]] bool onlyGrows(const Relation& table) const;
    [[nodiscard]] QStringList columnsOffGoal(const Pursuit& row) const;
    [[nodiscard]] bool isLog(const Relation& table) const;

    const Job& m_job;
    Circumstances m_now;
    std::map<std::pair<const Relation*, Json>, Pursuit*> m_byAddress;
    /// What the action's triggers inserted into tables that it did nothing else to. They are looked for only if need
    /// be.
    std::multimap<Name, const RowChange*> m_added;
    std::set<const Relation*> m_onlyAddedTo;
    std::set<const Relation*> m_changedByAction;
    std::set<const Relation*> m_grownByUndo;
    std::set<const Relation*> m_changedByUndo;
    std::set<const Relation*> m_appendOnly;
    std::set<const Relation*> m_ledgers; ///< They only grow too, but a row too many there would count.
    std::map<QString, std::set<QString>> m_leftToTriggers;
    std::set<QString> m_restoredInto;
    std::map<QString, QStringList> m_hidden;
};

} // namespace belay::relational
