#include "app/server/host/host.h"

#include "app/agents/steps/step_workers.h"
#include "app/engine/loop/embedded_connection.h"
#include "app/engine/store/location/location.h"
#include "app/platform/process/database_files.h"
#include "app/server/host/monitor.h"
#include "app/server/towers/tower_connection.h"
#include "app/tools/workspace/workspace.h"

#include <QFileSystemWatcher>

namespace belay {
namespace {

/// So that a banner or a withdrawn card appears without anyone asking. The engine looks at the file before every
/// batch anyway, so a missed notification costs no safety.
void nudgeOnEdits(Engine& engine, const QString& workspace)
{
    const QString file = configPath(workspace);
    auto* watcher = new QFileSystemWatcher({file, workspace}, &engine);
    const auto changed = [&engine, watcher, file] {
        // Editors save by replacing the file, which ends the watch on it.
        if (watcher->files().isEmpty())
            watcher->addPath(file);
        engine.nudge();
    };
    QObject::connect(watcher, &QFileSystemWatcher::fileChanged, watcher, changed);
    QObject::connect(watcher, &QFileSystemWatcher::directoryChanged, watcher, changed);
}

Engine::Parts heeding(Tenure* tenure, Engine::Parts parts)
{
    if (tenure) {
        parts.mayAct = [tenure] { return tenure->holds(); };
        parts.shareFiles = [tenure] { return tenure->shareFiles(); };
    }
    return parts;
}

} // namespace

struct Host::Parts
{
    Parts(const HostOptions& options, std::unique_ptr<LiveConfiguration> liveConfiguration,
          std::unique_ptr<Store> openStore)
        : monitor(options.clock),
          configuration(std::move(liveConfiguration)),
          store(std::move(openStore)),
          readers(*store),
          workers(*configuration, readers, options.environment, options.offlineReplier),
          engine(
              heeding(options.tenure,
                      {*store, readers, *configuration, workers, options.clock, options.scope == Scope::Everything})),
          tenure(options.tenure),
          clock(options.clock),
          environment(options.environment)
    {
        workers.sources().reportFailuresTo(
            [this](const QString& source, ErrorCode code) { monitor.noteSourceError(source, code); });
        QObject::connect(&engine, &Engine::commitEnded, &engine,
                         [this](bool succeeded, double seconds) { monitor.noteCommit(succeeded, seconds); });
        if (tenure)
            QObject::connect(&engine, &Engine::lostTrack, &engine, [this](const Error& why) { tenure->end(why); });
        QObject::connect(&engine, &Engine::updated, &engine, [this](const std::shared_ptr<const Update>& update) {
            for (const Event& event : update->events)
                monitor.noteEvent(event);
        });
    }

    Monitor monitor;
    std::unique_ptr<LiveConfiguration> configuration;
    std::unique_ptr<Store> store;
    HistoryReaders readers;
    StepWorkers workers;
    Engine engine;
    QThread engineThread;

    Tenure* tenure;
    QString warning;
    std::function<Timestamp()> clock;
    QProcessEnvironment environment;
    std::mutex linkMutex;
    QString readOnlyLink;
    QUrl advertised;
    SingleUseCodes<Actor> pairings;
};

Host::Host(std::unique_ptr<Parts> parts) : m_parts(std::move(parts)) { }

Result<std::unique_ptr<Host>> Host::start(HostOptions options)
{
    for (const char* own : {"/.belay/store.db", "/.belay/lock"})
        noteDatabase(options.workspace + own);
    auto configuration = std::make_unique<LiveConfiguration>(options.workspace, options.environment);
    configuration->refresh();
    if (const std::optional<Error> problem = configuration->problem())
        return *problem;
    const Result<QString> folder = stateFolder(options.workspace);
    if (!folder)
        return folder.error();
    Result<std::unique_ptr<Store>> store = options.tenure
        ? options.tenure->openFenced(*folder)
        : openStore({*folder, configuration->toolkit()->config.store});
    if (!store)
        return store.error();

    auto parts = std::make_unique<Parts>(options, std::move(configuration), *std::move(store));
    Engine& engine = parts->engine;
    // A snapshot of the whole disk leaves no sign on the file, so an engine that works unattended always looks.
    if (const Lineage& lineage = parts->store->lineage();
        !lineage.isNew && (lineage.mayBeCopy || options.scope == Scope::Everything)) {
        const auto report = [&engine](StoreChecked checked) {
            if (checked.showsRestore() && !checked.isBackup)
                qWarning("The store is an earlier copy, so everything is paused. Its audit now has what ran since.");
            engine.report(std::move(checked));
        };
        const bool isTakeover = options.tenure && options.tenure->isTakeover();
        parts->workers.storeCheck().begin(parts->configuration->toolkit(), lineage, isTakeover, report);
    }
    if (const Result<> recovered = engine.recover(); !recovered) {
        parts->workers.finish();
        return recovered.error();
    }
    engine.moveToThread(&parts->engineThread);
    if (options.scope == Scope::Everything)
        QMetaObject::invokeMethod(
            &engine, [&engine, workspace = std::move(options.workspace)] { nudgeOnEdits(engine, workspace); });
    parts->engineThread.setObjectName("engine");
    parts->engineThread.start();
    return std::unique_ptr<Host>(new Host(std::move(parts)));
}

Host::~Host()
{
    Engine& engine = m_parts->engine;
    QMetaObject::invokeMethod(
        &engine, [&engine] { engine.halt(); }, Qt::BlockingQueuedConnection);
    m_parts->workers.finish();
    QMetaObject::invokeMethod(
        &engine,
        [&engine, home = QThread::currentThread()] {
            engine.halt();
            qDeleteAll(engine.findChildren<QFileSystemWatcher*>());
            engine.moveToThread(home);
        },
        Qt::BlockingQueuedConnection);
    m_parts->engineThread.quit();
    m_parts->engineThread.wait();
    m_parts->workers.finish();
}

std::unique_ptr<Connection> Host::connect(const Actor& actor)
{
    const auto link = [this] {
        const std::scoped_lock lock(m_parts->linkMutex);
        return m_parts->readOnlyLink;
    };
    return std::make_unique<TowerConnection>(std::make_unique<EmbeddedConnection>(m_parts->engine, actor), actor,
                                             TowerSetting{[this] { return config(); }, link, m_parts->clock,
                                                          m_parts->environment,
                                                          [this](const Actor& asker) { return pairPhone(asker); }});
}

Monitor& Host::monitor()
{
    return m_parts->monitor;
}

Tenure* Host::tenure() const
{
    return m_parts->tenure;
}

bool Host::mayAct() const
{
    return !tenure() || tenure()->holds();
}

void Host::noteStandbys(bool hasStandbys, const QString& warning)
{
    m_parts->configuration->noteStandbys(hasStandbys);
    if (std::exchange(m_parts->warning, warning) != warning)
        m_parts->engine.warn(warning);
}

bool Host::serversAgree() const
{
    return m_parts->warning.isEmpty();
}

void Host::onEngineThread(std::function<void()> work)
{
    QMetaObject::invokeMethod(&m_parts->engine, std::move(work), Qt::QueuedConnection);
}

QByteArray Host::siteName() const
{
    return tenure() ? m_parts->store->lineage().tags.front().toUtf8() : publicUrl().toEncoded();
}

void Host::offerReadOnlyLink(const QString& link)
{
    const std::scoped_lock lock(m_parts->linkMutex);
    m_parts->readOnlyLink = link;
}

QUrl Host::publicUrl() const
{
    const QUrl configured = config()->publicUrl;
    const std::scoped_lock lock(m_parts->linkMutex);
    return configured.isEmpty() ? m_parts->advertised : configured;
}

void Host::advertise(const QUrl& base)
{
    const std::scoped_lock lock(m_parts->linkMutex);
    m_parts->advertised = base;
}

QString Host::cardLink(const ActionId& id) const
{
    const QUrl base = publicUrl();
    return base.isEmpty() ? QString() : base.toString(QUrl::FullyEncoded) + "inbox/" + id.text;
}

SingleUseCodes<Actor>& Host::pairings()
{
    return m_parts->pairings;
}

Timestamp Host::now() const
{
    return m_parts->clock();
}

Result<Pairing> Host::pairPhone(const Actor& actor)
{
    if (actor.role == Role::Agent)
        return Error{ErrorCode::Forbidden, "Only a person can pair a phone, and this token has the role agent."};
    const QUrl base = publicUrl();
    if (base.isEmpty()) {
        return Error{ErrorCode::Unavailable,
                     R"(A phone cannot reach this workspace. Run "belay serve" for it, at an address that the phone )"
                     "can open."};
    }
    const QString code = newSecret();
    const Timestamp expiresAt = m_parts->pairings.keep(actor.name, code, actor, now());
    return Pairing{base.toString(QUrl::FullyEncoded) + "pair/" + code, expiresAt};
}

void Host::wake(const QStringList& work)
{
    m_parts->engine.wake(work);
}

std::shared_ptr<const Config> Host::config() const
{
    const std::shared_ptr<const Toolkit> toolkit = m_parts->configuration->toolkit();
    return {toolkit, &toolkit->config};
}

} // namespace belay
