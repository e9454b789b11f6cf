#include "views/approvals/inbox_page.h"

#include "views/approvals/action_delegate.h"
#include "views/approvals/selection_bar.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QActionGroup>
#include <QStackedWidget>

namespace belay {

InboxPage::InboxPage(WorkspaceModel& workspace, ActionsModel& inbox)
{
    fillWithSurface(this);
    auto* history = new ActionsModel(workspace.connection(), ActionsModel::Scope::History, this);
    QListView* inboxList = makeList(inbox, "inbox", tr("Actions that need you"));
    QListView* historyList = makeList(*history, "history", tr("All actions"));
    auto* selection = new SelectionBar(workspace, inbox, *inboxList);
    const auto inboxRow = [&inbox, selection](int row) {
        const Action& action = inbox.at(row);
        return ActionDelegate::Row{&action, inbox.overlapOf(action.id) ? tr("Shares rows") : QString(),
                                   selection->tickOf(action)};
    };
    inboxList->setItemDelegate(new ActionDelegate(inboxRow, inboxList));
    historyList->setItemDelegate(
        new ActionDelegate([history](int row) { return ActionDelegate::Row{&history->at(row)}; }, historyList));
    explainWhenEmpty(inboxList, &inbox, [] {
        return EmptyState::Content{"inbox", tr("The inbox is empty"),
                                   tr("Proposals from every session wait here, with any action that is held or whose "
                                      "outcome is unknown.")};
    });
    explainWhenEmpty(historyList, history, [] {
        return EmptyState::Content{"inbox", tr("Nothing has been proposed yet")};
    });

    auto* lists = new QStackedWidget;
    auto* tabs = new QActionGroup(this);
    const auto addTab = [&](QListView* list, QWidget* page, const QString& name, const QString& text,
                            const QKeySequence& key) {
        QAction* tab = tabs->addAction(addCommand(this, name, text, key));
        tab->setCheckable(true);
        tab->setChecked(lists->addWidget(page) == 0);
        connect(tab, &QAction::triggered, this, [this, lists, list, page] {
            lists->setCurrentWidget(page);
            setFocusProxy(list);
        });
        return new Button(tab, Button::Quiet);
    };
    QWidget* inboxPage = boxed(column({Grow{inboxList}, selection}, 0));
    QLayout* buttons =
        row({addTab(inboxList, inboxPage, "showInbox", tr("Inbox"), Qt::CTRL | Qt::SHIFT | Qt::Key_I),
             addTab(historyList, historyList, "showHistory", tr("History"), Qt::CTRL | Qt::SHIFT | Qt::Key_H)},
            space::xs);
    setFocusProxy(inboxList);
    setLayout(column({paneHeader({buttons, Stretch{}}), divider(), space::s, Grow{lists}}, 0));
}

QListView* InboxPage::makeList(ActionsModel& model, const QString& name, const QString& accessibleName)
{
    auto* list = new QListView;
    setUpList(list, name, accessibleName);
    list->setModel(&model);
    onRowChosen(list, [this, &model](int row) { emit chosen(model.at(row)); });
    const auto keepMark = [this, list, &model] { markRow(list, model.rowOf(m_marked)); };
    connect(&model, &ActionsModel::rowsInserted, list, keepMark);
    connect(&model, &ActionsModel::rowsRemoved, list, keepMark);
    return list;
}

void InboxPage::mark(const ActionId& id)
{
    m_marked = id;
    for (QListView* list : findChildren<QListView*>())
        markRow(list, static_cast<ActionsModel*>(list->model())->rowOf(id));
}

} // namespace belay
