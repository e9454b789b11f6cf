#pragma once

#include "app/engine/loop/adapters.h"

#include <set>

namespace belay {

/// An automation's name, for the next reading of its watch.
using WatchId = Id<struct WatchTag>;
using Reviewable = std::variant<SessionId, ActionId, AutomationId, WatchId>;

/// Starts the steps that committed records make due, each once, and knows their deadlines. Nothing here is stored:
/// a new engine derives it all from the records. It belongs to the engine's thread.
class Scheduler
{
public:
    /// A step's last input carries the step's key, which goes to `finish` once that input is committed.
    using Report = std::function<void(Input input, QString stepKey)>;

    /// Unless `advancesAll`, work stays dormant until it is woken.
    Scheduler(Workers& workers, bool advancesAll, Report report, Workers::Stream stream);

    /// Each names a session, or an action outside any session.
    void wake(const QString& work);
    [[nodiscard]] bool isDormant(const QString& work) const;

    void finish(const QString& stepKey);
    void advance(const State& state, const Session& session);
    void advance(const State& state, const ActionRecord& record);
    /// Only an engine that advances all work keeps schedules and watches. `plan` is null if it has been removed.
    void advance(const State& state, const AutomationId& id, const AutomationPlan* plan, Timestamp now);
    /// Unless its last reading is still under way.
    void readWatch(const AutomationPlan* plan, Timestamp now);

    /// Stops the steps that these records no longer want. One that a pause stopped is due again on resume.
    /// Only the tool calls of the `changed` sessions are looked at, since thousands of others may wait in line.
    void callOff(const State& state, const std::set<SessionId>& changed);

    /// Whoever is no operator has requests previewed only until `callOffRequests`.
    [[nodiscard]] Asker askerOf(const Actor& actor) const;
    void callOffRequests();

    /// From here on no step starts.
    void halt() { m_halted = true; }
    /// The same, and those that still wait for their turn are dropped, since another engine has taken them up.
    void abandon();

    [[nodiscard]] std::optional<Timestamp> nextDeadline() const;
    /// Forgets the deadlines that have come, and names whose they were.
    std::vector<Reviewable> takeDue(Timestamp now);

private:
    struct UnderWay
    {
        std::function<bool(const State&)> isWanted; ///< Empty for a step that is never called off.
        std::stop_source stop;
    };

    void cancelIfOver(const Agent& agent);
    void start(const CallModel& step);
    void start(const RunTool& step);
    void start(const Authorize& step);
    void start(const Execute& step);
    /// Empty if the step is already under way.
    Workers::Report claim(const QString& stepKey, const UnderWay& step = {});
    void setDeadline(const Reviewable& id, std::optional<Timestamp> deadline);

    Workers& m_workers;
    bool m_advancesAll;
    bool m_halted = false;
    Report m_report;
    Workers::Stream m_stream;
    std::set<QString> m_awake;
    std::map<QString, UnderWay> m_underWay;
    std::stop_source m_requests;
    std::map<AgentId, int> m_streamingTurns;
    std::map<Reviewable, Timestamp> m_deadlineOf;
    std::set<std::pair<Timestamp, Reviewable>> m_deadlines;
};

/// The work that an action belongs to, for `wake`.
QString workOf(const Action& action);

} // namespace belay
