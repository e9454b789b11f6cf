#pragma once

#include "app/server/cluster/node_options.h"
#include "app/server/cluster/shared_files.h"

#include <QThread>

#include <mutex>
#include <stop_token>

namespace belay {

/// A monotonic clock that also counts the time for which the machine was suspended.
Milliseconds timeSinceBoot();

/// What the leader has learned of the other servers.
struct Roster
{
    bool hasStandbys = false;
    QString warning;
};

/// One spell of leading: an engine and its server, on a thread of their own, from a start as after any restart until
/// the lease is lost or given up. Any thread may use it.
class Term : public QThread, public Tenure
{
public:
    /// `taken` is the lease as it was just taken, which counts until `deadline` on `timeSinceBoot`. `nudge` is called
    /// when the lease's row should be written soon.
    Term(NodeOptions options, ServersKey key, const LeaseState& taken, Milliseconds deadline, bool isTakeover,
         const SharedFiles& files, std::function<void()> nudge);
    ~Term() override;

    /// A lease that has run out stays so, since steps were skipped meanwhile.
    void extend(Milliseconds deadline);
    [[nodiscard]] Milliseconds remaining() const;
    /// Answers the requests under way, and then ends. In a hurry it ends within about a second, whatever they do.
    void retire(bool hurries);
    void heed(const Roster& roster);

    /// Where it takes relays; 0 until it does.
    [[nodiscard]] quint16 port() const { return m_port; }
    [[nodiscard]] ServerSetup setup() const;
    /// Why it ended early, if it did.
    [[nodiscard]] std::optional<Error> failure() const;

    [[nodiscard]] bool holds() const override { return remaining() > Milliseconds(0); }
    [[nodiscard]] Result<std::unique_ptr<Store>> openFenced(const QString& folder) const override;
    [[nodiscard]] bool isTakeover() const override { return m_isTakeover; }
    void end(const Error& why) override;
    Result<> shareFiles() override { return publishFiles(true); }
    [[nodiscard]] QByteArray told() const override;
    void noteTold(const QByteArray& cursors, bool isUrgent) override;

private:
    void run() override;
    void serve(Host& host, Timestamp startedAt);
    void keepHouse(Host& host, Server& server);
    Result<> publishFiles(bool isEdit);

    NodeOptions m_options;
    qint64 m_epoch;
    ServersKey m_key;
    bool m_isTakeover;
    std::function<void()> m_nudge;
    std::stop_source m_stop; ///< Ends every wait for the store.
    std::atomic<quint16> m_port = 0;
    std::atomic<Milliseconds> m_engineSeen = timeSinceBoot();

    // Only the engine's thread uses these three.
    Lease m_lease;
    SharedFiles m_files;
    SharedFiles m_published;

    mutable std::mutex m_mutex;
    Milliseconds m_deadline;
    std::optional<Milliseconds> m_drainsUntil;
    std::optional<Error> m_failure;
    ServerSetup m_setup;
    QByteArray m_told;
    Roster m_roster;
};

} // namespace belay
