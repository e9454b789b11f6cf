#pragma once

#include "app/agents/offline/offline_model.h"
#include "app/config/config.h"
#include "app/server/host/single_use_codes.h"
#include "app/server/host/tenure.h"
#include "models/client/connection.h"

#include <QProcessEnvironment>

#include <memory>

namespace belay {

class Monitor;

/// Which stored work an engine carries on with.
enum class Scope {
    Everything,
    Requested, ///< Only the sessions and actions that its commands name, as suits one command at a terminal.
};

struct HostOptions
{
    QString workspace;
    Scope scope = Scope::Everything;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    std::function<Timestamp()> clock = currentTime; ///< Called from any thread.
    OfflineReplier offlineReplier = offlineReply;   ///< What answers as `mock`.
    Tenure* tenure = nullptr;                       ///< For a store that servers share. It must outlive the host.
};

/// A workspace's engine with its threads, store and adapters. It holds the workspace's lock. Destroying it lets
/// executions under way finish and leaves all other work on disk for the next start.
class Host
{
public:
    /// Fails with `Conflict` when another process holds the lock.
    static Result<std::unique_ptr<Host>> start(HostOptions options);
    ~Host();

    /// An embedded connection that acts as `actor` and belongs to the calling thread. It must not outlive the host.
    [[nodiscard]] std::unique_ptr<Connection> connect(const Actor& actor);

    /// Widens `Scope::Requested` to these sessions and actions, which a client asked of an earlier engine. Any thread
    /// may call this.
    void wake(const QStringList& work);

    /// The last valid `belay.json`; the engine reads the file again when it changes. Any thread may call this.
    [[nodiscard]] std::shared_ptr<const Config> config() const;

    Monitor& monitor();

    /// Null unless servers share the store.
    [[nodiscard]] Tenure* tenure() const;
    /// False once another server may have taken over. Any thread may call this.
    [[nodiscard]] bool mayAct() const;
    /// `warning` names those that disagree about the configuration.
    void noteStandbys(bool hasStandbys, const QString& warning);
    [[nodiscard]] bool serversAgree() const;
    /// Runs `work` between two batches.
    void onEngineThread(std::function<void()> work);
    /// Tells this workspace from others that a browser may visit, and is the same on all of its servers.
    [[nodiscard]] QByteArray siteName() const;

    /// What `GetReadOnlyLink` gives; empty for none. Any thread may call this.
    void offerReadOnlyLink(const QString& link);

    /// Where people reach the server: `public_url`, or else what was advertised, or else nothing. Any thread may call
    /// these.
    [[nodiscard]] QUrl publicUrl() const;
    void advertise(const QUrl& base);
    /// The card's page. It holds no token, and is empty without an address.
    [[nodiscard]] QString cardLink(const ActionId& id) const;
    /// Who asked for each link that `PairPhone` gave.
    SingleUseCodes<Actor>& pairings();
    [[nodiscard]] Timestamp now() const;

private:
    Result<Pairing> pairPhone(const Actor& actor);

    struct Parts;
    explicit Host(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> m_parts;
};

} // namespace belay
