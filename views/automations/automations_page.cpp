#include "views/automations/automations_page.h"

#include "models/client/session_export.h"
#include "views/automations/automation_dialog.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/two_line_delegate.h"

#include <QTimeZone>
#include <QTimer>

namespace belay {
namespace {

Json blankAutomation()
{
    return {{"schedule", "0 8 * * 1-5"}, {"timezone", QString::fromUtf8(QTimeZone::systemTimeZoneId())}};
}

} // namespace

AutomationsPage::AutomationsPage(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_automations(new AutomationsModel(workspace.connection(), this)),
      m_new(addCommand(this, "newAutomation", tr("New automation"))),
      m_side(boxed(column({space::s, m_list}, 0))),
      m_details(new AutomationDetails(workspace))
{
    fillWithSurface(this);
    setFocusProxy(m_list);
    setUpList(m_list, "automationList", tr("Automations"));
    m_list->setItemDelegate(
        new TwoLineDelegate(m_list, [this](int row) { return statusOfAutomation(m_automations->at(row)); }));
    m_list->setModel(m_automations);
    explainWhenEmpty(m_list, m_automations, [] {
        return EmptyState::Content{
            "clock", tr("No automations yet"),
            tr("An automation starts work by itself: on a schedule, when a query has new rows, or "
               "when its hook is called. What it wants to change is an ordinary card.")};
    });

    m_side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QBoxLayout* panes = row({m_side, verticalDivider(), m_details}, 0);
    panes->setStretchFactor(m_side, 1);
    panes->setStretchFactor(m_details, 2);
    const bool isEmbedded = workspace.connection().location() == "embedded";
    auto* caveat =
        new Label(isEmbedded ? tr("They run only while Belay is open") : tr("They run only while that Belay does"),
                  Type::Small, Tone::Muted, "automationsCaveat");
    QWidget* header = paneHeader({new Label(tr("Automations"), Type::Strong), space::s, Grow{caveat},
                                  new Button(m_new, Button::Outlined, "plus")});
    setLayout(column({header, divider(), Grow{boxed(panes)}}, 0));

    onRowChosen(m_list, [this](int row) {
        m_chosen = m_automations->at(row).name;
        showChosen();
    });
    connect(m_automations, &AutomationsModel::loadingChanged, this, &AutomationsPage::showChosen);
    connect(m_new, &QAction::triggered, this, [this] { edit({.definition = blankAutomation()}); });
    connect(m_details, &AutomationDetails::editRequested, this, &AutomationsPage::edit);
    connect(m_details, &AutomationDetails::sessionRequested, this, &AutomationsPage::sessionRequested);
    connect(&workspace, &WorkspaceModel::changed, this, &AutomationsPage::showChosen);
    // A watch that cannot be read makes no event.
    auto* glance = new QTimer(this);
    connect(glance, &QTimer::timeout, this, [this] {
        if (isVisible())
            m_automations->refresh();
    });
    glance->start(std::chrono::seconds(5));
    showChosen();
}

void AutomationsPage::saveConversation(const SessionId& id)
{
    readWholeSession(m_workspace.connection(), id, this, [this](const Result<WholeSession>& whole) {
        Json definition = blankAutomation();
        if (!whole)
            return edit({.definition = definition});
        // One step, since a follow-up makes sense only to the agent that has heard what came before it.
        QStringList requests;
        for (const Message& message : whole->messages) {
            if (message.role == MessageRole::User && message.origin == Origin::Operator)
                requests << message.text;
        }
        definition.update({{"agent", whole->session.members.front().agent}, {"prompt", requests.join("\n\n")}});
        edit({.definition = definition});
    });
}

void AutomationsPage::edit(const Automation& automation)
{
    auto* dialog = new AutomationDialog(m_workspace, *m_automations, automation, this);
    connect(dialog, &AutomationDialog::saved, this, [this](const QString& name) {
        m_chosen = name;
        m_automations->refresh();
        emit saved();
    });
    dialog->open();
}

void AutomationsPage::showChosen()
{
    const bool hasAny = m_automations->rowCount() > 0;
    m_new->setEnabled(m_workspace.can(SaveAutomation::permission));
    m_details->setVisible(hasAny);
    m_side->setMaximumWidth(hasAny ? 260 : QWIDGETSIZE_MAX);
    if (!hasAny)
        return;
    const int row = std::max(0, m_automations->rowOf(m_chosen));
    markRow(m_list, row);
    m_details->display(m_automations->at(row));
}

void AutomationsPage::showEvent(QShowEvent* /*event*/)
{
    m_automations->refresh();
}

} // namespace belay
