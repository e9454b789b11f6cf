#pragma once

#include "app/engine/loop/engine.h"
#include "tests/engine/rules/memory_store.h"
#include "tests/engine/rules/world.h"

#include <QRandomGenerator>

namespace belay::test {

/// Plays operators, models, tools and sources against the real engine, on one thread: in any order, with late and
/// doubled results, a clock that jumps both ways, failed commits and restarts. The seed decides everything.
class Simulator final : private Workers
{
public:
    explicit Simulator(quint32 seed);
    ~Simulator() override;
    Q_DISABLE_COPY_MOVE(Simulator)

    void move();
    /// Only what is stored survives, and an execution that was under way may have reached its source.
    void restart();
    /// Each round is what the engine's thread has queued by then. No timer fires, so real time plays no part.
    void runEngine(int rounds);

    /// With an even seed, a rule allows everything and another needs two leads for any quantity above 0.
    bool hasTeamRules = false;
    MemoryStore store;
    /// How often each action has really changed its source, whatever the engine was told.
    std::map<ActionId, int> writes;
    QStringList publishedHashes;
    /// What the engine logged as a fault of its own, and what it did before the store said so.
    QStringList faults;

private:
    struct Task
    {
        std::function<void()> finish;
        std::optional<Action> executes;
    };

    void start(const CallModel& step, Report report, Stream stream) override;
    void start(const RunTool& step, std::stop_token stop, Report report) override;
    void start(const Execute& step, std::stop_token stop, Report report) override;
    void preview(const Asker& asker, const Intent& intent, Callback<Proposal> done) override;
    // Work that is called off reports all the same, as when it wins the race.
    void cancel(const TurnId& /*id*/) override { }
    void cancel(const ActionId& /*id*/) override { }
    void dropStopped() override { }
    // No move leads to these.
    void emptyReceipts(const QString& /*source*/, const std::vector<ActionId>& /*ids*/,
                       Callback<Done> /*done*/) override
    { }
    void check(const Asker& asker, const Json& spec, Callback<DashboardSpec> done) override;
    void answer(const Actor& actor, const Query& query, Callback<Json> done) override;
    void readWatch(const AutomationId& /*id*/, const WatchQuery& /*watch*/, Report /*report*/) override { }
    void reconfigure() override { }
    void announceTo(Announce /*announce*/) override { }

    int below(qsizetype bound) { return m_random.bounded(static_cast<int>(bound)); }
    QString newText() { return QString::number(m_random.generate64(), 36); }
    void reportLater(Report report, Input result);
    [[nodiscard]] bool hasReceipt(const Action& action) const;
    void write(const Action& action);
    Execution execute(const Action& action);
    void operate();
    Actor senderOf(const Command& command);
    void submit(const Command& command);

    QRandomGenerator m_random;
    Timestamp m_now{std::chrono::hours(480'000)};
    FixedConfiguration m_configuration;
    HistoryReaders m_readers{store};
    std::vector<Task> m_tasks;
    std::unique_ptr<Engine> m_engine;
};

} // namespace belay::test
