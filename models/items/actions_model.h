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

private:
    [[nodiscard]] bool lists(const Action& action) const override;

    Scope m_scope;
};

} // namespace belay
