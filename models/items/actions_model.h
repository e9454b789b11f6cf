#pragma once

#include "models/items/records_model.h"

namespace belay {

/// Whether nothing more happens to the action until a person acts: it is proposed, held or unknown.
bool needsPerson(const Action& action);

class ActionsModel : public RecordsModel<ListActions, Action>
{
public:
    enum class Scope {
        Inbox,   ///< All that need a person, oldest first. Those that wait for somebody else come last.
        History, ///< Every action, newest first.
    };

    ActionsModel(Connection& connection, Scope scope, QObject* parent = nullptr);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

    /// What it changes, in a few words.
    static QString subject(const Action& action);
    /// Who has decided it, or else who asked for it.
    static QString people(const Action& action);
    /// Null unless this is the inbox, and another open action touches some of the same rows.
    [[nodiscard]] const Overlap* overlapOf(const ActionId& id) const;

private:
    void watchOverlaps();
    void readOverlaps();
    [[nodiscard]] bool lists(const Action& action) const override;
    [[nodiscard]] bool listsLast(const Action& action) const override;

    Scope m_scope;
    std::map<ActionId, Overlap> m_overlaps;
    bool m_readingOverlaps = false;
    bool m_overlapsOutdated = false;
};

/// The actions that hold some words, newest first.
class FoundActionsModel : public RecordsModel<SearchActions, Action>
{
public:
    explicit FoundActionsModel(Connection& connection, QObject* parent = nullptr);

    void search(const QString& text);
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    void requestPage(Cursor after) override;
    /// An update keeps one that was found current, and adds no other.
    [[nodiscard]] bool follows(const Action& action) const override { return rowOf(action.id) >= 0; }
};

} // namespace belay
