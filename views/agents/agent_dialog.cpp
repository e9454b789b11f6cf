#include "views/agents/agent_dialog.h"

#include "models/items/wording.h"
#include "views/common/requests.h"

namespace belay {
namespace {

constexpr auto blankAgentFile = R"({
  "persona": "",
  "system_message": "",

  // Without these, the workspace's models apply.
  // "fast_llm_model": "PROVIDER/MODEL",
  // "complex_llm_model": "PROVIDER/MODEL",

  // With false, it has only the tools that are listed.
  "add_base_tools": true,
  "tools": []
}
)";

} // namespace

AgentDialog::AgentDialog(Connection& connection, const AgentsModel& agents, AgentInfo agent, QWidget* parent)
    : JsonDialog("agent", agent.name.isEmpty() ? tr("New agent") : tr("Edit %1").arg(Wording::line(agent.name)),
                 parent),
      m_agents(agents),
      m_original(std::move(agent))
{
    resize(720, 600);
    m_name->setObjectName("newAgentName");
    m_name->setPlaceholderText(tr("Such as auditor"));
    m_text->setPlainText(m_original.kind == AgentKind::File ? m_original.text : blankAgentFile);
    if (m_original.name.isEmpty()) {
        addField(tr("Name"), m_name);
    } else {
        m_name->setParent(this);
        m_name->setText(m_original.name);
        m_name->hide();
    }
    addField(tr("Its file: JSON, with comments allowed"), m_text);
    body()->setStretchFactor(m_text, 1);
    body()->addWidget(m_warning);

    connect(addConfirmation(tr("Save")), &QAction::triggered, this, [this, &connection] { save(connection); });
    connect(&agents, &AgentsModel::loadingChanged, this, &AgentDialog::noteOthersChanges);
}

void AgentDialog::save(Connection& connection)
{
    const QString name = m_name->text().trimmed();
    if (m_original.name.isEmpty() && m_agents.rowOf(name) >= 0)
        return refuse(tr("There is already an agent named %1. Choose another name, or edit that one.").arg(name));
    sendFrom(this, connection, SaveAgent{name, typedIn(*m_text)},
             [this, name](const AgentInfo& /*agent*/) { emit saved(name); });
}

void AgentDialog::noteOthersChanges()
{
    if (m_original.name.isEmpty() || m_agents.isLoading())
        return;
    const int row = m_agents.rowOf(m_original.name);
    if (row < 0)
        m_warning->display(statusOf(Severity::Attention), tr("This agent has been deleted. Saving makes it again."));
    else if (m_agents.at(row).text != m_original.text)
        m_warning->display(statusOf(Severity::Attention),
                           tr("This file has changed since you opened it. Saving replaces that version."));
}

} // namespace belay
