#include "app/agents/providers/http_model_call.h"

#include "app/agents/providers/context.h"
#include "app/agents/providers/explanation.h"
#include "app/platform/logging/guarded.h"
#include "models/base/limits.h"
#include "models/base/text.h"

#include <QPointer>
#include <QRandomGenerator>

namespace belay {
namespace {

constexpr Milliseconds longestWait = std::chrono::minutes(5);
constexpr int maxConcessions = 8;
constexpr qsizetype maxErrorBytes = 64 * kibibyte;

Failure networkFailure(const StreamedPost::Breakdown& breakdown)
{
    switch (breakdown.error) {
    case QAbstractSocket::SslHandshakeFailedError:
        return {Failure::Kind::Insecure, breakdown.detail};
    case QAbstractSocket::ProxyAuthenticationRequiredError:
        return {Failure::Kind::ProxyRefused};
    case QAbstractSocket::RemoteHostClosedError:
        return {Failure::Kind::BrokenOff};
    default:
        return {Failure::Kind::Unreachable, breakdown.detail};
    }
}

/// Qt's timers count in an int.
Milliseconds withinTimerRange(Milliseconds duration)
{
    return std::min(duration, Milliseconds(std::numeric_limits<int>::max()));
}

} // namespace

HttpModelCall::HttpModelCall(SocketPool& sockets, ProviderConfig provider, Endpoint endpoint, ModelRequest request,
                             QObject* parent)
    : ModelCall(parent),
      m_sockets(sockets),
      m_provider(std::move(provider)),
      m_endpoint(std::move(endpoint)),
      m_request(std::move(request)),
      m_concessions(m_provider, m_request)
{
    m_silence.setSingleShot(true);
    m_silence.setInterval(withinTimerRange(m_provider.silenceLimit));
    connect(&m_silence, &QTimer::timeout, this, failingSafely(&HttpModelCall::endAttempt));
    QMetaObject::invokeMethod(this, failingSafely(&HttpModelCall::send), Qt::QueuedConnection);
}

std::function<void()> HttpModelCall::failingSafely(void (HttpModelCall::*slot)())
{
    return [this, slot] {
        if (const Result<> done = guarded("a model call", [this, slot] { (this->*slot)(); }); !done) {
            hangUp();
            emit finished(done.error());
        }
    };
}

void HttpModelCall::send()
{
    ModelRequest request = m_concessions.appliedTo(m_request);
    if (const Result<> uncut = checkUncut(m_provider, request); !uncut) {
        emit finished(uncut.error());
        return;
    }
    m_lostMessages = request.messages.size() < m_request.messages.size();
    m_sentTokens = mayCutSilently(m_provider) ? estimatedTokens(request) : 0;
    m_attempt.emplace(m_provider, std::move(request));
    m_errorBody.clear();
    m_post = std::make_unique<StreamedPost>(m_sockets, m_endpoint.request, m_attempt->body());
    connect(m_post.get(), &StreamedPost::advanced, this, failingSafely(&HttpModelCall::receive));
    m_silence.start();
}

void HttpModelCall::receive()
{
    m_silence.start();
    const QByteArray bytes = m_post->response().takeBody();
    if (m_post->response().status() >= 300) {
        m_errorBody += bytes;
    } else if (const QString text = m_attempt->read(bytes); !text.isEmpty()) {
        const QPointer<HttpModelCall> alive(this);
        emit textArrived(text);
        if (!alive)
            return;
    }
    if (m_post->isFinished() || m_attempt->isOver() || m_errorBody.size() > maxErrorBytes)
        endAttempt();
}

void HttpModelCall::endAttempt()
{
    Attempt::Outcome result = outcome();
    hangUp();
    if (auto* reply = std::get_if<ModelReply>(&result))
        succeed(std::move(*reply));
    else
        recover(std::get<Failure>(result));
}

Attempt::Outcome HttpModelCall::outcome()
{
    const int status = m_post->response().status();
    if (status >= 300)
        return httpFailure(status, m_post->response().headers(), m_errorBody.left(maxErrorBytes), currentTime());
    if (const auto& breakdown = m_post->breakdown(); breakdown && status == 0)
        return networkFailure(*breakdown);

    const bool timedOut = !m_post->isFinished() && !m_attempt->isOver();
    Attempt::Outcome result = m_attempt->finish();
    if (timedOut && std::holds_alternative<Failure>(result))
        return Failure{Failure::Kind::Silent};
    return result;
}

void HttpModelCall::hangUp()
{
    m_silence.stop();
    m_attempt.reset();
    m_post.reset();
}

void HttpModelCall::succeed(ModelReply reply)
{
    reply.notice = revealInvisible(shortened(m_endpoint.redacted(reply.notice), 500));
    m_concessions.noteIn(reply, m_request, m_lostMessages);
    noteIfCut(reply, m_provider, m_request, m_sentTokens);
    emit finished(std::move(reply));
}

void HttpModelCall::recover(const Failure& failure)
{
    const Explanation why = explain(failure, m_provider, m_endpoint, modelName(m_request));
    if (const QString how = m_concessionsMade < maxConcessions ? m_concessions.concede(failure, m_request) : QString();
        !how.isEmpty()) {
        // Each tool is refused only once, and however many are, the request must get through.
        m_concessionsMade += failure.kind == Failure::Kind::ToolsRefused ? 0 : 1;
        retryAfter({}, why.cause + ' ' + how);
        return;
    }

    const Milliseconds delay = retryDelay(failure, m_retries + 1, QRandomGenerator::global()->generateDouble());
    QStringList sentences{why.cause};
    if (failure.mayPass() && delay > longestWait) {
        sentences << QString("It asks for a wait of %1, and Belay waits %2 at most.")
                         .arg(spokenDuration(delay), spokenDuration(longestWait));
    } else if (failure.mayPass() && m_retries < m_provider.retries) {
        ++m_retries;
        retryAfter(delay,
                   QString("%1 Retry %2 of %3 in %4.")
                       .arg(why.cause, QString::number(m_retries), QString::number(m_provider.retries),
                            spokenDuration(delay)));
        return;
    } else if (m_retries > 0) {
        sentences << QString("Belay made %1.").arg(counted(m_retries + 1, "attempt"));
    }
    sentences << why.advice;
    emit finished(Error{why.code, sentences.join(' ')});
}

void HttpModelCall::retryAfter(Milliseconds delay, const QString& notice)
{
    // A coarse timer may fire early, before the server is ready.
    QTimer::singleShot(delay, Qt::PreciseTimer, this, failingSafely(&HttpModelCall::send));
    emit retrying(notice);
}

} // namespace belay
