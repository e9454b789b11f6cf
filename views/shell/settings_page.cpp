#include "views/shell/settings_page.h"

#include "views/common/button.h"
#include "views/common/text.h"

namespace belay {

SettingsPage::SettingsPage()
{
    QWidget* side =
        boxed(column({paneHeader({Grow{new Label(tr("Settings"), Type::Strong)}}), divider(), m_list, Stretch{}}, 0));
    side->setFixedWidth(176);
    setLayout(row({side, verticalDivider(), Grow{m_sections}}, 0));
}

void SettingsPage::addSection(QWidget* section, QAction* command, const QString& icon)
{
    m_commands->addAction(command)->setCheckable(true);
    m_list->addWidget(new Button(command, Button::Row, icon));
    const auto bringUp = [this, section, command] {
        command->setChecked(true);
        m_sections->setCurrentWidget(section);
        setFocusProxy(section);
    };
    connect(command, &QAction::triggered, this, bringUp);
    if (m_sections->addWidget(section) == 0)
        bringUp();
}

} // namespace belay
