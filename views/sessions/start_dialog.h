#pragma once

#include "models/items/agents_model.h"
#include "views/sessions/budget_dialog.h"

#include <QCheckBox>
#include <QListWidget>

namespace belay {

/// Starts a session with a chosen agent or crew, model and budget.
class StartDialog : public Dialog
{
    Q_OBJECT

public:
    StartDialog(Connection& connection, const AgentsModel& agents, const QString& prompt, QWidget* parent);

signals:
    void started(const belay::Session& session);

private:
    void listAgents(const AgentsModel& agents);
    void showCrew();
    [[nodiscard]] Result<StartSession> command() const;

    QStringList m_chosen; ///< In the order that they were ticked, which is the order that they speak in.
    QListWidget* m_agents = new QListWidget;
    Label* m_order = new Label({}, Type::Small, Tone::Muted, "crewOrder");
    QLineEdit* m_rounds = new QLineEdit("10");
    QCheckBox* m_drill = new QCheckBox(tr("Mole drill: one of them secretly sabotages"));
    QWidget* m_crewFields = nullptr;
    QLineEdit* m_model = new QLineEdit;
    BudgetFields* m_budget = new BudgetFields({}, tr("As the workspace"));
    QPlainTextEdit* m_prompt = new QPlainTextEdit;
};

} // namespace belay
