#include "app/server/slack/slack_socket.h"

#include "app/platform/logging/log.h"
#include "app/platform/remote/engine_address.h"
#include "models/base/back_off.h"
#include "models/base/limits.h"

#include <QNetworkProxy>
#include <QWebSocket>

namespace belay {
namespace {

constexpr std::chrono::seconds slackHeartbeat{20};
constexpr std::chrono::minutes longestSocketRetry{2};

} // namespace

SlackSocket::SlackSocket(SlackApi& api, Milliseconds firstRetry, Receiver receiver)
    : m_api(api), m_firstRetry(firstRetry), m_receiver(std::move(receiver))
{
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &SlackSocket::askForAddress);
    connect(&m_heartbeat, &QTimer::timeout, this, &SlackSocket::beat);
    askForAddress();
}

SlackSocket::~SlackSocket()
{
    // A socket that is destroyed says that it has closed.
    for (QWebSocket* socket : findChildren<QWebSocket*>())
        socket->disconnect(this);
}

void SlackSocket::askForAddress()
{
    m_api.openConnection(this, [this](const SlackReply& reply) {
        const QUrl url(stringIn(member(reply.body, "url")));
        if (!reply.error.isEmpty())
            retryLater(explainSlackError(reply.error), reply.retryAfter);
        else if (url.scheme() == "wss" || (url.scheme() == "ws" && isLoopbackHost(url.host())))
            dial(url);
        else
            retryLater("it gave no encrypted address.");
    });
}

void SlackSocket::dial(const QUrl& url)
{
    auto* socket = new QWebSocket(QString(), QWebSocketProtocol::VersionLatest, this);
    m_newest = socket;
    socket->setMaxAllowedIncomingFrameSize(maxInputBytes);
    socket->setMaxAllowedIncomingMessageSize(maxInputBytes);
    socket->setProxy({isLoopbackHost(url.host()) ? QNetworkProxy::NoProxy : QNetworkProxy::DefaultProxy});
    connect(socket, &QWebSocket::textMessageReceived, this,
            [this, socket](const QString& text) { receive(socket, text); });
    connect(socket, &QWebSocket::pong, this, [this, socket] { m_wasHeard = m_wasHeard || socket == m_newest; });
    connect(socket, &QWebSocket::disconnected, this, [this, socket] { drop(socket, "the connection was lost."); });
    m_wasHeard = false;
    m_heartbeat.start(slackHeartbeat);
    socket->open(url);
}

void SlackSocket::receive(QWebSocket* socket, const QString& text)
{
    const Result<Json> envelope = parseJson(text.toUtf8());
    if (!envelope)
        return;
    const QString type = stringIn(member(*envelope, "type"));
    const QString id = stringIn(member(*envelope, "envelope_id"));
    if (!id.isEmpty()) {
        m_receiver(type, member(*envelope, "payload"), [socket = QPointer(socket), id](const Json& payload) {
            Json answer = {{"envelope_id", id}};
            if (!payload.is_null())
                answer["payload"] = payload;
            if (socket)
                socket->sendTextMessage(toText(answer));
        });
    } else if (type == "hello" && socket == m_newest) {
        qCInfo(lcServer) << "Connected to Slack.";
        m_failures = 0;
        m_wasHeard = true;
        if (m_leaving)
            m_leaving->close();
    } else if (type == "disconnect" && socket == m_newest) {
        if (m_leaving)
            drop(m_leaving, {});
        m_leaving = std::exchange(m_newest, nullptr);
        m_retry.start(m_firstRetry);
    }
}

void SlackSocket::beat()
{
    if (!m_newest)
        return;
    if (std::exchange(m_wasHeard, false))
        m_newest->ping();
    else
        drop(m_newest, "it has fallen silent.");
}

void SlackSocket::drop(QWebSocket* socket, const QString& cause)
{
    socket->disconnect(this);
    socket->deleteLater();
    if (socket != m_newest)
        return;
    m_newest = nullptr;
    retryLater(cause);
}

void SlackSocket::retryLater(const QString& cause, Milliseconds atLeast)
{
    qCWarning(lcServer).noquote() << "Slack's buttons do not work for now:" << cause;
    m_retry.start(std::max(atLeast, backOffAfter(m_failures++, m_firstRetry, longestSocketRetry)));
}

} // namespace belay
