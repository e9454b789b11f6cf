#include "app/server/webhooks/webhooks.h"

#include "app/server/webhooks/run_report.h"
#include "models/base/text.h"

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
    if (host.config()->webhooks.empty())
        return;

    m_lookingBack = true;
    m_connection->query(ListEvents{.order = Order::NewestFirst}, this, [this, since](const Result<Page<Event>>& page) {
        m_lookingBack = false;
        std::vector<Event> missed = page ? page->items : std::vector<Event>();
        std::erase_if(missed, [&](const Event& event) {
            return event.time < since || (m_firstFollowed && event.seq >= *m_firstFollowed);
        });
        std::ranges::reverse(missed);
        for (const Event& event : missed)
            note(event, {});
        m_lookedBackTo = missed.empty() ? 0 : missed.back().seq;
        if (m_hurried)
            sendWaiting();
    });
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
        if (event.seq > m_lookedBackTo)
            note(event, update.actions);
        noteReport(event, update);
    }
    for (const Action& action : update.actions) {
        if (action.status == ActionStatus::Proposed)
            continue;
        for (auto& [name, queue] : m_queues)
            std::erase_if(queue.notices, [&action](const Notice& notice) { return notice.proposal == action.id; });
    }
}

void Webhooks::note(const Event& event, const std::vector<Action>& actions)
{
    Notice notice{noticeLine(event, actions), event.type == EventType::ActionProposed ? event.actionId : ActionId()};
    if (notice.line.isEmpty())
        return;
    if (const QString link = m_host.cardLink(event.actionId); !event.actionId.isEmpty() && !link.isEmpty())
        notice.line += ' ' + link;
    const std::shared_ptr<const Config> config = m_host.config();
    for (const WebhookConfig& webhook : config->webhooks) {
        Queue& queue = m_queues[webhook.name];
        if (queue.notices.size() < linesInAMessage)
            queue.notices.push_back(notice);
        else
            ++queue.unlisted;
    }
    if (!m_queues.empty() && !m_gather.isActive())
        m_gather.start(m_hurried ? Milliseconds(0) : m_timing.gather);
}

void Webhooks::noteReport(const Event& event, const Update& update)
{
    constexpr qsizetype maxWaitingReports = 1'000;
    const std::shared_ptr<const Config> config = m_host.config();
    // Every webhook hears of a pause anyway.
    const std::optional<RunReport> report =
        event.type == EventType::AutomationFinished ? reportOfRun(event, update, *config) : std::nullopt;
    if (!report || std::ranges::count(config->webhooks, report->notify, &WebhookConfig::name) == 0)
        return;
    if (QStringList& reports = m_queues[report->notify].reports; reports.size() < maxWaitingReports)
        reports << withoutMarkup(report->text);
    if (!m_gather.isActive())
        m_gather.start(m_hurried ? Milliseconds(0) : m_timing.gather);
}

void Webhooks::sendWaiting()
{
    const std::shared_ptr<const Config> config = m_host.config();
    for (auto& [name, queue] : m_queues) {
        const auto webhook = std::ranges::find(config->webhooks, name, &WebhookConfig::name);
        if (queue.post || webhook == config->webhooks.end())
            continue;
        if (!queue.notices.empty() || queue.unlisted > 0)
            post(queue, *webhook, takeNotices(queue, config->name));
        else if (!queue.reports.isEmpty())
            post(queue, *webhook, queue.reports.takeFirst());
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
        m_gather.start(m_hurried ? Milliseconds(0) : m_timing.gather);
    });
}

} // namespace belay
