#include "views/activity/activity_pane.h"

#include "views/activity/event_log.h"
#include "views/activity/export_dialog.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/filter_field.h"
#include "views/common/layout.h"

#include <QScrollBar>

namespace belay {
ActivityPane::ActivityPane(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_model(new EventsModel(workspace.connection(), this)),
      m_log(new EventLog(*m_model, "activity", tr("Activity log"))),
      m_text(new FilterField("activityFilter", tr("Filter"))),
      m_follow(addCommand(this, "followActivity", tr("Follow"))),
      m_export(addCommand(this, "exportAudit", tr("Export…"), Qt::CTRL | Qt::SHIFT | Qt::Key_X))
{
    fillWithSurface(this);
    setFocusProxy(m_text);
    setUpLog();
    setUpFilter();
    m_follow->setCheckable(true);
    m_follow->setChecked(true);
    m_follow->setToolTip(tr("Show new events as they happen"));
    m_export->setToolTip(tr("Export the events that match the filter"));
    setLayout(column(
        {paneHeader({new Label(tr("Activity"), Type::Strong), space::s, Grow{m_text}, m_level, Stretch{},
                     new Button(m_follow, Button::Quiet, "follow"), new Button(m_export, Button::Quiet, "export")}),
         Grow{m_log}},
        0));

    connect(m_follow, &QAction::triggered, this, [this](bool on) {
        if (on)
            m_log->scrollToTop();
        setFollowing(on);
    });
    connect(m_export, &QAction::triggered, this,
            [this] { exportAudit(m_workspace.connection(), m_model->filter(), this); });
    connect(&workspace, &WorkspaceModel::changed, this, [this] {
        m_export->setEnabled(m_workspace.connection().state() == ConnectionState::Connected
                             && allows(m_workspace.info().you.role, Permission::Read));
    });
}

void ActivityPane::setUpLog()
{
    explainWhenEmpty(m_log, m_model, [this] {
        const bool filtered = !m_model->filter().text.isEmpty() || m_model->filter().minSeverity != Severity::Info;
        return EmptyState::Content{.text = filtered ? tr("No event matches the filter.")
                                                    : tr("Everything that agents and operators do is recorded here.")};
    });

    connect(m_log->verticalScrollBar(), &QScrollBar::valueChanged, this,
            [this](int value) { setFollowing(value == 0); });
    connect(m_log, &EventLog::sessionRequested, this, &ActivityPane::sessionRequested);
    connect(m_log, &EventLog::actionRequested, this, &ActivityPane::actionRequested);
}

void ActivityPane::setUpFilter()
{
    m_text->setAccessibleName(tr("Filter the activity"));
    m_text->setToolTip(tr("Part of an event's name, actor, summary or id"));
    m_text->setMaximumWidth(280);
    m_level->setObjectName("activityLevel");
    m_level->setAccessibleName(tr("Lowest level shown"));
    // In the order of Severity.
    m_level->addItems({tr("All levels"), tr("Success and above"), tr("Attention and above"), tr("Danger only")});

    connect(m_text, &FilterField::settled, this, &ActivityPane::applyFilter);
    connect(m_level, &QComboBox::currentIndexChanged, this, &ActivityPane::applyFilter);
}

void ActivityPane::applyFilter()
{
    m_model->setFilter(m_text->value(), static_cast<Severity>(m_level->currentIndex()));
}

void ActivityPane::setFollowing(bool following)
{
    m_follow->setChecked(following);
    m_model->setFollowing(following);
}

} // namespace belay
