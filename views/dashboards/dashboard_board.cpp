#include "views/dashboards/dashboard_board.h"

#include "models/items/wording.h"
#include "views/common/requests.h"
#include "views/common/saving.h"
#include "views/dashboards/spec_dialog.h"

namespace belay {
namespace {

bool mayHaveChangedData(const Event& event)
{
    return event.type == EventType::ActionExecuted || event.type == EventType::ActionUnknown
        || event.type == EventType::ActionStale;
}

} // namespace

DashboardBoard::DashboardBoard(WorkspaceModel& workspace, const BoardCommands& commands)
    : Board(commands),
      m_workspace(workspace),
      m_dashboard(workspace.connection(), &Update::dashboards, [this] { showDashboard(); })
{
    m_edit = addOption("editDashboard", tr("Edit as JSON…"), Qt::SHIFT | Qt::Key_F2);
    m_fullScreen = addOption("fullScreen", tr("Full screen"), Qt::Key_F11);
    addHeaderButton(m_fullScreen, "expand");
    m_exportSpec = addOption("exportSpec", tr("Export the spec…"));
    addPictureExport();
    m_delete = addOption("deleteDashboard", tr("Delete the dashboard…"));
    connect(m_edit, &QAction::triggered, this, &DashboardBoard::edit);
    connect(m_delete, &QAction::triggered, this, &DashboardBoard::askToDelete);
    connect(m_exportSpec, &QAction::triggered, this, [this] {
        if (const std::optional<Dashboard>& dashboard = m_dashboard.record())
            saveAs(this, dashboard->title, "json", specText(*dashboard).toUtf8());
    });

    connect(m_fullScreen, &QAction::triggered, this, &DashboardBoard::showFullView);
    connect(m_grid, &TileGrid::tileAdded, this, [this](const Tile* tile) {
        connect(tile, &Tile::filterChosen, m_filters, &FilterBar::toggle);
        connect(tile, &Tile::dataRequested, this, &DashboardBoard::dataRequested);
        connect(tile, &Tile::proposalRequested, this, &DashboardBoard::proposalRequested);
    });
    connect(m_filters, &FilterBar::changed, this, [this] {
        std::ranges::for_each(m_grid->tiles(), &Tile::clear);
        refresh();
    });

    Connection* connection = &workspace.connection();
    connect(&workspace, &WorkspaceModel::changed, this, &DashboardBoard::showControls);
    connect(connection, &Connection::stateChanged, this, &DashboardBoard::refresh);
    connect(connection, &Connection::updated, this, [this](const Update& update) {
        if (std::ranges::any_of(update.events, mayHaveChangedData))
            std::ranges::for_each(m_grid->findChildren<ReadPacer*>(), &ReadPacer::request);
    });
}

void DashboardBoard::open(const DashboardId& id, std::optional<Dashboard> known)
{
    if (id == m_dashboard.id() && m_dashboard.record())
        return;
    m_grid->setWidgets({});
    m_filters->setFilters({});
    m_dashboard.watch(id, std::move(known));
}

void DashboardBoard::refresh()
{
    std::ranges::for_each(m_grid->findChildren<ReadPacer*>(), &ReadPacer::readNow);
    readOptions();
}

void DashboardBoard::readOptions()
{
    for (const FilterSpec& filter : isVisible() ? m_filters->filters() : Filters()) {
        if (filter.type != FilterType::Choice)
            continue;
        const ReadWidget query{.id = m_dashboard.id(), .optionsOf = filter.name};
        m_workspace.connection().query(query, this, [this, query](const Result<WidgetData>& options) {
            if (query.id == m_dashboard.id())
                m_filters->offer(query.optionsOf, options);
        });
    }
}

void DashboardBoard::showFullView()
{
    if (isWindow()) {
        close();
        return;
    }
    auto* leave = new QAction(tr("Leave full screen"));
    auto* again = new QAction(tr("Refresh"));
    auto* view = new DashboardBoard(m_workspace, {leave, again});
    view->setParent(this, Qt::Window);
    view->setObjectName("fullScreenBoard");
    view->setAttribute(Qt::WA_DeleteOnClose);
    leave->setShortcut(Qt::Key_Escape);
    for (QAction* command : {leave, again}) {
        command->setParent(view);
        view->addAction(command);
    }
    connect(view, &Board::left, view, &QWidget::close);
    connect(view, &DashboardBoard::dataRequested, view, &QWidget::close);
    connect(view, &DashboardBoard::proposalRequested, view, &QWidget::close);
    connect(view, &DashboardBoard::dataRequested, this, &DashboardBoard::dataRequested);
    connect(view, &DashboardBoard::proposalRequested, this, &DashboardBoard::proposalRequested);
    view->open(m_dashboard.id(), m_dashboard.record());
    view->m_filters->choose(m_filters->chosen());
    view->showFullScreen();
}

void DashboardBoard::showDashboard()
{
    const Dashboard dashboard = m_dashboard.record().value_or(Dashboard{});
    m_title->setText(Wording::line(dashboard.title));
    if (dashboard.deleted)
        m_problem->display(statusOf(Severity::Info),
                           tr("%1 has deleted this dashboard.").arg(Wording::line(dashboard.updatedBy)));
    else
        m_problem->displayError(m_dashboard.error());
    // New filters have every tile read at once, by its place, which must by then be the one in this revision.
    m_grid->setWidgets(dashboard.deleted ? std::vector<WidgetSpec>() : dashboard.widgets);
    m_filters->setFilters(dashboard.deleted ? Filters() : dashboard.filters);
    readOptions();
    for (Tile* tile : m_grid->tiles()) {
        if (!tile->findChild<ReadPacer*>())
            makePacer(tile, [this, tile](ReadPacer& pacer) { read(tile, pacer); })->readNow();
    }
    showControls();
}

void DashboardBoard::showControls()
{
    const bool exists = m_dashboard.record() && !m_dashboard.record()->deleted;
    m_exportSpec->setEnabled(exists);
    m_fullScreen->setEnabled(exists);
    for (QAction* command : {m_edit, m_delete})
        command->setVisible(!m_workspace.isMember());
    m_edit->setEnabled(exists && m_workspace.canOperate());
    m_delete->setEnabled(exists && m_workspace.canOperate());
}

void DashboardBoard::read(Tile* tile, ReadPacer& pacer)
{
    const auto place = std::ranges::find(m_grid->tiles(), tile);
    if (place == m_grid->tiles().end())
        return;
    const ReadWidget query{m_dashboard.id(), m_dashboard.record()->revision,
                           static_cast<int>(place - m_grid->tiles().begin()), m_filters->chosen()};
    m_workspace.connection().query(query, &pacer, [this, query, tile, &pacer](const Result<WidgetData>& rows) {
        if (query.filter == m_filters->chosen())
            tile->display(rows);
        else
            pacer.readNow();
        pacer.finish();
    });
}

void DashboardBoard::edit()
{
    auto* dialog = new SpecDialog(m_workspace.connection(), m_dashboard.record().value_or(Dashboard{}), this);
    connect(dialog, &SpecDialog::saved, this, &DashboardBoard::saved);
    dialog->open();
}

void DashboardBoard::askToDelete()
{
    auto* dialog = new Dialog("deleteDashboardDialog", tr("Delete %1?").arg(m_title->text()), this);
    dialog->addText(tr("It goes for everyone, with its earlier revisions. The data that it shows stays."));
    connect(dialog, &QDialog::accepted, this, &Board::left);
    askBeforeSending(dialog, tr("Delete"), m_workspace.connection(), DeleteDashboard{m_dashboard.id()});
}

} // namespace belay
