#include "views/connections/connections_page.h"

#include "views/common/layout.h"
#include "views/common/two_line_delegate.h"

namespace belay {

ConnectionsPage::ConnectionsPage(WorkspaceModel& workspace, Ticker& ticker)
    : m_workspace(workspace),
      m_ticker(ticker),
      m_servers(new ToolServersModel(workspace.connection(), this)),
      m_divider(verticalDivider())
{
    fillWithSurface(this);
    setFocusProxy(m_list);
    setUpList(m_list, "toolServers", tr("Tool servers"));
    m_list->setItemDelegate(
        new TwoLineDelegate(m_list, [this](int row) { return statusOf(m_servers->at(row).state); }));
    m_list->setModel(m_servers);
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_list->setMinimumWidth(150);
    explainWhenEmpty(m_list, m_servers, [] {
        return EmptyState::Content{"server", tr("No tool server is connected"),
                                   tr("Once an admin adds one, its state, its tools and its log appear here.")};
    });
    QBoxLayout* panes = row({column({space::s, m_list}, 0), m_divider, m_details}, 0);
    panes->setStretch(0, 1);
    panes->setStretchFactor(m_details, 3);
    setLayout(
        column({paneHeader({Grow{new Label(tr("Connections"), Type::Strong)}}), divider(), Grow{boxed(panes)}}, 0));

    onRowChosen(m_list, [this](int row) {
        m_chosen = m_servers->at(row).name;
        showChosen();
    });
    connect(m_servers, &ToolServersModel::loadingChanged, this, &ConnectionsPage::showChosen);
    connect(&ticker, &Ticker::ticked, this, &ConnectionsPage::refresh);
    connect(&workspace.connection(), &Connection::updated, this, [this](const Update& update) {
        if (update.toolsChanged && isVisible())
            m_servers->refresh();
    });
    showChosen();
}

void ConnectionsPage::refresh()
{
    if (isVisible() && !m_servers->isLoading() && m_workspace.connection().state() == ConnectionState::Connected)
        m_servers->refresh();
}

void ConnectionsPage::showChosen()
{
    const bool hasServers = m_servers->rowCount() > 0;
    m_ticker.setAnimated(m_details, hasServers);
    m_details->setVisible(hasServers);
    m_divider->setVisible(hasServers);
    if (!hasServers)
        return;
    const int row = std::max(0, m_servers->rowOf(m_chosen));
    markRow(m_list, row);
    m_details->display(m_servers->at(row), allows(m_workspace.info().you.role, Permission::Operate));
}

void ConnectionsPage::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

} // namespace belay
