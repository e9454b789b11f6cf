#include "views/approvals/approvals_page.h"

#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/status.h"

#include <QActionGroup>
#include <QPainter>
#include <QStackedWidget>

namespace belay {
namespace {

class ActionDelegate : public QStyledItemDelegate
{
public:
    ActionDelegate(const ActionsModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Action& action = m_model.at(index.row());
        const Status status = statusOf(action);
        const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
        QRect first(box.x() + space::s, box.y() + 6, box.width() - space::l, chipSize(status).height());
        QRect second = first.translated(0, first.height());
        painter->save();
        paintRowBackground(*painter, option, box);

        const QRect chip = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignRight, chipSize(status), first);
        paintChip(*painter, chip, status);
        first.setRight(chip.left() - space::m);
        first.setLeft(first.left() + paintLine(*painter, first, Wording::title(action), Type::Strong, Tone::Text)
                      + space::s);
        paintLine(*painter, first, Wording::members(action.params), Type::Small, Tone::Muted);

        const QString origin = Wording::line(action.proposedBy + " · " + Wording::moment(action.createdAt));
        second.setRight(second.right() - paintLine(*painter, second, origin, Type::Small, Tone::Muted, Qt::AlignRight)
                        - space::m);
        paintLine(*painter, second, Wording::line(action.summary), Type::Small, Tone::Muted);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, 56};
    }

private:
    const ActionsModel& m_model;
};

} // namespace

ApprovalsPage::ApprovalsPage(Connection& connection, ActionsModel& inbox)
{
    fillWithSurface(this);
    auto* history = new ActionsModel(connection, ActionsModel::Scope::History, this);
    QListView* inboxList = makeList(inbox, "inbox", tr("Actions that need you"));
    QListView* historyList = makeList(*history, "history", tr("All actions"));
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
    const auto addTab = [&](QListView* list, const QString& name, const QString& text, const QKeySequence& key) {
        QAction* tab = tabs->addAction(addCommand(this, name, text, key));
        tab->setCheckable(true);
        tab->setChecked(lists->addWidget(list) == 0);
        connect(tab, &QAction::triggered, this, [this, lists, list] {
            lists->setCurrentWidget(list);
            setFocusProxy(list);
        });
        return new Button(tab, Button::Quiet);
    };
    QLayout* buttons = row({addTab(inboxList, "showInbox", tr("Inbox"), Qt::CTRL | Qt::SHIFT | Qt::Key_I),
                            addTab(historyList, "showHistory", tr("History"), Qt::CTRL | Qt::SHIFT | Qt::Key_H)},
                           space::xs);
    setFocusProxy(inboxList);
    setLayout(column(
        {paneHeader({Grow{new Label(tr("Approvals"), Type::Strong)}, buttons}), divider(), space::s, Grow{lists}}, 0));
}

QListView* ApprovalsPage::makeList(ActionsModel& model, const QString& name, const QString& accessibleName)
{
    auto* list = new QListView;
    setUpList(list, name, accessibleName);
    list->setItemDelegate(new ActionDelegate(model, list));
    list->setModel(&model);
    onRowChosen(list, [this, &model](int row) { emit chosen(model.at(row)); });
    const auto keepMark = [this, list, &model] { markRow(list, model.rowOf(m_marked)); };
    connect(&model, &ActionsModel::rowsInserted, list, keepMark);
    connect(&model, &ActionsModel::rowsRemoved, list, keepMark);
    return list;
}

void ApprovalsPage::mark(const ActionId& id)
{
    m_marked = id;
    for (QListView* list : findChildren<QListView*>())
        markRow(list, static_cast<ActionsModel*>(list->model())->rowOf(id));
}

} // namespace belay
