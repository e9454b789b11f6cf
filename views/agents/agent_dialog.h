#pragma once

#include "models/items/agents_model.h"
#include "views/common/json_dialog.h"

#include <QLineEdit>

namespace belay {

/// Edits an agent's file as text, or makes a new one. A mistake is shown under the text, which stays.
class AgentDialog : public JsonDialog
{
    Q_OBJECT

public:
    /// An `agent` without a name means a new one.
    AgentDialog(Connection& connection, const AgentsModel& agents, AgentInfo agent, QWidget* parent);

signals:
    void saved(const QString& name);

private:
    void save(Connection& connection);
    void noteOthersChanges();

    const AgentsModel& m_agents;
    AgentInfo m_original;
    QLineEdit* m_name = new QLineEdit;
};

} // namespace belay
