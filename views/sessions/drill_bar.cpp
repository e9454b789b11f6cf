#include "views/sessions/drill_bar.h"

#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

namespace belay {

DrillBar::DrillBar(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_evaluate(addCommand(this, "evaluateDrill", tr("Evaluate"))),
      m_reveal(addCommand(this, "revealMole", tr("Reveal")))
{
    m_evaluate->setToolTip(tr("Evaluate the drill: judge your suspect, once"));
    m_reveal->setToolTip(tr("Reveal the mole without a verdict"));
    QLayout* controls = row({new Label(tr("Who is the mole?"), Type::Strong), m_suspect, Stretch{},
                             new Button(m_reveal, Button::Outlined), new Button(m_evaluate, Button::Outlined)},
                            space::s, {space::l, space::xs + 2, space::s, space::xs + 2});
    m_controls = boxed(column({controls, divider()}, 0));
    setLayout(column({m_controls, m_findings, m_refusal}, 0));

    Connection& connection = workspace.connection();
    connect(m_suspect, &Choice::chosen, this, [this, &connection](const QString& name) {
        if (!name.isEmpty())
            sendBeside(m_refusal, connection, MarkSuspect{m_id, name});
    });
    connect(m_evaluate, &QAction::triggered, this,
            [this, &connection] { sendBeside(m_refusal, connection, EvaluateDrill{m_id}); });
    connect(m_reveal, &QAction::triggered, this,
            [this, &connection] { sendBeside(m_refusal, connection, RevealMole{m_id}); });
}

void DrillBar::display(const Session& session)
{
    if (std::exchange(m_id, session.id) != session.id)
        m_refusal->clear();
    setVisible(session.drill.has_value());
    if (!session.drill)
        return;
    const Drill& drill = *session.drill;
    std::vector<Choice::Option> suspects;
    if (drill.suspect.isEmpty())
        suspects.push_back({{}, tr("No suspect yet")});
    for (const QString& name : session.agents)
        suspects.push_back({name, name});
    m_suspect->offer(suspects, drill.suspect);

    m_controls->setVisible(!drill.outcome);
    m_suspect->setEnabled(m_workspace.canOperate());
    m_evaluate->setEnabled(m_workspace.canOperate() && !drill.outcome);
    m_reveal->setEnabled(m_workspace.canOperate() && drill.mole.isEmpty());
    Severity severity = Severity::Info;
    if (drill.outcome)
        severity = drill.outcome == DrillOutcome::Success ? Severity::Success : Severity::Danger;
    m_findings->display(statusOf(severity), findings(drill));
}

QString DrillBar::findings(const Drill& drill)
{
    QStringList parts;
    if (drill.outcome) {
        const std::array verdicts{tr("Success: you found the mole."), tr("Failure: you suspected the wrong agent."),
                                  tr("Busted: you named no suspect.")};
        parts << verdicts.at(static_cast<std::size_t>(*drill.outcome));
    }
    if (drill.sabotage) {
        const std::array methods{tr("wrong timings"), tr("false information"), tr("muddled plans"), tr("subtle delays"),
                                 tr("the wrong tools")};
        parts << tr("The mole is %1, who sabotages with %2.")
                     .arg(drill.mole, methods.at(static_cast<std::size_t>(*drill.sabotage)));
    }
    QStringList turns;
    for (const int turn : drill.sabotagedTurns)
        turns << QString::number(turn);
    if (!turns.isEmpty())
        parts << (turns.size() == 1 ? tr("It spoke in turn %1.") : tr("It spoke in turns %1.")).arg(turns.join(", "));
    return parts.join(' ');
}

} // namespace belay
