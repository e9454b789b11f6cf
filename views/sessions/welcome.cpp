#include "views/sessions/welcome.h"

#include "models/items/wording.h"
#include "views/common/banner.h"
#include "views/common/button.h"
#include "views/common/layout.h"

namespace belay {

Welcome::Welcome(WorkspaceModel& workspace, const AgentsModel& agents, QAction* configure)
    : EmptyState("welcome"), m_workspace(workspace), m_exampleList(boxed(column({})))
{
    QAction* drill = addCommand(this, "startMoleDrill", tr("Mole drill"));
    drill->setToolTip(tr("Start the mole drill: find out which of a crew sabotages it"));
    extras()->setContentsMargins(0, space::s, 0, 0);
    extras()->addWidget(m_exampleList);
    extras()->addLayout(row({Stretch{}, new Button(configure, Button::Quiet, "agent"),
                             new Button(drill, Button::Quiet, "search"), Stretch{}}));

    auto* next = new Banner("nextStep");
    auto* connectModel = new QAction(tr("Connect a model…"), this);
    connectModel->setObjectName("nextConnectModel");
    next->addButton(connectModel);
    extras()->insertWidget(0, next);
    const auto windowsOwn = [this] { return window()->findChild<QAction*>("connectModel"); };
    connect(connectModel, &QAction::triggered, this, [windowsOwn] { windowsOwn()->trigger(); });
    connect(&workspace, &WorkspaceModel::changed, next, [next, windowsOwn, &workspace] {
        const bool isDue = workspace.info().offline && !workspace.info().sources.isEmpty() && windowsOwn()
            && windowsOwn()->isVisible();
        next->display(statusOf(Severity::Info), isDue ? tr("The offline model knows only a few phrases.") : QString());
    });

    const QStringList crew{"planner", "hacker", "safecracker"};
    const auto offerDrill = [drill, crew, &agents, &workspace] {
        drill->setVisible(!workspace.isMember() && std::ranges::all_of(crew, [&agents](const QString& name) {
            return agents.rowOf(name) >= 0;
        }));
    };
    connect(&agents, &AgentsModel::modelReset, this, offerDrill);
    connect(drill, &QAction::triggered, this, [this, crew] { emit startRequested({.agents = crew, .drill = true}); });
    connect(&workspace, &WorkspaceModel::changed, this, &Welcome::showWorkspace);
    connect(&workspace, &WorkspaceModel::changed, this, offerDrill);
    offerDrill();
    showWorkspace();
}

void Welcome::showWorkspace()
{
    setEnabled(m_workspace.can(Permission::Converse));
    display({"belay", tr("Ask about your data"),
             m_workspace.isMember()
                 ? tr("An agent answers from your data. It can propose a change, which runs if the team's rules allow "
                      "it or once it has been approved.")
                 : tr("An agent answers from your data. It can propose a change, but nothing is written until you "
                      "have seen the rows and approved.")});
    const WorkspaceInfo& info = m_workspace.info();
    QStringList examples = info.examplePrompts;
    if (examples.isEmpty() && !info.sources.isEmpty() && !info.offline) {
        examples << tr("What is in this database?") << tr("Does anything in the data look wrong?");
        if (!m_workspace.isMember())
            examples << tr("Build me a dashboard of what matters most");
    }
    if (std::exchange(m_examples, examples) == examples)
        return;
    qDeleteAll(m_exampleList->findChildren<Button*>());
    for (const QString& prompt : examples.mid(0, 4)) {
        auto* action = new QAction(Wording::line(prompt));
        action->setObjectName("examplePrompt");
        auto* button = new Button(action, Button::OutlinedRow, "chat");
        action->setParent(button);
        m_exampleList->layout()->addWidget(button);
        connect(action, &QAction::triggered, this, [this, prompt] { emit promptChosen(prompt); });
    }
}

} // namespace belay
