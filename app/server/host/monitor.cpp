#include "app/server/host/monitor.h"

#include "app/platform/logging/log.h"
#include "models/base/codec.h"
#include "models/base/text.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <atomic>
#include <limits>
#include <mutex>
#include <set>

namespace belay {
namespace {

constexpr std::array outcomeEvents{EventType::ActionExecuted, EventType::ActionFailed,   EventType::ActionStale,
                                   EventType::ActionUnknown,  EventType::ActionRejected, EventType::ActionExpired,
                                   EventType::ActionWithdrawn};

/// Its summary and details stay out, since they may quote what a database or a model service said.
void logAuditEvent(const Event& event)
{
    const bool isTrouble = event.severity == Severity::Danger;
    if (!lcAudit().isEnabled(isTrouble ? QtWarningMsg : QtInfoMsg))
        return;
    QString line = event.typeName() + " seq=" + QString::number(event.seq);
    const auto add = [&line](const char* key, const QString& value) {
        if (!value.isEmpty())
            line += ' ' + QString(key) + '=' + toText(encode(value));
    };
    add("session", event.sessionId.text);
    add("action", event.actionId.text);
    add("code", stringIn(member(event.details, "code")));
    add("actor", event.actor);
    if (isTrouble)
        qCWarning(lcAudit).noquote() << line;
    else
        qCInfo(lcAudit).noquote() << line;
}

} // namespace

struct Monitor::Instruments
{
    /// The values of a label that users name. Each makes a series that is kept for good, so their number is limited.
    class BoundedLabel
    {
    public:
        std::string valueFor(const QString& name)
        {
            constexpr std::size_t mostValues = 50;
            const QString value = shortened(revealInvisible(name), 100);
            const std::scoped_lock lock(m_mutex);
            if (m_values.size() < mostValues)
                m_values.insert(value);
            return m_values.contains(value) ? value.toStdString() : "other";
        }

    private:
        std::mutex m_mutex;
        std::set<QString> m_values;
    };

    using Counters = prometheus::Family<prometheus::Counter>;

    Counters& counters(const char* name, const char* help)
    {
        return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
    }

    prometheus::Gauge& gauge(const char* name, const char* help)
    {
        return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({});
    }

    /// With 0 it only makes the series, so that a rate over the first event is right.
    void count(EventType type, double times)
    {
        const QString name = nameOf(type);
        events.Add({{"type", name.toStdString()}}).Increment(times);
        if (std::ranges::count(outcomeEvents, type) > 0)
            outcomes.Add({{"outcome", name.section('_', 1).toStdString()}}).Increment(times);
    }

    prometheus::Registry registry;
    prometheus::Gauge& cards = gauge("belay_cards_waiting", "Cards that wait for a decision.");
    prometheus::Gauge& cardAge = gauge("belay_oldest_card_age_seconds", "How long the oldest of them has waited.");
    prometheus::Gauge& sessions = gauge("belay_sessions_working", "Sessions in which an agent is at work.");
    Counters& outcomes = counters("belay_action_outcomes_total", "Actions that have ended.");
    Counters& events = counters("belay_events_total", "Events of the audit.");
    Counters& modelCalls = counters("belay_model_calls_total", "Calls that a model has answered.");
    Counters& modelTokens = counters("belay_model_tokens_total", "Tokens of those calls.");
    Counters& sourceErrors = counters("belay_source_errors_total", "Calls that a source could not serve.");
    prometheus::Counter& failedCommits = counters("belay_commit_failures_total", "Commits that failed.").Add({});
    prometheus::Histogram& commitTime =
        prometheus::BuildHistogram()
            .Name("belay_commit_duration_seconds")
            .Help("How long the store took over each commit that succeeded.")
            .Register(registry)
            .Add({}, prometheus::Histogram::BucketBoundaries{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10});

    BoundedLabel models;
    BoundedLabel sources;
    std::atomic<bool> canCommit = true;
};

Monitor::Monitor(std::function<Timestamp()> clock)
    : m_clock(std::move(clock)), m_instruments(std::make_unique<Instruments>())
{
    for (std::size_t index = 0; index < enumNames(EventType{}).size(); ++index) {
        if (const auto type = static_cast<EventType>(index); type != EventType::Unknown)
            m_instruments->count(type, 0);
    }
}

Monitor::~Monitor() = default;

void Monitor::noteEvent(const Event& event)
{
    logAuditEvent(event);
    m_instruments->count(event.type, 1);
    if (event.type != EventType::ModelReplied)
        return;
    const std::string model = m_instruments->models.valueFor(stringIn(member(event.details, "model")));
    m_instruments->modelCalls.Add({{"model", model}}).Increment();
    if (const Result<Usage> usage = decode<Usage>(member(event.details, "usage"))) {
        Instruments::Counters& tokens = m_instruments->modelTokens;
        tokens.Add({{"model", model}, {"direction", "input"}}).Increment(static_cast<double>(usage->inputTokens));
        tokens.Add({{"model", model}, {"direction", "output"}}).Increment(static_cast<double>(usage->outputTokens));
    }
}

void Monitor::noteCommit(bool succeeded, double seconds)
{
    m_instruments->canCommit = succeeded;
    if (succeeded)
        m_instruments->commitTime.Observe(seconds);
    else
        m_instruments->failedCommits.Increment();
}

void Monitor::noteSourceError(const QString& source, ErrorCode code)
{
    qCWarning(lcSources) << "A call to" << source << "failed:" << Error{code, {}};
    m_instruments->sourceErrors
        .Add({{"source", m_instruments->sources.valueFor(source)}, {"code", nameOf(code).toStdString()}})
        .Increment();
}

bool Monitor::canCommit() const
{
    return m_instruments->canCommit;
}

QByteArray Monitor::metrics(const Overview& overview, std::optional<Timestamp> oldestCard)
{
    m_instruments->cards.Set(overview.pendingActions);
    m_instruments->sessions.Set(overview.workingSessions);
    if (oldestCard)
        m_instruments->cardAge.Set(std::max(0.0, std::chrono::duration<double>(m_clock() - *oldestCard).count()));
    else
        m_instruments->cardAge.Set(overview.pendingActions == 0 ? 0.0 : std::numeric_limits<double>::quiet_NaN());
    return QByteArray::fromStdString(prometheus::TextSerializer().Serialize(m_instruments->registry.Collect()));
}

} // namespace belay
