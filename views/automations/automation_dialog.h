#pragma once

#include "models/items/automations_model.h"
#include "models/items/workspace_model.h"
#include "views/automations/step_editor.h"
#include "views/automations/trigger_editor.h"
#include "views/common/dialog.h"

namespace belay {

/// The steps of a definition: its `chain`, or else the one that it is.
std::vector<Json> stepsOf(const Json& definition);

/// Makes an automation, or edits the one that has a name. Keys that it has no field for are kept.
class AutomationDialog : public Dialog
{
    Q_OBJECT

public:
    AutomationDialog(WorkspaceModel& workspace, const AutomationsModel& automations, Automation original,
                     QWidget* parent);

signals:
    void saved(const QString& name);

private:
    void addStep(const Json& step);
    void readChoices();
    void showSteps();
    [[nodiscard]] Result<Json> definition() const;
    void save();

    Connection& m_connection;
    const AutomationsModel& m_automations;
    Automation m_original;
    QStringList m_agents;
    QStringList m_actions;
    QLineEdit* m_name = new QLineEdit;
    TriggerEditor* m_trigger;
    QBoxLayout* m_stepRows;
    QList<StepEditor*> m_steps;
    QLineEdit* m_notify = new QLineEdit;
    QSpinBox* m_perHour = new QSpinBox;
    QSpinBox* m_calls = new QSpinBox;
};

} // namespace belay
