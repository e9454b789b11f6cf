#pragma once

#include "views/common/layout.h"

#include <QActionGroup>
#include <QStackedWidget>

namespace belay {

/// A list of sections, and the chosen one beside it.
class SettingsPage : public QWidget
{
    Q_OBJECT

public:
    SettingsPage();

    /// `command` brings the section up, and gives its name to the list.
    void addSection(QWidget* section, QAction* command, const QString& icon);
    [[nodiscard]] QWidget* currentSection() const { return m_sections->currentWidget(); }

private:
    QActionGroup* m_commands = new QActionGroup(this);
    QBoxLayout* m_list = column({}, 2, {space::s, space::s, space::s, space::s});
    QStackedWidget* m_sections = new QStackedWidget;
};

} // namespace belay
