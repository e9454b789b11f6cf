#include "app/server/webhooks/webhooks.h"

#include "app/server/webhooks/run_report.h"
#include "models/base/text.h"
#include "models/client/replies.h"

namespace belay {
namespace {

constexpr std::size_t linesInAMessage = 10;

/// Slack reads `<…>` as a link or a mention, and its imitators read `@name` and `[…](…)` as well.
QString withoutMarkup(QString text)
{
    return text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('@', QStringLiteral("@\u200B"))
        .replace("](", QStringLiteral("]\u200B("));
}

QString chatText(const QString& text)
{
    return withoutMarkup(revealInvisible(shortened(text, 200)));
}

/// From the event, so that it is also known of a proposal that was made before the engine took connections.
QString peopleBehind(const Event& proposal)
{
    const Result<Action> decoded = decode<Action>(proposal.details);
    const Action named = decoded ? *decoded : Action();
    const bool hasRequester = !named.requestedBy.isEmpty() && named.requestedBy != named.proposedBy;
    return (hasRequester ? ", requested by " + chatText(named.requestedBy) : QString()) + ", proposed by "
        + chatText(named.proposedBy)
        + (named.editedBy.isEmpty() ? QString() : ", edited by " + chatText(named.editedBy.join(" and ")));
}

/// Empty if the event needs nobody. An event's own summary is not used, since it can quote a database's error.
QString noticeLine(const Event& event, const std::vector<Action>& actions)
{
    const auto action = std::ranges::find(actions, event.actionId, &Action::id);
    const bool isKnown = action != actions.end();
    const QString name =
        isKnown ? QString("%1 (%2)").arg(chatText(action->action), action->id.text) : event.actionId.text;
    const QString session = chatText(event.sessionId.text);
    switch (event.type) {
    case EventType::ActionProposed:
        return "Approval needed: " + name + peopleBehind(event)
            + (isKnown ? QString(", changes %1.").arg(counted(action->changeCount, "row")) : ".")
            + (event.details.contains("duplicate_of") ? " It may be a duplicate." : "");
    case EventType::GlassBroken:
        return QString("Glass broken: %1 approved %2 past its rules: %3")
            .arg(chatText(event.actor), name, chatText(stringIn(member(event.details, "reason"))));
    case EventType::StoreRestored:
        return "The store was taken back to an earlier copy, so everything is paused.";
    case EventType::ActionHeld:
        return QString("Held: %1 is approved but cannot run.").arg(name);
    case EventType::ActionUnknown:
        return QString("Outcome unknown: check whether %1 took effect, and resolve it.").arg(name);
    case EventType::QuestionAsked:
        return QString("Answer needed: %1 asks a question in session %2.").arg(chatText(event.actor), session);
    case EventType::AutomationPaused:
        return event.severity >= Severity::Attention
            ? QString("The automation %1 keeps failing, and has paused itself.")
                  .arg(chatText(stringIn(member(event.details, "automation"))))
            : QString();
    case EventType::SessionFailed:
        return QString("Session %1 failed.").arg(session);
    case EventType::SessionPaused:
        return event.severity >= Severity::Attention ? QString("Session %1 paused itself.").arg(session) : QString();
    default:
        return {};
    }
}

} // namespace

Webhooks::Webhooks(Host& host, Timestamp since, const WebhookTiming& timing)
    : m_host(host), m_timing(timing), m_connection(host.connect({"webhooks", Role::Viewer}))
{
    m_gather.setSingleShot(true);
    connect(&m_gather, &QTimer::timeout, this, &Webhooks::sendWaiting);
    connect(m_connection.get(), &Connection::updated, this, &Webhooks::follow);
    if (const Result<Json> told = parseJson(host.tenure() ? host.tenure()->told() : QByteArray()))
        m_told = *told;
    if (!host.config()->webhooks.empty())
        lookBack(since);
}

qint64 Webhooks::Queue::oldest(qint64 none) const
{
    qint64 seq = std::min(post ? firstPosted : none, unlisted > 0 ? firstUnlisted : none);
    for (const Notice& notice : notices)
        seq = std::min(seq, notice.seq);
    for (const Notice& report : reports)
        seq = std::min(seq, report.seq);
    return seq;
}

void Webhooks::lookBack(Timestamp since)
{
    m_lookingBack = true;
    const auto take = [this](const std::vector<Event>& events, Timestamp from) {
        for (const Event& event : events) {
            if (m_firstFollowed && event.seq >= *m_firstFollowed)
                break;
            m_lookedBackTo = event.time < from ? m_lookedBackTo : event.seq;
            m_newest = std::max(m_newest, event.seq);
            if (event.time >= from && (event.type == EventType::AutomationFinished || !noticeLine(event, {}).isEmpty()))
                m_missed.push_back(event);
        }
        noteMissed();
    };
    Cursor after;
    const std::shared_ptr<const Config> config = m_host.config();
    for (const WebhookConfig& webhook : config->webhooks) {
        if (const Result<qint64> told = decode<qint64>(member(m_told, qUtf8Printable(webhook.name))))
            after = std::min(after.value_or(*told), *told);
    }
    if (!after) {
        const ListEvents latest{.order = Order::NewestFirst};
        return m_connection->query(latest, this, [take, since](const Result<Page<Event>>& page) {
            take(page ? std::vector(page->items.rbegin(), page->items.rend()) : std::vector<Event>(), since);
        });
    }
    m_newest = std::max(m_newest, *after);
    queryAll(*m_connection, ListEvents{.after = after, .limit = maxPageSize}, this,
             [this, take, since](const Result<std::vector<Event>>& events) {
                 if (events)
                     take(*events, {});
                 else
                     QTimer::singleShot(m_timing.firstRetry, this, [this, since] { lookBack(since); });
             });
}

void Webhooks::noteMissed()
{
    for (; !m_missed.empty(); m_missed.pop_front()) {
        const Event event = m_missed.front();
        if (event.type == EventType::AutomationFinished) {
            m_missed.pop_front();
            return m_connection->query(GetSession{event.sessionId}, this, [this, event](const Result<Session>& run) {
                noteReport(event, {.sessions = run ? std::vector{*run} : std::vector<Session>()});
                noteMissed();
            });
        }
        if (event.type == EventType::ActionProposed) {
            m_missed.pop_front();
            return m_connection->query(GetAction{event.actionId}, this, [this, event](const Result<Action>& card) {
                if (!card || card->status == ActionStatus::Proposed)
                    note(event, card ? std::vector{*card} : std::vector<Action>());
                noteMissed();
            });
        }
        note(event, {});
    }
    m_lookingBack = false;
    keepCursors(true);
    if (m_hurried)
        sendWaiting();
}

bool Webhooks::hasHeard(const QString& webhook, const Event& event) const
{
    const Result<qint64> told = decode<qint64>(member(m_told, qUtf8Printable(webhook)));
    return told && event.seq <= *told;
}

void Webhooks::keepCursors(bool isUrgent)
{
    if (!m_host.tenure() || m_lookingBack)
        return;
    Json cursors = Json::object();
    const std::shared_ptr<const Config> config = m_host.config();
    for (const WebhookConfig& webhook : config->webhooks) {
        const auto queue = m_queues.find(webhook.name);
        cursors[webhook.name.toStdString()] =
            queue == m_queues.end() ? m_newest : queue->second.oldest(m_newest + 1) - 1;
    }
    m_host.tenure()->noteTold(toBytes(cursors), isUrgent);
}

void Webhooks::hurry()
{
    m_hurried = true;
    for (const auto& [name, queue] : m_queues) {
        if (queue.post)
            queue.post->hurry();
    }
    sendWaiting();
}

bool Webhooks::isIdle() const
{
    return !m_lookingBack && m_queues.empty();
}

void Webhooks::follow(const Update& update)
{
    for (const Event& event : update.events) {
        m_firstFollowed = m_firstFollowed.value_or(event.seq);
        m_newest = std::max(m_newest, event.seq);
        if (event.seq <= m_lookedBackTo)
            continue;
        note(event, update.actions);
        noteReport(event, update);
    }
    for (const Action& action : update.actions) {
        if (action.status == ActionStatus::Proposed)
            continue;
        for (auto& [name, queue] : m_queues)
            std::erase_if(queue.notices, [&action](const Notice& notice) { return notice.proposal == action.id; });
    }
    keepCursors(false);
}

void Webhooks::note(const Event& event, const std::vector<Action>& actions)
{
    Notice notice{noticeLine(event, actions), event.type == EventType::ActionProposed ? event.actionId : ActionId(),
                  event.seq};
    if (notice.line.isEmpty())
        return;
    if (const QString link = m_host.cardLink(event.actionId); !event.actionId.isEmpty() && !link.isEmpty())
        notice.line += ' ' + link;
    const std::shared_ptr<const Config> config = m_host.config();
    for (const WebhookConfig& webhook : config->webhooks) {
        if (hasHeard(webhook.name, event))
            continue;
        Queue& queue = m_queues[webhook.name];
        if (queue.notices.size() < linesInAMessage)
            queue.notices.push_back(notice);
        else
            queue.firstUnlisted = queue.unlisted++ == 0 ? event.seq : std::min(queue.firstUnlisted, event.seq);
    }
    if (!m_queues.empty() && !m_gather.isActive())
        m_gather.start(m_hurried ? Milliseconds(0) : m_timing.gather);
}

void Webhooks::noteReport(const Event& event, const Update& update)
{
    constexpr std::size_t maxWaitingReports = 1'000;
    const std::shared_ptr<const Config> config = m_host.config();
    // Every webhook hears of a pause anyway.
    const std::optional<RunReport> report =
        event.type == EventType::AutomationFinished ? reportOfRun(event, update, *config) : std::nullopt;
    if (!report || std::ranges::count(config->webhooks, report->notify, &WebhookConfig::name) == 0
        || hasHeard(report->notify, event))
        return;
    if (std::deque<Notice>& reports = m_queues[report->notify].reports; reports.size() < maxWaitingReports)
        reports.push_back({withoutMarkup(report->text), {}, event.seq});
    if (!m_gather.isActive())
        m_gather.start(m_hurried ? Milliseconds(0) : m_timing.gather);
}

void Webhooks::sendWaiting()
{
    if (!m_host.mayAct())
        return;
    const std::shared_ptr<const Config> config = m_host.config();
    for (auto& [name, queue] : m_queues) {
        const auto webhook = std::ranges::find(config->webhooks, name, &WebhookConfig::name);
        if (queue.post || webhook == config->webhooks.end())
            continue;
        queue.firstPosted = queue.oldest(m_newest);
        if (!queue.notices.empty() || queue.unlisted > 0) {
            post(queue, *webhook, takeNotices(queue, config->name));
        } else if (!queue.reports.empty()) {
            post(queue, *webhook, queue.reports.front().line);
            queue.reports.pop_front();
        }
    }
    std::erase_if(m_queues, [](const auto& entry) { return !entry.second.post; });
    if (isIdle())
        emit becameIdle();
}

QString Webhooks::takeNotices(Queue& queue, const QString& workspaceName)
{
    QStringList lines{QString("Belay needs you in %1.").arg(chatText(workspaceName))};
    for (const Notice& notice : std::exchange(queue.notices, {}))
        lines << notice.line;
    if (queue.unlisted > 0)
        lines << QString("And %1 more.").arg(std::exchange(queue.unlisted, 0));
    return lines.join('\n');
}

void Webhooks::post(Queue& queue, const WebhookConfig& webhook, const QString& text)
{
    if (!m_network)
        m_network = std::make_unique<QNetworkAccessManager>();
    queue.post = new WebhookPost(*m_network, webhook, text, m_timing.firstRetry);
    queue.post->setParent(m_network.get());
    if (m_hurried)
        queue.post->hurry();
    connect(queue.post, &WebhookPost::finished, this, [this, name = webhook.name] {
        m_queues[name].post = nullptr;
        keepCursors(true);
        m_gather.start(m_hurried ? Milliseconds(0) : m_timing.gather);
    });
}

} // namespace belay
