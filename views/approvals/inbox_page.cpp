#include "views/approvals/inbox_page.h"

#include "models/client/replies.h"
#include "models/items/wording.h"
#include "views/approvals/action_delegate.h"
#include "views/approvals/selection_bar.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/filter_field.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QActionGroup>
#include <QStackedWidget>

namespace belay {

InboxPage::InboxPage(WorkspaceModel& workspace, ActionsModel& inbox) : m_workspace(workspace)
{
    fillWithSurface(this);
    auto* lists = new QStackedWidget;
    auto* tabs = new QActionGroup(this);
    const auto addTab = [&](QWidget* page, const QString& name, const QString& text, const QKeySequence& key) {
        QAction* tab = tabs->addAction(addCommand(this, name, text, key));
        tab->setCheckable(true);
        tab->setChecked(lists->addWidget(page) == 0);
        connect(tab, &QAction::triggered, this, [this, lists, page] {
            lists->setCurrentWidget(page);
            setFocusProxy(page);
            setFocus();
        });
        return new Button(tab, Button::Quiet);
    };
    QWidget* header =
        paneHeader({addTab(makeWaiting(inbox), "showInbox", tr("Waiting"), Qt::CTRL | Qt::SHIFT | Qt::Key_I),
                    addTab(makeHistory(), "showHistory", tr("History"), Qt::CTRL | Qt::SHIFT | Qt::Key_H), Stretch{}});
    header->layout()->setContentsMargins(space::s, 0, space::s, 0);
    setFocusProxy(lists->currentWidget());
    setLayout(column({header, divider(), Grow{lists}}, 0));
}

template<class Model>
QListView* InboxPage::makeList(Model& model, const QString& name, const QString& accessibleName)
{
    auto* list = new QListView;
    setUpList(list, name, accessibleName);
    list->setModel(&model);
    list->setItemDelegate(new ActionDelegate([&model](int row) { return ActionDelegate::Row{&model.at(row)}; }, list));
    onRowChosen(list, [this, &model](int row) { emit chosen(model.at(row)); });
    const auto keepMark = [this, list, &model] { markRow(list, model.rowOf(m_marked)); };
    connect(&model, &Model::rowsInserted, list, keepMark);
    connect(&model, &Model::rowsRemoved, list, keepMark);
    connect(this, &InboxPage::markMoved, list, keepMark);
    return list;
}

QWidget* InboxPage::makeWaiting(ActionsModel& inbox)
{
    QListView* list = makeList(inbox, "inbox", tr("Actions that need you"));
    auto* selection = new SelectionBar(m_workspace, inbox, *list);
    const auto rowAt = [&inbox, selection](int row) {
        const Action& action = inbox.at(row);
        return ActionDelegate::Row{&action, inbox.overlapOf(action.id) ? tr("Shares rows") : QString(),
                                   selection->tickOf(action)};
    };
    list->setItemDelegate(new ActionDelegate(rowAt, list));
    explainWhenEmpty(list, &inbox, [] { return EmptyState::Content{.text = tr("No card is waiting.")}; });
    QWidget* page = boxed(column({makeQuestions(), space::s, Grow{list}, selection}, 0));
    page->setFocusProxy(list);
    return page;
}

Banner* InboxPage::makeQuestions()
{
    auto* banner = new Banner("inboxQuestions", Banner::FullWidth);
    QAction* answer = addCommand(banner, "goToQuestion", tr("Answer"));
    answer->setToolTip(tr("Go to an agent's question"));
    banner->addButton(answer);
    connect(&m_workspace, &WorkspaceModel::changed, banner, [this, banner] {
        const int count = m_workspace.info().overview.questions;
        banner->display({"unknown", {}, Tone::Attention},
                        count == 0 ? QString() : Wording::count(count, tr("%1 question"), tr("%1 questions")));
    });
    connect(answer, &QAction::triggered, this, [this] {
        queryAll(m_workspace.connection(), ListSessions{.activeSince = currentTime()}, this,
                 [this](const Result<std::vector<Session>>& sessions) {
                     SessionId oldest;
                     for (const Session& session : sessions ? *sessions : std::vector<Session>())
                         oldest = session.questions.empty() ? oldest : session.id;
                     if (!oldest.isEmpty())
                         emit sessionRequested(oldest);
                 });
    });
    return banner;
}

QWidget* InboxPage::makeHistory()
{
    auto* all = new ActionsModel(m_workspace.connection(), ActionsModel::Scope::History, this);
    auto* found = new FoundActionsModel(m_workspace.connection(), this);
    auto* search = new FilterField("historySearch", tr("Search the history"));
    QListView* allList = makeList(*all, "history", tr("All actions"));
    QListView* foundList = makeList(*found, "history", tr("The actions that were found"));
    foundList->hide();
    explainWhenEmpty(allList, all, [] { return EmptyState::Content{.text = tr("Nothing has been proposed yet.")}; });
    explainWhenEmpty(foundList, found, [found] {
        return EmptyState::Content{.text = found->hasMore() ? tr("Searching…") : tr("No card matches.")};
    });
    connect(search, &FilterField::settled, this, [search, found, allList, foundList] {
        found->search(search->value());
        allList->setVisible(search->value().isEmpty());
        foundList->setVisible(!search->value().isEmpty());
    });
    QWidget* page =
        boxed(column({row({search}, 0, {space::s, space::s, space::s, space::s}), Grow{allList}, Grow{foundList}}, 0));
    page->setFocusProxy(search);
    return page;
}

void InboxPage::mark(const ActionId& id)
{
    m_marked = id;
    emit markMoved();
}

} // namespace belay
