#include "views/shell/main_window.h"

#include "models/domain/text.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/setup/attach_dialog.h"
#include "views/setup/saved_servers.h"
#include "views/shell/command_palette.h"
#include "views/shell/console.h"

#include <QCloseEvent>
#include <QPainter>
#include <QSettings>

namespace belay {
namespace {

constexpr auto geometrySetting = "layout/window";

QIcon applicationIcon()
{
    QPixmap tile(64, 64);
    tile.fill(Qt::transparent);
    QPainter painter(&tile);
    paintBox(painter, tile.rect(), colorOf(Tone::Accent));
    paintIcon(painter, tile.rect(), "belay", colorOf(Tone::Surface), 48);
    painter.end();
    return {tile};
}

} // namespace

MainWindow::MainWindow(Places places)
    : m_places(std::move(places)),
      m_commands{addCommand(this, "attach", tr("Attach to a server…"), Qt::CTRL | Qt::SHIFT | Qt::Key_A),
                 addCommand(this, "openLocal", tr("Open the local workspace"), Qt::CTRL | Qt::SHIFT | Qt::Key_O),
                 addCommand(this, "openPalette", tr("Run a command"), Qt::CTRL | Qt::Key_K),
                 addCommand(this, "toggleTheme", tr("Switch between light and dark"), Qt::CTRL | Qt::SHIFT | Qt::Key_L),
                 addCommand(this, "quit", tr("Quit"), Qt::CTRL | Qt::Key_Q)},
      m_layout(column({m_notice}, 0))
{
    setObjectName("mainWindow");
    setWindowIcon(applicationIcon());
    setLayout(m_layout);
    resize(1280, 800);
    restoreGeometry(QSettings().value(geometrySetting).toByteArray());

    auto* dismiss = new QAction(tr("Dismiss"), this);
    dismiss->setObjectName("dismissNotice");
    m_notice->addButton(dismiss);
    unlistCommand(m_commands.palette);
    connect(dismiss, &QAction::triggered, m_notice, &Banner::clear);
    connect(m_commands.attach, &QAction::triggered, this, &MainWindow::askForServer);
    connect(m_commands.palette, &QAction::triggered, this, [this] { (new CommandPalette(this))->show(); });
    connect(m_commands.theme, &QAction::triggered, this,
            [] { chooseTheme(currentTheme() == Theme::Dark ? Theme::Light : Theme::Dark); });
    connect(m_commands.quit, &QAction::triggered, this, &QWidget::close);
    // Queued, because it deletes the button or menu that asked for it.
    connect(
        m_commands.openLocal, &QAction::triggered, this, [this] { m_places.openLocal(); }, Qt::QueuedConnection);
}

void MainWindow::showConnection(Connection& connection)
{
    auto* console = new Console(connection, m_commands);
    const auto offerLocal = [this, &connection] {
        const bool isLocal = m_local && &m_local->connection() == &connection;
        m_commands.openLocal->setVisible(!isLocal || connection.state() == ConnectionState::Closed);
    };
    connect(&connection, &Connection::stateChanged, console, offerLocal);
    offerLocal();
    // Qt would take "[*]" in a workspace's name for its own mark.
    const auto showTitle = [this, console] { setWindowTitle(console->title().replace("[*]", "[*][*]")); };
    connect(console, &Console::titleChanged, this, showTitle);
    const auto attach = [this](const QString& link) {
        if (const Result<> attached = m_places.attach(link); !attached)
            m_notice->displayError(attached.error().message);
    };
    // Queued, because it deletes the console that asked for it.
    connect(console, &Console::attachRequested, this, attach, Qt::QueuedConnection);
    showTitle();
    replaceContent(console);
}

void MainWindow::showFailure(const Error& error)
{
    m_commands.openLocal->setVisible(true);
    auto* page = new EmptyState("startFailure");
    page->display({"failed", tr("Belay cannot open this workspace"),
                   tr("%1\n\nOnce that is put right, open it again from here.").arg(error.message)});
    page->extras()->addLayout(row({Stretch{}, new Button(m_commands.attach, Button::Outlined),
                                   new Button(m_commands.openLocal, Button::Filled, "again"), Stretch{}},
                                  space::s, {0, space::s, 0, 0}));
    setWindowTitle(tr("Belay"));
    replaceContent(page);
}

void MainWindow::setLocal(Connection& connection, std::function<bool()> ownsEngine)
{
    m_local = std::make_unique<WorkspaceModel>(connection);
    m_ownsEngine = std::move(ownsEngine);
}

void MainWindow::replaceContent(QWidget* content)
{
    delete std::exchange(m_content, content);
    m_layout->addWidget(content, 1);
    content->show();
    content->setFocus();
}

void MainWindow::askForServer()
{
    auto* dialog = new AttachDialog(m_places.attach, this);
    connect(dialog, &AttachDialog::saveRequested, this, [this](const QString& link) {
        saveServer(link, this, [this](const Result<>& saved) {
            if (!saved)
                m_notice->displayError(
                    tr("The server was not saved, because the keychain refused: %1").arg(saved.error().message));
        });
    });
    dialog->open();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_local && m_ownsEngine() && m_local->info().overview.workingSessions > 0 && !m_closeConfirmed) {
        event->ignore();
        return confirmClose(m_local->info().overview);
    }
    QSettings().setValue(geometrySetting, saveGeometry());
}

void MainWindow::confirmClose(const Overview& overview)
{
    auto* dialog = new Dialog("closeDialog", tr("Close while agents are working?"), this);
    dialog->addText(
        tr("This window runs the engine, with %1 at work. The agents stop now, and continue from their last "
           "step when Belay next opens this workspace. Pending cards are kept.\n\n"
           "To let agents work with no window open, run “belay serve” and attach to it.")
            .arg(counted(overview.workingSessions, "session")));
    connect(dialog->addConfirmation(tr("Close Belay")), &QAction::triggered, dialog, &QDialog::accept);
    connect(dialog, &QDialog::accepted, this, [this] {
        m_closeConfirmed = true;
        close();
    });
    dialog->open();
}

} // namespace belay
