#include "views/approvals/selection_bar.h"

#include "views/approvals/action_delegate.h"
#include "views/approvals/together_dialog.h"
#include "views/common/button.h"
#include "views/common/layout.h"

#include <QKeyEvent>

namespace belay {

SelectionBar::SelectionBar(WorkspaceModel& workspace, ActionsModel& inbox, QListView& list)
    : m_workspace(workspace),
      m_inbox(inbox),
      m_list(list),
      m_all(addCommand(this, "selectAllCards", tr("All"))),
      m_none(addCommand(this, "selectNoCards", tr("None"))),
      m_review(addCommand(this, "decideTogether", tr("Decide together…"), Qt::CTRL | Qt::SHIFT | Qt::Key_G))
{
    setLayout(column({divider(),
                      column({row({Grow{m_count}, new Button(m_all, Button::Link), new Button(m_none, Button::Link)}),
                              new Button(m_review, Button::OutlinedRow, "check")},
                             space::s, {space::l, space::m, space::l, space::m})},
                     0));
    m_all->setToolTip(tr("Select all cards"));
    m_none->setToolTip(tr("Select no card"));
    list.installEventFilter(this);
    list.viewport()->installEventFilter(this);
    connect(m_all, &QAction::triggered, this, &SelectionBar::selectAll);
    connect(m_review, &QAction::triggered, this, &SelectionBar::review);
    connect(m_none, &QAction::triggered, this, [this] {
        m_ticked.clear();
        showSelection();
    });
    connect(&inbox, &ActionsModel::rowsInserted, this, &SelectionBar::showSelection);
    connect(&inbox, &ActionsModel::rowsRemoved, this, &SelectionBar::showSelection);
    connect(&inbox, &ActionsModel::dataChanged, this, &SelectionBar::showSelection);
    connect(&workspace, &WorkspaceModel::changed, this, &SelectionBar::showSelection);
    hide();
}

std::optional<bool> SelectionBar::tickOf(const Action& action) const
{
    if (!clientMay(action, CardChoice::Approve))
        return std::nullopt;
    return m_ticked.contains(action.id);
}

bool SelectionBar::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == &m_list && event->type() == QEvent::KeyPress) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::SelectAll))
            selectAll();
        else if (key->key() == Qt::Key_Space)
            toggle(m_list.currentIndex());
        else
            return false;
        return true;
    }
    const bool presses = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
    if (presses && watched == m_list.viewport()) {
        const auto* click = static_cast<QMouseEvent*>(event);
        if (click->button() == Qt::LeftButton && click->pos().x() < ActionDelegate::tickWidth)
            toggle(m_list.indexAt(click->pos()));
    }
    return false;
}

void SelectionBar::toggle(const QModelIndex& index)
{
    if (index.isValid() && m_ticked.erase(m_inbox.at(index.row()).id) == 0)
        m_ticked.insert(m_inbox.at(index.row()).id);
    showSelection();
}

void SelectionBar::selectAll()
{
    for (int row = 0; row < m_inbox.rowCount(); ++row)
        m_ticked.insert(m_inbox.at(row).id);
    showSelection();
}

void SelectionBar::review()
{
    std::vector<TogetherDialog::Card> cards;
    for (int row = 0; row < m_inbox.rowCount(); ++row) {
        if (const Action& action = m_inbox.at(row); m_ticked.contains(action.id))
            cards.push_back({action, m_inbox.overlapOf(action.id) != nullptr});
    }
    (new TogetherDialog(m_workspace.connection(), std::move(cards), window()))->open();
}

void SelectionBar::showSelection()
{
    std::set<ActionId> ticked;
    std::size_t proposals = 0;
    for (int row = 0; row < m_inbox.rowCount(); ++row) {
        const std::optional<bool> tick = tickOf(m_inbox.at(row));
        proposals += tick ? 1 : 0;
        if (tick.value_or(false))
            ticked.insert(m_inbox.at(row).id);
    }
    m_ticked = std::move(ticked);
    m_count->setText(tr("%1 of %2 selected").arg(m_ticked.size()).arg(proposals));
    m_all->setVisible(m_ticked.size() < proposals);
    m_none->setVisible(!m_ticked.empty());
    m_review->setVisible(!m_ticked.empty());
    m_review->setEnabled(!m_ticked.empty() && m_workspace.canOperate());
    setVisible(proposals > 1 || !m_ticked.empty());
    m_list.viewport()->update();
}

} // namespace belay
