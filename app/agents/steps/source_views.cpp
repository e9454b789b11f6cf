#include "app/agents/steps/source_views.h"

#include "app/platform/logging/guarded.h"

#include <future>

namespace belay {
namespace {

constexpr std::chrono::seconds patienceOfSurvey{2};

class StoppableSource : public Source
{
public:
    StoppableSource(std::shared_ptr<Source> source, std::stop_token stop)
        : m_source(std::move(source)), m_stop(std::move(stop))
    { }

    Result<Ontology> describe() override { return isStopped() ? calledOff() : m_source->describe(); }
    Result<QStringList> hiddenColumns() override { return isStopped() ? calledOff() : m_source->hiddenColumns(); }
    Result<Json> offeredActions() override { return isStopped() ? calledOff() : m_source->offeredActions(); }
    Result<Rows> read(const Read& read) override { return isStopped() ? calledOff() : m_source->read(withStop(read)); }
    Result<> validate(const Plan& plan) override { return isStopped() ? calledOff() : m_source->validate(plan); }

    std::unique_ptr<BatchReader> batch(int percent, const std::stop_token& stop) override
    {
        return m_source->batch(percent, m_stop.stop_possible() ? m_stop : stop);
    }

    Result<Preview> preview(const Plan& plan) override
    {
        return isStopped() ? calledOff() : m_source->preview(withStop(plan));
    }

    Execution execute(const ActionId& id, const Plan& plan, const ApprovedRows& approved) override
    {
        if (isStopped())
            return execution::Unavailable{calledOff().message};
        return m_source->execute(id, plan, approved);
    }

    Result<std::optional<RowChanges>> receipt(const ActionId& id) override { return m_source->receipt(id); }
    Result<> emptyReceipt(const ActionId& id) override { return m_source->emptyReceipt(id); }
    Result<std::vector<Receipt>> receiptsSince(Timestamp time) override { return m_source->receiptsSince(time); }
    Result<QStringList> advice(bool hasActions) override { return m_source->advice(hasActions); }

protected:
    [[nodiscard]] bool isStopped() const { return m_stop.stop_requested(); }

private:
    template<class Call>
    [[nodiscard]] Call withStop(Call call) const
    {
        call.stop = m_stop;
        return call;
    }

    std::shared_ptr<Source> m_source;
    std::stop_token m_stop;
};

class SupervisedSource final : public StoppableSource
{
public:
    SupervisedSource(const Catalog::Entry& entry, std::stop_token stop, SourceFailed failed)
        : StoppableSource(entry.source, std::move(stop)), m_name(entry.config.name), m_failed(std::move(failed))
    { }

    Result<Ontology> describe() override { return noted(StoppableSource::describe()); }
    Result<Json> offeredActions() override { return noted(StoppableSource::offeredActions()); }
    Result<Rows> read(const Read& read) override { return noted(StoppableSource::read(read)); }
    Result<Preview> preview(const Plan& plan) override { return noted(StoppableSource::preview(plan)); }

    Execution execute(const ActionId& id, const Plan& plan, const ApprovedRows& approved) override
    {
        Execution outcome = StoppableSource::execute(id, plan, approved);
        if (std::holds_alternative<execution::Unavailable>(outcome) && !isStopped())
            m_failed(m_name, ErrorCode::Unavailable);
        return outcome;
    }

private:
    template<class T>
    Result<T> noted(Result<T> result) const
    {
        const ErrorCode code = result ? ErrorCode::Invalid : result.error().code;
        if (code == ErrorCode::Unavailable || code == ErrorCode::Timeout || code == ErrorCode::Configuration)
            m_failed(m_name, code);
        return result;
    }

    QString m_name;
    SourceFailed m_failed;
};

} // namespace

/// One question to a source, of which only one is ever under way.
template<class T>
class StandingQuestion
{
public:
    /// Empty if it has never been answered, nor is by the deadline.
    std::optional<Result<T>> ask(QThreadPool& threads, std::function<Result<T>()> question,
                                 std::chrono::steady_clock::time_point deadline)
    {
        std::unique_lock lock(m_mutex);
        if (!m_latest.valid() || m_latest.wait_for(Milliseconds(0)) == std::future_status::ready) {
            auto promise = std::make_shared<std::promise<Result<T>>>();
            m_before = std::exchange(m_latest, promise->get_future().share());
            threads.start(
                [promise, question = std::move(question)] { promise->set_value(guarded("a source", question)); });
        }
        const auto latest = m_latest;
        const auto before = m_before;
        lock.unlock();
        if (latest.wait_until(deadline) == std::future_status::ready)
            return latest.get();
        return before.valid() ? std::optional(before.get()) : std::nullopt;
    }

private:
    std::mutex m_mutex;
    std::shared_future<Result<T>> m_latest;
    std::shared_future<Result<T>> m_before;
};

struct Surveys::Answers
{
    StandingQuestion<Ontology> ontology;
    StandingQuestion<Json> actions;
};

namespace {

class SurveyedSource final : public StoppableSource
{
public:
    SurveyedSource(const Catalog::Entry& entry, std::shared_ptr<Surveys::Answers> answers, QThreadPool& threads)
        : StoppableSource(entry.source, {}), m_entry(entry), m_answers(std::move(answers)), m_threads(threads)
    { }

    Result<Ontology> describe() override { return ask(m_answers->ontology, &Source::describe); }
    Result<Json> offeredActions() override { return ask(m_answers->actions, &Source::offeredActions); }

    std::unique_ptr<BatchReader> batch(int percent, const std::stop_token& stop) override
    {
        return StoppableSource::batch(m_wasSlow ? 0 : percent, stop);
    }

private:
    template<class T>
    Result<T> ask(StandingQuestion<T>& question, Result<T> (Source::*call)())
    {
        const auto now = std::chrono::steady_clock::now();
        const auto deadline = now + (m_wasSlow ? Milliseconds(0) : Milliseconds(patienceOfSurvey));
        std::optional<Result<T>> answer = question.ask(
            m_threads, [source = m_entry.source, call] { return std::invoke(call, *source); }, deadline);
        m_wasSlow = std::chrono::steady_clock::now() >= deadline;
        if (answer)
            return *std::move(answer);
        return Error{ErrorCode::Timeout,
                     QString(R"(The source "%1" has not answered yet. Try again, or ask for that source alone.)")
                         .arg(m_entry.config.name)};
    }

    Catalog::Entry m_entry;
    std::shared_ptr<Surveys::Answers> m_answers;
    QThreadPool& m_threads;
    bool m_wasSlow = false; ///< Then it is not waited for a second time.
};

} // namespace

Error calledOff()
{
    return {ErrorCode::Conflict, "It was called off, since an operator paused or stopped the work."};
}

Catalog supervised(const Catalog& catalog, const std::stop_token& stop, const SourceFailed& failed)
{
    return catalog.through(
        [&](const Catalog::Entry& entry) { return std::make_shared<SupervisedSource>(entry, stop, failed); });
}

Surveys::Surveys()
{
    m_threads.setObjectName("surveys");
    m_threads.setMaxThreadCount(unboundedThreads);
}

Catalog Surveys::viewOf(const Catalog& catalog)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_answers, [](const auto& entry) { return entry.first.expired(); });
    return catalog.through([this](const Catalog::Entry& entry) {
        std::shared_ptr<Answers>& answers = m_answers[entry.source];
        if (!answers)
            answers = std::make_shared<Answers>();
        return std::make_shared<SurveyedSource>(entry, answers, m_threads);
    });
}

} // namespace belay
