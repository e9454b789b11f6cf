#include "views/dashboards/dashboards_page.h"

#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/dashboards/analytics_board.h"
#include "views/dashboards/dashboard_board.h"
#include "views/dashboards/spec_dialog.h"

#include <QPainter>

namespace belay {
namespace {

class DashboardDelegate : public PlainDelegate
{
public:
    using PlainDelegate::PlainDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
        const QRect badge(box.x() + space::s, box.center().y() - 15, 32, 32);
        const QRect first(badge.right() + space::m, badge.y() - 2, box.right() - badge.right() - space::xl, 18);
        painter->save();
        paintRowBackground(*painter, option, box);
        paintBox(*painter, badge, washOf(Tone::Accent));
        paintIcon(*painter, badge, "dashboard", colorOf(Tone::Accent));
        paintLine(*painter, first, index.data().toString(), Type::Strong, Tone::Text);
        paintLine(*painter, first.translated(0, first.height()), index.data(Qt::AccessibleDescriptionRole).toString(),
                  Type::Small, Tone::Muted);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, 2 * space::xl + space::xs};
    }
};

} // namespace

DashboardsPage::DashboardsPage(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_dashboards(new DashboardsModel(workspace.connection(), this)),
      m_list(makeList()),
      m_back(addCommand(this, "leaveBoard", tr("Back"), Qt::ALT | Qt::Key_Home)),
      m_refresh(addCommand(this, "refreshBoard", tr("Refresh"), Qt::SHIFT | Qt::Key_F5)),
      m_board(new DashboardBoard(workspace, {m_back, m_refresh})),
      m_analytics(new AnalyticsBoard(workspace.connection(), {m_back, m_refresh}))
{
    addWidget(m_list);
    addWidget(m_board);
    addWidget(m_analytics);
    bringUp(m_list);
    connect(m_board, &DashboardBoard::saved, this, [this](const Dashboard& saved) { openDashboard(saved.id, saved); });
    connect(m_board, &DashboardBoard::dataRequested, this, &DashboardsPage::dataRequested);
    connect(m_board, &DashboardBoard::proposalRequested, this, &DashboardsPage::proposalRequested);
    connect(m_board, &Board::left, this, [this] { bringUp(m_list); });
    connect(m_analytics, &Board::left, this, [this] {
        bringUp(m_list);
        if (!m_analytics->session().isEmpty())
            emit sessionRequested(m_analytics->session());
    });
}

QWidget* DashboardsPage::makeList()
{
    auto* page = new QWidget;
    auto* view = new QListView;
    QAction* analytics = addCommand(page, "workspaceAnalytics", tr("Workspace analytics"));
    QAction* add = addCommand(page, "newDashboard", tr("New dashboard"));
    setUpList(view, "dashboardList", tr("Dashboards"));
    view->setItemDelegate(new DashboardDelegate(view));
    view->setModel(m_dashboards);
    explainWhenEmpty(view, m_dashboards, [] {
        return EmptyState::Content{"dashboard", tr("No dashboards yet"),
                                   tr("In a session, ask “Build me a dashboard for …” and name what you want to watch. "
                                      "Its tiles hold queries, so they follow the data.")};
    });
    QWidget* header =
        paneHeader({Grow{new Label(tr("Dashboards"), Type::Strong)}, new Button(analytics, Button::Quiet, "chart"),
                    new Button(add, Button::Outlined, "plus")});
    page->setLayout(column({header, divider(), space::s, Grow{view}}, 0));
    page->setFocusProxy(view);
    fillWithSurface(page);

    for (const auto signal : {&QListView::clicked, &QListView::activated}) {
        connect(view, signal, this, [this](const QModelIndex& index) {
            const Dashboard& chosen = m_dashboards->at(index.row());
            openDashboard(chosen.id, chosen);
        });
    }
    connect(analytics, &QAction::triggered, this, [this] { openAnalytics({}); });
    connect(add, &QAction::triggered, this, [this] {
        auto* dialog = new SpecDialog(m_workspace.connection(), {}, this);
        connect(dialog, &SpecDialog::saved, this, [this](const Dashboard& saved) { openDashboard(saved.id, saved); });
        dialog->open();
    });
    const auto follow = [this, add, analytics] {
        add->setEnabled(m_workspace.canOperate());
        for (QAction* command : {add, analytics})
            command->setVisible(!m_workspace.isMember());
    };
    connect(&m_workspace, &WorkspaceModel::changed, add, follow);
    follow();
    return page;
}

void DashboardsPage::openDashboard(const DashboardId& id, std::optional<Dashboard> known)
{
    m_board->open(id, std::move(known));
    bringUp(m_board);
}

void DashboardsPage::openAnalytics(const SessionId& session)
{
    m_analytics->open(session);
    bringUp(m_analytics);
}

void DashboardsPage::bringUp(QWidget* part)
{
    setCurrentWidget(part);
    setFocusProxy(part);
    m_back->setEnabled(part != m_list);
    m_refresh->setEnabled(part != m_list);
    if (isVisible())
        part->setFocus();
}

} // namespace belay
