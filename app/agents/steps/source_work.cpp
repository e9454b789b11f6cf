#include "app/agents/steps/source_work.h"

#include "app/platform/logging/guarded.h"
#include "models/base/text.h"

namespace belay {
namespace {

/// A client that hangs up leaves its request in the line, so its connections do not bound their number.
constexpr std::size_t mostWaitingForClient = 1'000;

struct Room
{
    int inAll = 1;
    int forOneAsker = 1;
};

Room roomFor(Use use)
{
    switch (use) {
    case Use::Read:
    case Use::Survey:
        return {8, 4};
    case Use::Widget:
        return {2 * maxWidgets, maxWidgets};
    case Use::Preview:
        return {4, 1};
    // An execution cannot be called off once its source has it, so the others wait here and not for a lock there.
    case Use::Execution:
    case Use::OutsideExecution:
        break;
    }
    return {};
}

bool isExecution(Use use)
{
    return use == Use::Execution || use == Use::OutsideExecution;
}

} // namespace

SourceWork::SourceWork(const LiveConfiguration& configuration) : m_configuration(configuration)
{
    m_threads.setObjectName("sources");
    // The lines are the limit. One of the pool's own would let a hung source hold up the others.
    m_threads.setMaxThreadCount(unboundedThreads);
}

void SourceWork::start(SourceTask task, Work work, Refusal refuse)
{
    const std::shared_ptr<const Toolkit> toolkit = m_configuration.toolkit();
    const Result<const Catalog::Entry*> entry = toolkit->catalog.source(task.source);
    const Asker::Kind kind = task.asker.kind;

    std::unique_lock lock(m_mutex);
    if (m_finishing && !isExecution(task.use))
        return;
    Line& line = m_lines[{entry ? (*entry)->config.name : QString(), task.use, kind == Asker::Kind::Operator}];
    line.use = task.use;
    auto share = std::ranges::find(line.shares, task.asker.name, &Share::asker);
    if (share == line.shares.end())
        share = line.shares.insert(share, Share{task.asker.name});
    if (kind != Asker::Kind::Session && share->waiting.size() >= mostWaitingForClient) {
        lock.unlock();
        return refuse({ErrorCode::LimitExceeded,
                       QString("You already have the limit of %1 waiting for this source. Try again soon.")
                           .arg(counted(mostWaitingForClient, "request"))});
    }
    share->waiting.push_back({std::move(task), std::move(work), std::move(refuse)});
    admit(line);
}

void SourceWork::dropStopped()
{
    std::vector<Job> dropped;
    {
        const std::scoped_lock lock(m_mutex);
        for (auto& [key, line] : m_lines) {
            for (Share& share : line.shares) {
                for (Job& job : std::exchange(share.waiting, {})) {
                    if (job.task.asker.stop.stop_requested())
                        dropped.push_back(std::move(job));
                    else
                        share.waiting.push_back(std::move(job));
                }
            }
            line.shares.remove_if([](const Share& share) { return share.running == 0 && share.waiting.empty(); });
            admit(line);
        }
    }
    for (const Job& job : dropped)
        job.refuse(calledOff());
}

void SourceWork::finish()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_finishing = true;
        for (auto& [key, line] : m_lines) {
            for (Share& share : line.shares) {
                if (!isExecution(line.use))
                    share.waiting.clear();
            }
        }
    }
    m_threads.waitForDone();
}

void SourceWork::admit(Line& line)
{
    while (std::optional<Admitted> next = takeNext(line))
        m_threads.start([this, &line, first = *std::move(next)]() mutable { serve(line, std::move(first)); });
}

std::optional<SourceWork::Admitted> SourceWork::takeNext(Line& line)
{
    const Room room = roomFor(line.use);
    if (line.running == room.inAll)
        return std::nullopt;
    const auto next = std::ranges::find_if(line.shares, [&room](const Share& share) {
        return share.running < room.forOneAsker && !share.waiting.empty();
    });
    if (next == line.shares.end())
        return std::nullopt;
    ++line.running;
    ++next->running;
    Admitted admitted{next, std::move(next->waiting.front())};
    next->waiting.pop_front();
    return admitted;
}

/// A thread goes on with the job that its own makes room for. The pool, which takes it for busy, would start another.
void SourceWork::serve(Line& line, Admitted first)
{
    for (std::optional<Admitted> next = std::move(first); next;) {
        const Admitted current = *std::move(next);
        guarded(
            "work on a source", [&] { perform(current.job); }, current.job.refuse);
        const std::scoped_lock lock(m_mutex);
        --line.running;
        if (--current.share->running == 0 && current.share->waiting.empty())
            line.shares.erase(current.share);
        else
            line.shares.splice(line.shares.end(), line.shares, current.share);
        next = takeNext(line);
    }
}

void SourceWork::perform(const Job& job)
{
    const std::stop_token& stop = job.task.asker.stop;
    if (stop.stop_requested())
        return job.refuse(calledOff());
    const std::shared_ptr<const Toolkit> toolkit = m_configuration.toolkit();
    if (job.task.use == Use::Survey && toolkit->catalog.sources().size() > 1)
        job.work(supervised(m_surveys.viewOf(toolkit->catalog), stop, m_failed));
    else
        job.work(supervised(toolkit->catalog, stop, m_failed));
}

} // namespace belay
