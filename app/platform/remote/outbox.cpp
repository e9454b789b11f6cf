#include "app/platform/remote/outbox.h"

namespace belay::wire {
namespace {

constexpr auto readRetryDelay = std::chrono::milliseconds(250);
constexpr int requestWindow = maxRequestsInFlight / 2;

bool mayPass(const Error& error)
{
    return error.code == ErrorCode::Unavailable || error.code == ErrorCode::Storage || error.code == ErrorCode::Timeout;
}

Error notSent(const Error& why)
{
    return {why.code, why.message + " The command was not sent."};
}

Error fateUnknown(const Error& why)
{
    return {ErrorCode::Disconnected,
            why.message + " It is unknown whether the command took effect: look before you repeat it."};
}

} // namespace

void Outbox::add(ClientRequest request, Callback<Json> done)
{
    const qint64 number = request.number = ++m_lastNumber;
    Entry& entry = m_entries[number] = {pack(request), std::move(done), !request.id.isEmpty()};
    if (request.name == QLatin1String(ApproveAction::name))
        entry.approves = {stringIn(member(request.arguments, "id"))};

    if (entry.message.size() > maxRequestBytes)
        fail(number, {ErrorCode::LimitExceeded, "The request is larger than the limit of 4 MiB."});
    else if (m_closed)
        fail(number, *m_outage);
    else if (m_outage && entry.isCommand)
        fail(number, notSent({ErrorCode::Disconnected, m_outage->message}));
    else if (m_outage)
        retryRead(number, *m_outage);
    else
        flush();
}

void Outbox::settle(Reply reply)
{
    const auto found = m_entries.find(reply.number);
    if (found == m_entries.end() || found->second.stage != Stage::Sent)
        return;
    --m_inFlight;
    if (Entry& entry = found->second; !entry.isCommand && !entry.triedBefore && reply.error && mayPass(*reply.error)) {
        retryRead(reply.number, *reply.error);
        return flush();
    }
    const Callback<Json> done = std::move(found->second.done);
    m_entries.erase(found);
    flush();
    done(reply.error ? Result<Json>(*reply.error) : Result<Json>(std::move(reply.result)));
}

void Outbox::open(std::function<void(const QByteArray&)> send)
{
    m_outage.reset();
    std::vector<qint64> approvalsInDoubt;
    for (auto& [number, entry] : m_entries) {
        if (!entry.approves.isEmpty() && entry.triedBefore && entry.stage == Stage::Waiting)
            approvalsInDoubt.push_back(number);
    }
    for (const qint64 number : approvalsInDoubt)
        inquire(number);
    m_send = std::move(send);
    flush();
}

void Outbox::suspend()
{
    m_send = nullptr;
    m_inFlight = 0;
    for (auto& [number, entry] : m_entries) {
        if (entry.stage == Stage::Sent)
            entry.stage = Stage::Waiting;
    }
}

void Outbox::interrupt(const Error& why)
{
    m_outage = why;
    m_lineExpected = false;
    for (const qint64 number : numbers()) {
        Entry& entry = m_entries.at(number);
        if (entry.stage == Stage::Resting || entry.stage == Stage::Inquiring)
            continue;
        if (!entry.isCommand)
            retryRead(number, why);
        else if (entry.stage == Stage::Sent)
            entry.triedBefore = true;
        else if (!entry.triedBefore)
            fail(number, notSent(why));
    }
    suspend();
}

void Outbox::abandon(const Error& why)
{
    m_outage = why;
    for (const qint64 number : numbers()) {
        const Entry& entry = m_entries.at(number);
        fail(number, entry.isCommand && (entry.triedBefore || entry.stage == Stage::Sent) ? fateUnknown(why) : why);
    }
    suspend();
}

void Outbox::close(const Error& why)
{
    m_closed = true;
    abandon(why);
}

void Outbox::flush()
{
    for (auto& [number, entry] : m_entries) {
        if (!m_send || m_inFlight >= requestWindow)
            return;
        if (entry.stage == Stage::Waiting) {
            entry.stage = Stage::Sent;
            ++m_inFlight;
            m_send(entry.message);
        }
    }
}

void Outbox::retryRead(qint64 number, const Error& failure)
{
    Entry& entry = m_entries.at(number);
    if (std::exchange(entry.triedBefore, true))
        return fail(number, failure);
    entry.stage = Stage::Resting;
    QTimer::singleShot(readRetryDelay, Qt::PreciseTimer, this, [this, number] {
        if (!m_entries.contains(number))
            return;
        if (m_outage && !m_lineExpected)
            return fail(number, *m_outage);
        m_entries.at(number).stage = Stage::Waiting;
        flush();
    });
}

/// An approval that was in flight when the line broke must not take effect late. Once its action is decided it
/// cannot, and sending it again only fetches the first reply, or the news that someone else decided.
void Outbox::inquire(qint64 number)
{
    Entry& entry = m_entries.at(number);
    entry.stage = Stage::Inquiring;
    add(requestFor(GetAction{entry.approves}), [this, number](const Result<Json>& action) {
        if (!m_entries.contains(number))
            return;
        if (!action)
            return fail(number, fateUnknown(action.error()));
        if (member(*action, "status") == encode(ActionStatus::Proposed)) {
            return fail(
                number,
                {ErrorCode::Disconnected,
                 "The connection was lost before the approval arrived. The action still waits for a decision."});
        }
        m_entries.at(number).stage = Stage::Waiting;
        flush();
    });
}

void Outbox::fail(qint64 number, const Error& error)
{
    Callback<Json> done = std::move(m_entries.extract(number).mapped().done);
    QMetaObject::invokeMethod(
        this, [done = std::move(done), error] { done(error); }, Qt::QueuedConnection);
}

std::vector<qint64> Outbox::numbers() const
{
    std::vector<qint64> all;
    all.reserve(m_entries.size());
    for (const auto& [number, entry] : m_entries)
        all.push_back(number);
    return all;
}

} // namespace belay::wire
