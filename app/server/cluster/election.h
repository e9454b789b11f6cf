#pragma once

#include "app/server/cluster/standing.h"
#include "app/server/cluster/term.h"

#include <QSemaphore>

namespace belay {

/// Watches the lease from a thread of its own, takes it when it is free, and keeps it for a `Term`.
class Election : public QThread
{
public:
    /// `report` is called on that thread whenever the standing changes.
    Election(NodeOptions options, std::function<void(const Standing&)> report);
    ~Election() override;

    /// Makes the store ready, and starts the thread.
    Result<> begin();
    /// Retires a term and gives the lease up. The thread then finishes.
    void withdraw();

private:
    /// Tells a state that lasts from one that passes.
    class Spell
    {
    public:
        void note(bool holds, Milliseconds at = timeSinceBoot());
        [[nodiscard]] bool hasLasted(Milliseconds time) const { return m_since && timeSinceBoot() - *m_since > time; }

    private:
        std::optional<Milliseconds> m_since;
    };

    void run() override;
    void lead();
    void stepDown();
    void standBy();
    [[nodiscard]] bool hasKeyOf(const LeaseState& lease);
    void followEdits(const LeaseState& lease);
    [[nodiscard]] QString disagreementWith(const LeaseState& lease) const;
    [[nodiscard]] bool mayTake(const LeaseState& lease) const;
    void take(const LeaseState& lease);
    void meetOthers();
    [[nodiscard]] bool anotherServerHas(const ServerSetup& setup) const;
    [[nodiscard]] Roster roster();
    /// Runs a call to the store, and notes whether that can be reached.
    auto ask(const auto& call) -> decltype(call());
    void warn(const QString& warning);
    void publish(Standing standing);

    NodeOptions m_options;
    std::function<void(const Standing&)> m_report;
    Lease m_lease;
    SharedFiles m_files;
    ServersKey m_key;
    QSemaphore m_nudges;
    std::atomic<bool> m_isWithdrawn = false;

    std::unique_ptr<Term> m_term; ///< It may take a while to end, and no other begins until it has.
    bool m_leads = false;
    qint64 m_ownEpoch = -1;
    Milliseconds m_restsUntil{0};
    QString m_startFailure;

    std::optional<LeaseState> m_lastSeen;
    std::optional<Milliseconds> m_lastHeld; ///< When it last knew that some server held the lease.
    bool m_hasSeenLeader = false;
    QString m_followedFiles; ///< The files as they were at the start, or when they last agreed with the store.
    std::vector<ServerNote> m_others;
    std::optional<Milliseconds> m_metAt;
    Spell m_outage;
    Spell m_disagreement;
    QString m_storeFailure;
    QString m_warning;
    Standing m_standing;
};

} // namespace belay
