#include "views/sessions/start_dialog.h"

#include "models/items/wording.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

namespace belay {

StartDialog::StartDialog(Connection& connection, const AgentsModel& agents, const QString& prompt, QWidget* parent)
    : Dialog("startDialog", tr("New session"), parent)
{
    m_agents->setObjectName("startAgents");
    m_agents->setSelectionMode(QAbstractItemView::NoSelection);
    m_agents->setFixedHeight(4 * controlHeight + space::s);
    m_rounds->setObjectName("startRounds");
    m_rounds->setAccessibleName(tr("Rounds"));
    m_rounds->setFixedWidth(3 * space::xl);
    m_rounds->setTextMargins(space::xs, 0, space::xs, 0);
    m_drill->setObjectName("startDrill");
    m_model->setObjectName("startModel");
    m_model->setPlaceholderText(tr("Each agent's own, or PROVIDER/MODEL for this session"));
    m_prompt->setObjectName("startPrompt");
    m_prompt->setPlainText(prompt);
    m_prompt->setPlaceholderText(tr("Optional"));
    m_prompt->setTabChangesFocus(true);
    m_prompt->setFixedHeight(3 * space::xl);
    m_crewFields = boxed(row({new Label(tr("Rounds"), Type::Body), m_rounds, space::s, m_drill, Stretch{}}));

    addField(tr("Agent, or several for a crew"), m_agents);
    body()->addWidget(m_order);
    body()->addWidget(m_crewFields);
    addField(tr("Model"), m_model);
    body()->addWidget(m_budget);
    addField(tr("First message"), m_prompt);
    body()->addStrut(520);
    listAgents(agents);
    showCrew();

    connect(&agents, &AgentsModel::modelReset, this, [this, &agents] { listAgents(agents); });
    connect(m_agents, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        const QString name = item->data(Qt::UserRole).toString();
        m_chosen.removeAll(name);
        if (item->checkState() == Qt::Checked)
            m_chosen << name;
        showCrew();
    });
    connect(addConfirmation(tr("Start")), &QAction::triggered, this, [this, &connection] {
        const Result<StartSession> start = command();
        if (!start)
            return refuse(start.error().message);
        sendFrom(this, connection, *start, [this](const Session& session) { emit started(session); });
    });
}

void StartDialog::listAgents(const AgentsModel& agents)
{
    m_chosen.removeIf([&agents](const QString& name) { return agents.rowOf(name) < 0; });
    m_agents->clear();
    for (const AgentInfo& agent : agents.agents()) {
        auto* item = new QListWidgetItem(Wording::line(agent.name));
        item->setData(Qt::UserRole, agent.name);
        item->setCheckState(m_chosen.contains(agent.name) ? Qt::Checked : Qt::Unchecked);
        item->setSizeHint({1, controlHeight});
        m_agents->addItem(item);
    }
    showCrew();
}

void StartDialog::showCrew()
{
    m_crewFields->setEnabled(m_chosen.size() > 1);
    if (m_chosen.size() > 1)
        m_order->setText(tr("They speak in this order: %1").arg(Wording::line(m_chosen.join(", "))));
    else
        m_order->setText(m_chosen.isEmpty() ? tr("With none ticked, the default agent answers")
                                            : tr("Tick more to make a crew that speaks in turn"));
}

Result<StartSession> StartDialog::command() const
{
    StartSession start{.prompt = m_prompt->toPlainText(), .agents = m_chosen, .model = m_model->text().trimmed()};
    if (m_chosen.size() > 1) {
        bool ok = false;
        start.rounds = m_rounds->text().toInt(&ok);
        start.drill = m_drill->isChecked();
        if (!ok)
            return Error{ErrorCode::Invalid, tr("Rounds must be a whole number, such as 10.")};
    }
    const Result<Budget> budget = m_budget->budget();
    if (!budget)
        return budget.error();
    if (budget->tokens || budget->cost || budget->modelCalls || budget->rows)
        start.budget = *budget;
    return start;
}

} // namespace belay
