#include "views/common/tabs.h"

#include "views/common/button.h"

namespace belay {

Tabs::Tabs()
{
    setLayout(
        column({row({m_tabs, Stretch{}, m_corner}, 0, {space::xs, 0, space::s, 0}), divider(), Grow{m_panes}}, 0));
    connect(addCommand(this, "nextTab", tr("Next tab"), Qt::CTRL | Qt::Key_PageDown), &QAction::triggered, this,
            [this] { step(1); });
    connect(addCommand(this, "previousTab", tr("Previous tab"), Qt::CTRL | Qt::Key_PageUp), &QAction::triggered, this,
            [this] { step(m_panes->count() - 1); });
}

QAction* Tabs::addTab(QWidget* pane, const QString& name, const QString& text)
{
    QAction* command = m_commands->addAction(addCommand(this, name, text));
    command->setCheckable(true);
    m_tabs->addWidget(new Button(command, Button::Tab));
    connect(command, &QAction::triggered, this, [this, pane] {
        bringUp(pane);
        pane->setFocus();
    });
    if (m_panes->addWidget(pane) == 0)
        bringUp(pane);
    return command;
}

void Tabs::addCorner(QWidget* control)
{
    m_corner->addWidget(control);
}

void Tabs::bringUp(QWidget* pane)
{
    m_panes->setCurrentWidget(pane);
    m_commands->actions().at(m_panes->currentIndex())->setChecked(true);
    setFocusProxy(pane);
}

void Tabs::step(int by)
{
    const int count = m_panes->count();
    for (int place = (m_panes->currentIndex() + by) % count; place != m_panes->currentIndex();
         place = (place + by) % count) {
        if (QAction* command = m_commands->actions().at(place); command->isVisible())
            return command->trigger();
    }
}

} // namespace belay
