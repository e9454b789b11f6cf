#pragma once

#include "views/common/layout.h"

#include <QActionGroup>
#include <QStackedWidget>

namespace belay {

/// A row of tabs, and the chosen one's pane below it. Ctrl+PgDown and Ctrl+PgUp step through them.
class Tabs : public QWidget
{
    Q_OBJECT

public:
    Tabs();

    /// Returns the tab's command. Hiding that hides the tab.
    QAction* addTab(QWidget* pane, const QString& name, const QString& text);
    /// Adds a control at the right end of the row.
    void addCorner(QWidget* control);
    void bringUp(QWidget* pane);

private:
    void step(int by);

    QActionGroup* m_commands = new QActionGroup(this);
    QBoxLayout* m_tabs = row({}, 0);
    QBoxLayout* m_corner = row({}, 0);
    QStackedWidget* m_panes = new QStackedWidget;
};

} // namespace belay
