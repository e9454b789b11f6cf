#pragma once

#include "app/engine/loop/batch.h"
#include "app/engine/loop/callers.h"
#include "app/engine/loop/housekeeper.h"
#include "app/engine/loop/scheduler.h"
#include "app/engine/loop/stager.h"
#include "app/engine/loop/tally.h"
#include "app/engine/store/history_readers.h"
#include "app/engine/store/store.h"

#include <QRandomGenerator>
#include <QTimer>

namespace belay {

/// The commit loop. It takes whatever has arrived as one batch and then, always in this order, decides, commits,
/// publishes and replies, and starts steps. It lives on a thread of its own.
class Engine : public QObject
{
    Q_OBJECT

public:
    struct Parts
    {
        Store& store;
        HistoryReaders& readers;
        Configuration& configuration;
        Workers& workers;
        std::function<Timestamp()> clock;
        bool advancesAll = true;
        std::function<QString(int length)> randomText = belay::randomText;
        std::function<int(int bound)> randomBelow = [](int bound) {
            return QRandomGenerator::system()->bounded(bound);
        };
        /// Once it is false, another engine may have the store, and this one starts and commits nothing more.
        std::function<bool()> mayAct = [] { return true; };
        /// Called when a batch has written files, before its commit, and again if they are put back.
        std::function<Result<>()> shareFiles = [] { return Result<>(Done{}); };
    };

    explicit Engine(Parts parts);

    /// Loads the live work and queues what continues it. Call it once, before moving the engine to its thread.
    Result<> recover();

    // Any thread may call these six. Their callbacks come from the engine's thread or a reader's.
    void submit(const Actor& actor, const CommandId& id, Command command, Callback<Json> done);
    void fetch(const Actor& actor, Query query, Callback<Json> done);
    /// Carries on with these sessions, or actions outside any session, as if a command had named them.
    void wake(const QStringList& work);
    /// Makes the engine look at the configuration.
    void nudge();
    /// See Overview::warning.
    void warn(const QString& warning);
    /// It is decided before all else that waits, and if given before `recover`, before any stored work goes on.
    void report(StoreChecked checked);

    /// Starts no more steps, and commits what has been reported. Only on the engine's thread.
    void halt();

signals:
    void updated(const std::shared_ptr<const belay::Update>& update);
    void streamed(const belay::Delta& delta);
    /// Before anybody hears of what the commit held.
    void commitEnded(bool succeeded, double seconds);
    /// A commit may or may not have been made, so the live state cannot be trusted. Only a new engine can go on.
    void lostTrack(const belay::Error& why);

private:
    void post(std::function<void()> work);
    void read(const Actor& actor, const Query& query, const Callback<Json>& done);
    void enqueue(Arrival arrival);
    void runSoon();
    void runBatch();
    void decideBatch();
    bool stageRows();

    void review(Timestamp now);
    void reviewAutomations(std::vector<Arrival>& reviews) const;
    void decideRequest(Batch& batch, Arrival& arrival, Timestamp now);
    Result<> applyToFiles(Batch& batch, const Command& command, const Actor& actor);
    void previewFor(Arrival arrival, const Intent& intent);
    void checkSpecOf(Arrival arrival);

    Context contextFor(const QString& work, Timestamp now);

    void commit(Batch& batch, Timestamp now);
    Result<> write(Change& change, const std::vector<StoredReply>& replies, Timestamp now);
    Result<> write(const std::function<Result<>()>& work);
    void probeStore();
    void abandon(Batch& batch, const Error& error);
    void advance(const std::set<SessionId>& sessions, const std::set<ActionId>& actions);

    void publish(Update update);
    void replyTo(const Batch& batch, const std::vector<StoredReply>& replies);
    void armTimer();
    [[nodiscard]] Overview overview() const;
    [[nodiscard]] Overview overviewFor(const Actor& actor) const;

    Parts m_parts;
    std::unique_ptr<History> m_history;
    Scheduler m_scheduler;
    QTimer m_timer;
    QTimer m_probeTimer{this};
    Callers m_callers;
    Housekeeper m_housekeeper;
    Stager m_stager{m_parts.store};

    State m_live;
    qint64 m_lastNumber = 0;
    Timestamp m_reviewedAt;
    Tally m_tally;
    QString m_storeProblem;
    QString m_warning;
    Overview m_published;

    std::vector<Arrival> m_arrivals;
    std::vector<std::function<void()>> m_afterBatch;
    bool m_batchQueued = false;
    /// Stored work goes on only once recovery is on disk, lest an action that may run just once be sent again.
    bool m_recovering = true;
};

} // namespace belay
