#pragma once

#include "models/items/records_model.h"

namespace belay {

/// Whether nothing more happens to the action until a person acts: it is proposed, held or unknown.
bool needsPerson(const Action& action);

class ActionsModel : public RecordsModel<ListActions, Action>
{
public:
    enum class Scope {
        Inbox,   ///< All that need a person, oldest first, so that a new one moves no other.
        History, ///< Every action, newest first.
    };

    ActionsModel(Connection& connection, Scope scope, QObject* parent = nullptr);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

    /// Null unless this is the inbox, and another open action touches some of the same rows.
    [[nodiscard]] const Overlap* overlapOf(const ActionId& id) const;

private:
    void watchOverlaps();
    void readOverlaps();
    [[nodiscard]] bool lists(const Action& action) const override;

    Scope m_scope;
    std::map<ActionId, Overlap> m_overlaps;
    bool m_readingOverlaps = false;
    bool m_overlapsOutdated = false;
};

} // namespace belay
