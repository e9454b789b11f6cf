#include "views/approvals/card_body.h"

#include "models/base/text.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/sql_layout.h"
#include "views/approvals/card_heading.h"
#include "views/approvals/change_summary.h"
#include "views/approvals/discussion_pane.h"
#include "views/approvals/readings_pane.h"
#include "views/approvals/rows_pane.h"
#include "views/approvals/sql_view.h"
#include "views/common/button.h"
#include "views/common/tabs.h"

#include <QScrollBar>

namespace belay {

CardBody::CardBody(Connection& connection)
    : m_heading(new CardHeading),
      m_summary(new ChangeSummary(connection)),
      m_tabs(new Tabs),
      m_rows(new RowsPane(connection)),
      m_sql(new SqlView),
      m_readings(new ReadingsPane(connection)),
      m_discussion(new DiscussionPane(connection))
{
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidgetResizable(true);
    addTabs();
    setWidget(boxed(column({m_heading, divider(), m_summary, Grow{m_tabs}, m_guarantee}, 0)));
    fillWithSurface(widget());
    setFocusProxy(m_tabs);
    connect(m_summary, &ChangeSummary::unusualRequested, this, [this](const QString& table, const QString& name) {
        m_rows->showUnusual(table, name);
        showRows();
    });
}

void CardBody::addTabs()
{
    QWidget* sql = boxed(column({m_partNote, Grow{m_sql}}, 0));
    sql->setFocusProxy(m_sql);
    QWidget* checks = boxed(column(
        {m_checks, row({Grow{m_checkList}}, 0, {iconExtent + space::s, 0, 0, 0}), m_promise, m_undoOutlook, Stretch{}},
        space::s, {space::l, space::l, space::l, space::l}));
    const auto add = [this](QWidget* pane, const QString& name, const QString& text) {
        QAction* tab = m_tabs->addTab(pane, name, text);
        tab->setToolTip(tr("Card: %1").arg(text));
        return tab;
    };
    m_rowsTab = add(m_rows, "tabRows", tr("Rows"));
    m_sqlTab = add(sql, "tabSql", tr("SQL"));
    m_checksTab = add(checks, "tabChecks", tr("Checks"));
    m_readingsTab = add(m_readings, "tabReadings", tr("What the agent read"));
    m_discussionTab = add(m_discussion, "tabDiscussion", tr("Discussion"));
    m_discussionTab->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    m_tabs->addCorner(new Button(m_rows->wholeRowCommand(), Button::IconOnly, "view"));
    m_tabs->addCorner(new Button(m_rows->exportCommand(), Button::IconOnly, "export"));
}

void CardBody::showRows()
{
    m_tabs->bringUp(m_rows);
}

void CardBody::display(const Action& action)
{
    // Each pane keeps what it has read of a card until it is given another.
    const std::pair removed(action.rowsRemovedAt.has_value(), action.erased);
    if (action.id == m_shown && removed != m_removed)
        display({.kind = action.kind});
    m_removed = removed;
    if (std::exchange(m_shown, action.id) != action.id) {
        verticalScrollBar()->setValue(0);
        showRows();
    }
    const auto withCount = [](const QString& text, std::size_t count) {
        return count == 0 ? text : QString("%1  %2").arg(text).arg(count);
    };
    const bool isRows = traitsOf(action.kind).hasRows;
    const QString sql = sqlOf(action);
    m_rowsTab->setText(isRows ? tr("Rows") : action.changeCount > 0 ? tr("Change") : tr("Call"));
    m_sqlTab->setVisible(!sql.isEmpty());
    m_checksTab->setVisible(isRows);
    m_checksTab->setText(withCount(tr("Checks"), action.checks.size()));
    m_readingsTab->setVisible(!action.sessionId.isEmpty());
    m_discussionTab->setText(withCount(tr("Discussion"), action.comments.size()));

    m_heading->display(action);
    m_summary->display(action);
    m_rows->display(action);
    m_sql->display(sql);
    m_partNote->display(statusOf(Severity::Info),
                        action.leftOut > 0
                            ? tr("This SQL gave the rows, of which some were then left out. It is not run: the card "
                                 "writes the rows that it shows.")
                            : QString());
    m_readings->display(action.id);
    m_discussion->display(action);
    showChecks(action);
}

void CardBody::showChecks(const Action& action)
{
    const CardNote undo = CardWording::undoOutlook(action);
    m_undoOutlook->display(statusOf(undo.severity), undo.text);
    const CardNote promise = CardWording::guarantee(action);
    const bool isExact = promise.severity == Severity::Success;
    const Status shape = isExact ? Status{"shield", {}, Tone::Accent} : statusOf(promise.severity);
    m_promise->display(shape, promise.text);
    m_guarantee->display(shape, isExact && traitsOf(action.kind).hasRows ? QString() : promise.text);

    QStringList checks;
    for (const CheckResult& check : action.checks)
        checks << revealInvisible(check.passed ? check.name : tr("%1 (failed)").arg(check.name));
    m_checkList->display(checks.join('\n'));
    const auto passed = std::ranges::count(action.checks, true, &CheckResult::passed);
    if (checks.isEmpty())
        m_checks->display(statusOf(Severity::Info), tr("This action has no checks."));
    else
        m_checks->display(statusOf(passed == checks.size() ? Severity::Success : Severity::Danger),
                          tr("%1 of %2 checks passed when proposed:").arg(passed).arg(checks.size()));
}

} // namespace belay
