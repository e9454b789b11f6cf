#include "views/shell/main_window.h"

#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/setup/attach_dialog.h"
#include "views/setup/database_dialog.h"
#include "views/setup/model_dialog.h"
#include "views/setup/pair_dialog.h"
#include "views/setup/saved_servers.h"
#include "views/setup/start_page.h"
#include "views/shell/command_palette.h"
#include "views/shell/tray.h"
#include "views/shell/workspace_view.h"

#include <QCloseEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QSettings>

namespace belay {
namespace {

constexpr auto geometrySetting = "layout/window";

WindowCommands addWindowCommands(MainWindow* window)
{
    const auto add = [window](const char* name, const QString& text, const QKeySequence& key = {}) {
        return addCommand(window, name, text, key);
    };
    return {.openDatabase = add("openDatabase", MainWindow::tr("Open a database…"), Qt::CTRL | Qt::SHIFT | Qt::Key_D),
            .openWorkspace = add("openWorkspace", MainWindow::tr("Open a workspace…")),
            .openDemo = add("openDemo", MainWindow::tr("Open the demo")),
            .connectModel = add("connectModel", MainWindow::tr("Connect a model…"), Qt::CTRL | Qt::SHIFT | Qt::Key_M),
            .attach = add("attach", MainWindow::tr("Attach to a server…"), Qt::CTRL | Qt::SHIFT | Qt::Key_A),
            .pairPhone = add("pairPhone", MainWindow::tr("Pair a phone…")),
            .openLocal = add("openLocal", MainWindow::tr("Open the local workspace"), Qt::CTRL | Qt::SHIFT | Qt::Key_O),
            .palette = add("openPalette", MainWindow::tr("Search or run a command"), Qt::CTRL | Qt::Key_K),
            .theme =
                add("toggleTheme", MainWindow::tr("Switch between light and dark"), Qt::CTRL | Qt::SHIFT | Qt::Key_L),
            .notify = add("toggleNotifications", MainWindow::tr("Notify me when something needs me")),
            .quit = add("quit", MainWindow::tr("Quit"), Qt::CTRL | Qt::Key_Q)};
}

} // namespace

MainWindow::MainWindow(Places places)
    : m_places(std::move(places)),
      m_commands(addWindowCommands(this)),
      m_tray(new Tray(*this, m_commands.notify, m_commands.quit)),
      m_layout(column({m_notice}, 0))
{
    setObjectName("mainWindow");
    QGuiApplication::setWindowIcon(applicationIcon());
    setLayout(m_layout);
    resize(1280, 800);
    restoreGeometry(QSettings().value(geometrySetting).toByteArray());

    auto* dismiss = new QAction(tr("Dismiss"), this);
    dismiss->setObjectName("dismissNotice");
    m_notice->addButton(dismiss);
    connect(dismiss, &QAction::triggered, m_notice, &Banner::clear);
    connectCommands();
}

void MainWindow::connectCommands()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    const auto switchTo = [this](const std::function<void()>& open) {
        leaveLocal(tr("Leave this workspace while agents are working?"), tr("Leave"), open);
    };
    // Queued, because it deletes the button or menu that asked for it.
    m_commands.openRecent = [this, switchTo](const QString& folder) {
        QTimer::singleShot(0, this,
                           [this, switchTo, folder] { switchTo([this, folder] { m_places.openWorkspace(folder); }); });
    };
    connect(
        m_commands.openLocal, &QAction::triggered, this, [this] { m_places.openLocal(); }, Qt::QueuedConnection);
    on(m_commands.openDemo, [this] { m_commands.openRecent({}); });
    on(m_commands.openWorkspace, &MainWindow::askForWorkspace);
    on(m_commands.openDatabase, [this, switchTo] { switchTo([this] { askForDatabase(); }); });
    on(m_commands.connectModel, [this] { (new ModelDialog(m_places, this))->open(); });
    on(m_commands.attach, &MainWindow::askForServer);
    on(m_commands.theme, [] { chooseTheme(currentTheme() == Theme::Dark ? Theme::Light : Theme::Dark); });
    on(m_commands.quit, &QWidget::close);
    on(m_commands.palette, [this] {
        auto* view = qobject_cast<WorkspaceView*>(m_content);
        auto* palette = new CommandPalette(this, view ? view->makeFinder() : nullptr);
        // It must not outlive the connection that it searches.
        connect(m_content, &QObject::destroyed, palette, &QWidget::close);
        palette->show();
    });
    unlistCommand(m_commands.palette);
}

void MainWindow::showConnection(Connection& connection)
{
    // A view notes its page as it goes, for the next one to begin at.
    delete std::exchange(m_content, nullptr);
    auto* view = new WorkspaceView(connection, m_commands);
    if (std::exchange(m_hasNewDatabase, false))
        view->beginSession();
    const auto offerLocal = [this, &connection] {
        const bool isLocal = m_local && &m_local->connection() == &connection;
        m_commands.openLocal->setVisible(!isLocal || connection.state() == ConnectionState::Closed);
        // A server's models are in its own files.
        m_commands.connectModel->setVisible(isLocal);
    };
    connect(&connection, &Connection::stateChanged, view, offerLocal);
    offerLocal();
    connect(view, &WorkspaceView::titleChanged, this, [this, view] { showTitle(view->title(), view->needingYou()); });
    connect(view, &WorkspaceView::alerted, m_tray, &Tray::notify);
    connect(m_tray, &Tray::answered, view, &WorkspaceView::answer);
    const auto attach = [this](const QString& link) {
        if (const Result<> attached = m_places.attach(link); !attached)
            m_notice->displayError(attached.error().message);
    };
    // Queued, because it deletes the view that asked for it.
    connect(view, &WorkspaceView::attachRequested, this, attach, Qt::QueuedConnection);
    replaceContent(view, view->title());
    m_commands.pairPhone->setVisible(true);
    connect(m_commands.pairPhone, &QAction::triggered, view,
            [view, &connection] { (new PairDialog(connection, view))->open(); });
}

void MainWindow::showStart()
{
    m_commands.openLocal->setVisible(false);
    m_commands.connectModel->setVisible(true);
    replaceContent(
        new StartPage({m_commands.openDemo, m_commands.openDatabase, m_commands.connectModel, m_commands.attach},
                      *m_local),
        tr("Belay"));
}

void MainWindow::showFailure(const Error& error)
{
    m_commands.openLocal->setVisible(true);
    m_commands.connectModel->setVisible(false);
    auto* page = new EmptyState("startFailure");
    page->display({"failed", tr("Belay cannot open this workspace"),
                   tr("%1\n\nOnce that is put right, open it again from here.").arg(error.message)});
    page->extras()->addLayout(row({Stretch{}, new Button(m_commands.openLocal, Button::Filled, "again"), Stretch{}},
                                  space::s, {0, space::s, 0, 0}));
    page->extras()->addLayout(row({Stretch{}, new Button(m_commands.openDemo, Button::Quiet),
                                   new Button(m_commands.openDatabase, Button::Quiet),
                                   new Button(m_commands.attach, Button::Quiet), Stretch{}},
                                  0));
    replaceContent(page, tr("Belay"));
}

void MainWindow::showOpening()
{
    m_commands.connectModel->setVisible(false);
    auto* page = new EmptyState("opening");
    page->display({"belay", tr("Opening the workspace…")});
    replaceContent(page, tr("Belay"));
    m_local.reset();
}

void MainWindow::showNotice(const QString& text)
{
    m_notice->display(statusOf(Severity::Attention), text);
}

void MainWindow::setLocal(Connection& connection, std::function<bool()> ownsEngine)
{
    m_local = std::make_unique<WorkspaceModel>(connection);
    m_ownsEngine = std::move(ownsEngine);
}

void MainWindow::replaceContent(QWidget* content, const QString& title)
{
    delete std::exchange(m_content, content);
    m_commands.pairPhone->setVisible(false);
    showTitle(title, 0);
    m_layout->addWidget(content, 1);
    content->show();
    content->setFocus();
}

void MainWindow::showTitle(const QString& title, int needingYou)
{
    // Qt would take "[*]" in a workspace's name for its own mark.
    setWindowTitle(QString(title).replace("[*]", "[*][*]"));
    m_tray->setStatus(title, needingYou);
}

void MainWindow::askForDatabase()
{
    auto* dialog = new DatabaseDialog(m_places, this);
    connect(dialog, &QDialog::accepted, this, [this] { m_hasNewDatabase = true; });
    dialog->open();
}

void MainWindow::askForServer()
{
    auto* dialog = new AttachDialog(m_places, this);
    connect(dialog, &AttachDialog::saveRequested, this, [this](const QString& link) {
        saveServer(link, this, [this](const Result<>& saved) {
            if (!saved)
                m_notice->displayError(
                    tr("The server was not saved, because the keychain refused: %1").arg(saved.error().message));
        });
    });
    dialog->open();
}

void MainWindow::askForWorkspace()
{
    auto* chooser = new QFileDialog(this, tr("Choose a folder that holds belay.json"));
    chooser->setObjectName("workspaceChooser");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(QFileDialog::Directory);
    connect(chooser, &QFileDialog::fileSelected, this, m_commands.openRecent);
    chooser->open();
}

int MainWindow::agentsAtRisk() const
{
    return m_local && m_ownsEngine() ? m_local->info().overview.workingSessions : 0;
}

void MainWindow::leaveLocal(const QString& question, const QString& verb, const std::function<void()>& leave)
{
    if (agentsAtRisk() == 0)
        return leave();
    auto* dialog = new Dialog("closeDialog", question, this);
    dialog->addText(
        tr("This window runs the engine, with %1 at work. The agents stop now, and continue from their last "
           "step when Belay next opens this workspace. Pending cards are kept.\n\n"
           "To let agents work with no window open, run “belay serve” and attach to it.")
            .arg(Wording::count(agentsAtRisk(), tr("%1 session"), tr("%1 sessions"))));
    connect(dialog->addConfirmation(verb), &QAction::triggered, dialog, &QDialog::accept);
    connect(dialog, &QDialog::accepted, this, leave);
    dialog->open();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (agentsAtRisk() > 0 && !m_closeConfirmed) {
        event->ignore();
        return leaveLocal(tr("Close while agents are working?"), tr("Close Belay"), [this] {
            m_closeConfirmed = true;
            close();
        });
    }
    QSettings().setValue(geometrySetting, saveGeometry());
}

} // namespace belay
