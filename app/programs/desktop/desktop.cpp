#include "app/programs/desktop/desktop.h"

#include "app/agents/registry/profile.h"
#include "app/platform/remote/browser_login.h"
#include "app/platform/remote/engine_address.h"
#include "app/tools/workspace/workspace.h"
#include "views/setup/password_dialog.h"
#include "views/setup/recent_workspaces.h"

namespace belay {
namespace {

QString noteOnKeychain(const Result<>& loaded)
{
    if (loaded)
        return {};
    return Desktop::tr("The keychain did not give this workspace's key or password (%1). Enter it again.")
        .arg(loaded.error().message);
}

void signInThroughBrowser(const QString& address, QObject* context, const std::function<void(const QUrl&)>& openPage,
                          const Callback<QString>& done)
{
    const Result<QUrl> server = parseServerAddress(address);
    if (!server)
        return done(server.error());
    auto* login = new BrowserLogin(*server, context);
    QObject::connect(login, &BrowserLogin::pageReady, context, openPage);
    QObject::connect(login, &BrowserLogin::failed, context, [done](const Error& error) { done(error); });
    QObject::connect(login, &BrowserLogin::signedIn, context,
                     [done, base = *server](const Login& given) { done(linkTo(base, given.token)); });
    login->start();
}

} // namespace

Desktop::Desktop(QString workspace) : m_option(std::move(workspace)), m_window(places()) { }

Places Desktop::places()
{
    return {
        .attach = [this](const QString& link) { return attach(link); },
        .openLocal = [this] { openLocal(); },
        .openWorkspace = [this](const QString& folder) { openWorkspace(folder); },
        .openDatabase = [this](const DatabaseSetup& setup, QObject* context,
                               const Callback<Done>& done) { openDatabase(setup, context, done); },
        .hasKey =
            [this](const QString& name) { return !m_secrets.environmentOf(m_folder).value(name).trimmed().isEmpty(); },
        .testModel =
            [this](const ModelSetup& setup, QObject* context, const Callback<ModelVerdict>& done) {
                testModel(m_folder, setup, environmentWith(m_folder, setup), context, done);
            },
        .useModel = [this](const ModelSetup& setup) { return useModel(setup); },
        .signIn = signInThroughBrowser,
        .listModels =
            [this](const ModelSetup& setup, QObject* context, const Callback<QStringList>& done) {
                listModelsOf(m_folder, setup, environmentWith(m_folder, setup), context, done);
            }};
}

void Desktop::start()
{
    m_firstRun = !namesWorkspace(m_option, QProcessEnvironment::systemEnvironment()) && recentWorkspaces().empty();
    openLocal();
}

Result<> Desktop::attach(const QString& link)
{
    Result<std::unique_ptr<Access>> access = Access::toLink(link);
    if (!access)
        return access.error();
    m_firstRun = false;
    ++m_switches;
    m_window.showConnection((*access)->connection());
    m_server = *std::move(access);
    return Done{};
}

void Desktop::openLocal()
{
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const std::vector<RecentWorkspace> recent = recentWorkspaces();
    if (!m_folder.isEmpty())
        switchTo(m_folder);
    else if (!namesWorkspace(m_option, environment) && !recent.empty())
        switchTo(recent.front().folder);
    else
        switchTo(findWorkspace(m_option, environment));
}

void Desktop::openWorkspace(const QString& named)
{
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    switchTo(named.isEmpty() ? perUserWorkspace(environment) : findWorkspace(named, environment), Chosen::InWindow);
}

void Desktop::openDatabase(const DatabaseSetup& setup, QObject* context, const Callback<Done>& done)
{
    const DatabaseWorkspace workspace = workspaceFor(setup.location, QProcessEnvironment::systemEnvironment());
    const auto open = [this, workspace, context = QPointer(context), done](const Result<QStringList>& hidden,
                                                                           const Result<>& loaded) {
        constexpr qsizetype mostNamed = 6;
        if (!context)
            return;
        done(hidden ? Result<>(Done{}) : hidden.error());
        if (hidden)
            enter(workspace, (noteOnKeychain(loaded) + ' ' + noteOnHidden(*hidden, mostNamed)).trimmed());
    };
    // Its other secrets are read first, so that adding one does not lose them.
    m_secrets.load(workspace.folder, [this, workspace, open, edits = setup.edits](const Result<>& loaded) {
        m_pool.start([this, workspace, open, edits, loaded, environment = m_secrets.environmentOf(workspace.folder)] {
            QMetaObject::invokeMethod(
                this, [open, loaded, prepared = prepare(workspace, edits, environment)] { open(prepared, loaded); });
        });
    });
}

void Desktop::enter(const DatabaseWorkspace& workspace, const QString& notice)
{
    if (!notice.isEmpty())
        m_window.showNotice(notice);
    for (const auto& [variable, password] : workspace.passwords)
        keepPassword(workspace.folder, variable, password, notice);
    if (!workspace.passwords.empty() && workspace.folder == m_folder)
        closeLocal();
    if (const Result<> given = m_firstModel ? giveModel(workspace.folder, *m_firstModel) : Done{}; !given)
        m_window.showNotice(given.error().message);
    m_firstModel.reset();
    switchTo(workspace.folder, Chosen::InWindow);
}

void Desktop::switchTo(const Result<QString>& folder, Chosen chosen)
{
    if (!folder)
        return m_local ? m_window.showNotice(folder.error().message) : m_window.showFailure(folder.error());
    if (!m_local && !m_server)
        m_window.showOpening();
    m_secrets.load(*folder, [this, folder = *folder, chosen, number = ++m_switches](const Result<>& loaded) {
        if (number != m_switches)
            return;
        if (!loaded)
            m_window.showNotice(noteOnKeychain(loaded));
        if (const auto config = loadConfig(folder, m_secrets.environmentOf(folder));
            config && chosen == Chosen::InWindow) {
            rememberWorkspace({folder, config->name});
            m_firstRun = false;
        }
        if (folder == m_folder && m_local && m_local->connection().state() != ConnectionState::Closed)
            return showLocal();
        startEngine(folder);
    });
}

void Desktop::closeLocal()
{
    m_window.showOpening();
    m_local.reset();
}

void Desktop::startEngine(const QString& folder)
{
    Result<std::unique_ptr<Access>> access =
        Access::toWorkspace({.workspace = folder, .environment = m_secrets.environmentOf(folder)});
    if (const auto missing = missingPasswords(folder, m_secrets.environmentOf(folder)); !access && !missing.empty()) {
        access = Error{ErrorCode::Configuration, tr("It needs the password for %1.").arg(missing.front().address)};
        askForPassword(folder, missing.front());
        if (m_local)
            return;
    }
    if (!access && m_local)
        return m_window.showNotice(access.error().message);
    m_folder = folder;
    if (!access)
        return m_window.showFailure(access.error());
    m_window.showOpening();
    m_local = *std::move(access);
    m_window.setLocal(m_local->connection(), [this] { return m_local->ownsEngine(); });
    showLocal();
}

void Desktop::askForPassword(const QString& folder, const MissingPassword& missing)
{
    auto* dialog = new PasswordDialog(missing.address, &m_window);
    connect(dialog, &PasswordDialog::entered, this, [this, dialog, folder, missing](const QString& typed) {
        const QString password = QUrl::toPercentEncoding(typed);
        QProcessEnvironment environment = m_secrets.environmentOf(folder);
        environment.insert(missing.variable, password);
        const auto conclude = [this, asking = QPointer(dialog), folder, missing, password](const Result<>& checked) {
            if (!asking)
                return;
            if (!checked)
                return asking->refuse(checked.error().message);
            asking->accept();
            keepPassword(folder, missing.variable, password);
            switchTo(folder, Chosen::InWindow);
        };
        m_pool.start([this, folder, environment, conclude] {
            const bool isLast = missingPasswords(folder, environment).empty();
            const Result<> checked = isLast ? checkSignIn(folder, environment) : Done{};
            QMetaObject::invokeMethod(this, [conclude, checked] { conclude(checked); });
        });
    });
    dialog->open();
}

void Desktop::showLocal()
{
    if (m_firstRun)
        m_window.showStart();
    else
        m_window.showConnection(m_local->connection());
    m_server.reset();
}

Result<> Desktop::useModel(const ModelSetup& setup)
{
    if (!setup.key.isEmpty() && !m_local->ownsEngine()) {
        return Error{ErrorCode::Conflict,
                     tr("Another program runs this workspace, and reads the key from its own environment. Set %1 "
                        "there, or close it first.")
                         .arg(setup.keyVariable)};
    }
    if (const Result<> given = giveModel(m_folder, setup); !given)
        return given.error();
    if (m_firstRun)
        m_firstModel = setup;
    if (!m_local->ownsEngine() || setup.key.isEmpty()) {
        m_window.setLocal(m_local->connection(), [this] { return m_local->ownsEngine(); });
        showLocal();
        return Done{};
    }
    // An engine takes its keys when it starts. Its agents go on from their last step.
    closeLocal();
    startEngine(m_folder);
    return Done{};
}

Result<> Desktop::giveModel(const QString& folder, const ModelSetup& setup)
{
    const QProcessEnvironment environment = environmentWith(folder, setup);
    if (const Result<> saved = saveModel(folder, setup, environment); !saved)
        return saved.error();
    if (!setup.key.isEmpty())
        keepSecret(folder, setup.keyVariable, setup.key);
    const Result<Config> config = loadConfig(folder, environment);
    const Result<ModelChoice> choice = config ? chooseModel(*config, environment, defaultAgent, {}) : config.error();
    if (choice && choice->reference != setup.reference())
        m_window.showNotice(
            tr("The model is saved, but %1 answers, because of %2.").arg(choice->reference, choice->origin));
    return Done{};
}

void Desktop::keepPassword(const QString& folder, const QString& variable, const QString& password,
                           const QString& notice)
{
    m_secrets.add(folder, variable, password, [this, notice](const Result<>& stored) {
        const QString problem = tr("No keychain took the password, so Belay will ask for it the next time it starts.");
        if (!stored)
            m_window.showNotice((problem + ' ' + notice).trimmed());
    });
}

void Desktop::keepSecret(const QString& folder, const QString& variable, const QString& secret)
{
    m_secrets.add(folder, variable, secret, [this, variable](const Result<>& stored) {
        if (!stored) {
            m_window.showNotice(tr("No keychain took the secret, so it lasts until Belay closes. To keep it, set %1 "
                                   "before you start Belay.")
                                    .arg(variable));
        }
    });
}

QProcessEnvironment Desktop::environmentWith(const QString& folder, const ModelSetup& setup) const
{
    QProcessEnvironment environment = m_secrets.environmentOf(folder);
    if (!setup.key.isEmpty())
        environment.insert(setup.keyVariable, setup.key);
    return environment;
}

} // namespace belay
