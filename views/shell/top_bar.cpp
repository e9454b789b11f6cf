#include "views/shell/top_bar.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/team_wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/menus.h"
#include "views/setup/recent_workspaces.h"
#include "views/shell/all_controls.h"

namespace belay {
namespace {

void fillWorkspaceMenu(QMenu* menu, const WindowCommands& commands, TopBar::Panels panels)
{
    menu->addActions({commands.openDatabase, commands.openWorkspace, commands.openDemo});
    if (const std::vector<RecentWorkspace> recent = recentWorkspaces(); !recent.empty()) {
        QMenu* list = menu->addMenu(TopBar::tr("Open recent"));
        for (const RecentWorkspace& workspace : recent) {
            QObject::connect(addPlainEntry(list, Wording::line(workspace.name)), &QAction::triggered, menu,
                             [open = commands.openRecent, folder = workspace.folder] { open(folder); });
        }
    }
    menu->addSeparator();
    menu->addActions({commands.connectModel, commands.attach, commands.pairPhone, commands.openLocal});
    menu->addSeparator();
    menu->addActions({commands.palette, commands.theme, panels.tower, panels.activity, commands.notify});
    menu->addSeparator();
    menu->addAction(commands.quit);
}

} // namespace

TopBar::TopBar(WorkspaceModel& workspace, Ticker& ticker, const WindowCommands& commands, Panels panels)
    : m_workspace(workspace), m_ticker(ticker), m_menu(new QAction(this))
{
    m_menu->setObjectName("workspaceMenu");
    m_menu->setShortcut(Qt::Key_F10);
    m_menu->setToolTip(tr("Workspace menu"));
    auto* menuButton = new Button(m_menu, Button::Menu, "belay");
    connect(m_menu, &QAction::triggered, this,
            [menuButton, commands, panels] { fillWorkspaceMenu(menuBelow(menuButton), commands, panels); });

    auto* palette = new Button(commands.palette, Button::OutlinedRow, "search");
    palette->setDetail(commands.palette->shortcut().toString(QKeySequence::NativeText));
    palette->setFixedHeight(controlHeight);
    palette->setMaximumWidth(280);
    palette->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QWidget* left = boxed(row({menuButton, Grow{m_location}}, space::xs));
    QWidget* right = boxed(row({Stretch{}, m_working, new AllControls(workspace, m_controlNotice),
                                new Button(panels.tower, Button::IconOnly, "panel"),
                                new Button(panels.activity, Button::IconOnly, "activity"),
                                new Button(commands.theme, Button::IconOnly, "theme")}));
    left->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    left->setMinimumWidth(5 * space::xl);
    m_connection->addButton(commands.attach);
    m_connection->addButton(commands.openLocal);
    setLayout(column({row({Grow{left}, Grow{palette}, Grow{right}}, space::s, {space::s, space::s, space::s, space::s}),
                      divider(), m_connection, m_problem, m_warning, m_controlNotice},
                     0));

    connect(&workspace, &WorkspaceModel::changed, this, &TopBar::showWorkspace);
    connect(&workspace.connection(), &Connection::updated, this, [this](const Update& update) {
        for (const Event& event : update.events) {
            if (event.type == EventType::GlassBroken)
                m_controlNotice->displayError(TeamWording::glassBroken(event));
        }
    });
    connect(&ticker, &Ticker::ticked, this, &TopBar::showConnection);
    showWorkspace();
}

void TopBar::showWorkspace()
{
    const WorkspaceInfo& info = m_workspace.info();
    constexpr qsizetype longestName = 32;
    m_menu->setText(m_workspace.isLoaded() ? Wording::line(shortened(info.name, longestName)) : tr("Belay"));
    QStringList whereAndWho;
    if (const QString location = m_workspace.connection().location(); location != "embedded")
        whereAndWho << location;
    if (m_workspace.isLoaded())
        whereAndWho << QString("%1 (%2)").arg(info.you.name, nameOf(info.you.role));
    m_location->setText(revealInvisible(whereAndWho.join("  ·  ")));

    const int working = info.overview.workingSessions;
    const int paused = info.overview.pausedSessions;
    if (working > 0)
        m_working->setStatus({"working", tr("%1 working").arg(working), Tone::Accent});
    else if (paused > 0)
        m_working->setStatus({"paused", tr("%1 paused").arg(paused), Tone::Attention});
    else
        m_working->setStatus({"idle", tr("None working"), Tone::Muted});
    m_working->setVisible(m_workspace.isLoaded());
    m_ticker.setAnimated(m_working, working > 0 && !m_workspace.lostAt());
    m_problem->displayError(info.overview.problem);
    m_warning->display(statusOf(Severity::Attention), info.overview.warning);
    showConnection();
}

void TopBar::showConnection()
{
    const Connection& connection = m_workspace.connection();
    const std::optional<Timestamp> lostAt = m_workspace.lostAt();
    const QString reason = connection.failure().value_or(Error{}).message;
    m_ticker.setAnimated(m_connection, lostAt && connection.state() != ConnectionState::Closed);
    if (connection.state() == ConnectionState::Connected)
        return m_connection->clear();

    QStringList parts;
    const bool closed = connection.state() == ConnectionState::Closed;
    if (closed) {
        parts << tr("Disconnected.") << reason;
        if (lostAt)
            parts << tr("What you see is as of %1.").arg(Wording::exactMoment(*lostAt));
    } else if (lostAt) {
        const Milliseconds age = std::max<Milliseconds>(currentTime() - *lostAt, std::chrono::seconds(1));
        parts << tr("Connection lost. Reconnecting… What you see is %1 old, and commands are off.")
                     .arg(Wording::duration(age))
              << reason;
    } else {
        parts << tr("Connecting to %1…").arg(connection.location()) << reason;
    }
    m_connection->display(closed ? statusOf(Severity::Danger) : Status{"again", {}, Tone::Attention}, parts.join(' '));
}

} // namespace belay
