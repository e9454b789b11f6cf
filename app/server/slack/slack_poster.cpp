#include "app/server/slack/slack_poster.h"

#include "app/config/config_slack.h"
#include "app/platform/logging/log.h"
#include "app/server/slack/slack_message.h"
#include "app/server/webhooks/run_report.h"
#include "models/base/back_off.h"
#include "models/base/digest.h"
#include "models/client/replies.h"
#include "models/presentation/team_wording.h"

namespace belay {
namespace {

constexpr std::chrono::minutes longestPostRetry{2};
constexpr std::size_t maxWaitingNotices = 1'000;

bool mayStillChange(const Action& card)
{
    return isOpen(card.status) || card.status == ActionStatus::Unknown;
}

/// Such a message cannot be had however often it is sent. Any other error may be mended in Slack.
bool isHopeless(const SlackReply& reply, bool isNew)
{
    const QStringList ofAny{"invalid_blocks", "msg_too_long"};
    const QStringList ofUpdates{"message_not_found", "cant_update_message", "edit_window_closed",
                                "channel_not_found", "is_archived",         "not_in_channel"};
    return ofAny.contains(reply.error) || (!isNew && ofUpdates.contains(reply.error));
}

} // namespace

SlackPoster::SlackPoster(Host& host, SlackApi& api, Milliseconds firstRetry, bool catchesUp)
    : m_host(host), m_api(api), m_firstRetry(firstRetry), m_connection(host.connect({"slack", Role::Admin}))
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &SlackPoster::work);
    connect(m_connection.get(), &Connection::updated, this, &SlackPoster::follow);
    load(catchesUp);
}

bool SlackPoster::isIdle() const
{
    return !m_isBusy && (m_pause.isActive() || (m_due.empty() && m_notices.empty()));
}

void SlackPoster::lookAgain()
{
    if (!m_latest.isEmpty())
        markDue(m_latest);
    for (const auto& [id, post] : m_posts)
        markDue(id);
    m_pause.stop();
    work();
}

void SlackPoster::load(bool catchesUp)
{
    const auto retry = [this, catchesUp] {
        QTimer::singleShot(m_firstRetry, this, [this, catchesUp] { load(catchesUp); });
    };
    m_connection->query(ListSlackPosts{}, this, [this, catchesUp, retry](const Result<Page<SlackPost>>& posts) {
        if (!posts)
            return retry();
        m_isLoaded = true;
        for (const SlackPost& post : posts->items) {
            m_posts[{post.card}] = post;
            if (catchesUp)
                markDue({post.card});
        }
        if (!catchesUp)
            return finish();
        const ListActions waiting{.statuses = {ActionStatus::Proposed}, .order = Order::OldestFirst};
        queryAll(*m_connection, waiting, this, [this, retry](const Result<std::vector<Action>>& cards) {
            if (!cards)
                return retry();
            for (const Action& card : *cards)
                markDue(card.id);
            finish();
        });
    });
}

void SlackPoster::follow(const Update& update)
{
    for (const Action& card : update.actions) {
        if (!m_isLoaded || card.id == m_latest || card.status == ActionStatus::Proposed || m_posts.contains(card.id))
            markDue(card.id);
    }
    for (const Event& event : update.events)
        announce(event, update);
    work();
}

void SlackPoster::announce(const Event& event, const Update& update)
{
    Json notice;
    if (event.type == EventType::GlassBroken) {
        notice = slackNotice(TeamWording::glassBroken(event));
        notice["channel"] = m_api.config().channel;
    } else if (const std::optional<RunReport> report = reportOfRun(event, update, *m_host.config())) {
        const QString channel = slackChannelFor(report->notify, *m_host.config());
        if (channel.isEmpty())
            return;
        notice = slackNotice(report->text);
        notice["channel"] = channel;
    }
    if (!notice.is_null() && m_notices.size() < maxWaitingNotices)
        m_notices.push_back(std::move(notice));
}

void SlackPoster::markDue(const ActionId& id)
{
    if (m_isDue.insert(id).second)
        m_due.push_back(id);
}

void SlackPoster::work()
{
    if (isIdle())
        return emit becameIdle();
    if (!m_host.mayAct() || std::exchange(m_isBusy, true))
        return;
    if (!m_notices.empty())
        return postNotice();
    m_latest = m_due.front();
    m_due.pop_front();
    m_isDue.erase(m_latest);
    readCard(m_latest);
}

void SlackPoster::postNotice()
{
    m_api.callAsBot("chat.postMessage", m_notices.front(), this, [this](const SlackReply& reply) {
        if (!reply.isPassing)
            m_notices.pop_front();
        finish(reply);
    });
}

void SlackPoster::readCard(const ActionId& id)
{
    const auto fail = [this, id](const Error& error) {
        if (error.code == ErrorCode::NotFound)
            return keep({id.text});
        markDue(id);
        finish({.error = "its card could not be read"});
    };
    m_connection->query(GetAction{id}, this, [this, fail](const Result<Action>& card) {
        if (!card)
            return fail(card.error());
        if (card->status != ActionStatus::Proposed && !m_posts.contains(card->id))
            return finish();
        if (m_api.config().rows == 0 || !traitsOf(card->kind).hasRows)
            return show(*card, {});
        ListChanges first = changesOf(*card);
        first.limit = m_api.config().rows;
        m_connection->query(first, this, [this, fail, action = *card](const Result<Page<RowChange>>& rows) {
            return rows ? show(action, rows->items) : fail(rows.error());
        });
    });
}

void SlackPoster::show(const Action& card, const RowChanges& rows)
{
    Json message = slackCard(card, rows, m_host.cardLink(card.id), m_api.config().buttons);
    const auto known = m_posts.find(card.id);
    const bool isNew = known == m_posts.end();
    const QString shown = digestOf(toBytes(message));
    if (!isNew && known->second.shown == shown)
        return mayStillChange(card) ? finish() : keep({card.id.text});

    if (!m_host.mayAct())
        return;
    message["channel"] = isNew ? m_api.config().channel : known->second.channel;
    if (!isNew)
        message["ts"] = known->second.ts;
    const auto sent = [this, id = card.id, isNew, shown, stays = mayStillChange(card)](const SlackReply& reply) {
        if (isHopeless(reply, isNew))
            qCWarning(lcServer).noquote()
                << "Slack does not show" << id.text << "as it is:" << explainSlackError(reply.error);
        if (isHopeless(reply, isNew) || (reply.error.isEmpty() && !stays))
            return keep({id.text});
        if (reply.error.isEmpty())
            return keep({id.text, stringIn(member(reply.body, "channel")), stringIn(member(reply.body, "ts")), shown});
        markDue(id);
        finish(reply);
    };
    m_api.callAsBot(isNew ? "chat.postMessage" : "chat.update", message, this, sent);
}

void SlackPoster::keep(const SlackPost& post)
{
    if (post.ts.isEmpty())
        m_posts.erase({post.card});
    else
        m_posts[{post.card}] = post;
    m_connection->send(NoteSlackPost{post}, this, [this](const Result<>& noted) {
        logIfFailed(lcServer(), "A card's place in Slack was not noted:", noted);
        finish();
    });
}

void SlackPoster::finish(const SlackReply& reply)
{
    m_isBusy = false;
    if (reply.error.isEmpty()) {
        m_failures = 0;
    } else {
        qCWarning(lcServer).noquote() << "A message to Slack was not delivered:" << explainSlackError(reply.error);
        m_pause.start(std::max(reply.retryAfter, backOffAfter(m_failures++, m_firstRetry, longestPostRetry)));
    }
    work();
}

} // namespace belay
