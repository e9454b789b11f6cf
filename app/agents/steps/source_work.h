#pragma once

#include "app/agents/steps/live_configuration.h"
#include "app/agents/steps/source_views.h"

#include <QThreadPool>

#include <deque>
#include <list>

namespace belay {

enum class Use {
    Read,
    Survey, ///< Lists what every source has, and does not wait long for any one.
    Widget,
    Preview,
    Execution,
    OutsideExecution, ///< Reaches no source, and only hands its rows on.
};

struct SourceTask
{
    Asker asker;
    Use use = Use::Read;
    QString source; ///< Empty for the only one, or for several.
};

/// Runs the work that blocks on sources. Each source has a line for each use, and operators have lines of their own,
/// so work only ever waits for its like. Within a line the askers take turns. Any thread may use it.
class SourceWork
{
public:
    using Work = std::function<void(const Catalog&)>;
    using Refusal = std::function<void(const Error&)>;

    explicit SourceWork(const LiveConfiguration& configuration);

    /// Only before the first piece of work.
    void reportFailuresTo(SourceFailed failed) { m_failed = std::move(failed); }

    /// Calls one of the two, unless `finish` comes first, and `refuse` also if `work` throws. The catalog's reads and
    /// previews end when the asker stops.
    void start(SourceTask task, Work work, Refusal refuse);

    template<class T>
    void run(const SourceTask& task, std::function<Result<T>(const Catalog&)> work, Callback<T> done)
    {
        start(
            task, [work = std::move(work), done](const Catalog& catalog) { done(work(catalog)); }, done);
    }

    /// Refuses the waiting work whose asker has stopped.
    void dropStopped();
    /// Forgets all waiting work but executions, and blocks until the rest is done.
    void finish();

private:
    struct Job
    {
        SourceTask task;
        Work work;
        Refusal refuse;
    };

    /// One asker's part of a line.
    struct Share
    {
        QString asker;
        int running = 0;
        std::deque<Job> waiting;
    };

    struct Line
    {
        Use use = Use::Read;
        int running = 0;
        std::list<Share> shares; ///< Whose turn it is comes first.
    };

    struct Admitted
    {
        std::list<Share>::iterator share;
        Job job;
    };

    // These two need the lock.
    void admit(Line& line);
    static std::optional<Admitted> takeNext(Line& line);
    void serve(Line& line, Admitted first);
    void perform(const Job& job);

    const LiveConfiguration& m_configuration;
    Surveys m_surveys;
    SourceFailed m_failed = [](const QString& /*source*/, ErrorCode /*code*/) {};
    std::mutex m_mutex;
    std::map<std::tuple<QString, Use, bool>, Line> m_lines; ///< By source, use, and whether it is the operators'.
    bool m_finishing = false;
    QThreadPool m_threads; ///< Last, so that its work ends before what that uses.
};

} // namespace belay
