#include "app/agents/providers/http_model_call.h"

#include "app/agents/providers/context.h"
#include "app/agents/providers/explanation.h"
#include "app/platform/logging/guarded.h"
#include "models/base/limits.h"
#include "models/base/text.h"

#include <QNetworkReply>
#include <QRandomGenerator>

namespace belay {
namespace {

constexpr Milliseconds longestWait = std::chrono::minutes(5);
constexpr int maxConcessions = 8;
constexpr qsizetype maxErrorBytes = 64 * kibibyte;

/// Zero until the headers have come.
int statusOf(const QNetworkReply& response)
{
    return response.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

HttpHeaders headersOf(const QNetworkReply& response)
{
    HttpHeaders headers;
    for (const auto& [name, value] : response.rawHeaderPairs())
        headers[name.toLower()] = value;
    return headers;
}

Failure networkFailure(const QNetworkReply& response)
{
    switch (response.error()) {
    case QNetworkReply::SslHandshakeFailedError:
        return {Failure::Kind::Insecure, response.errorString()};
    case QNetworkReply::ProxyAuthenticationRequiredError:
        return {Failure::Kind::ProxyRefused};
    case QNetworkReply::RemoteHostClosedError:
    case QNetworkReply::ContentReSendError:
        return {Failure::Kind::BrokenOff};
    default:
        return {Failure::Kind::Unreachable, response.errorString()};
    }
}

/// Qt's timers count in an int.
Milliseconds withinTimerRange(Milliseconds duration)
{
    return std::min(duration, Milliseconds(std::numeric_limits<int>::max()));
}

} // namespace

HttpModelCall::HttpModelCall(NetworkPool& network, ProviderConfig provider, Endpoint endpoint, ModelRequest request,
                             QObject* parent)
    : ModelCall(parent),
      m_network(network),
      m_provider(std::move(provider)),
      m_endpoint(std::move(endpoint)),
      m_request(std::move(request)),
      m_concessions(m_provider, m_request)
{
    m_silence.setSingleShot(true);
    m_silence.setInterval(withinTimerRange(m_provider.silenceLimit));
    connect(&m_silence, &QTimer::timeout, this, failingSafely(&HttpModelCall::endAttempt));
    QTimer::singleShot(0, this, failingSafely(&HttpModelCall::send));
}

HttpModelCall::~HttpModelCall()
{
    hangUp();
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
    m_sentTokens = estimatedTokens(request);
    m_attempt.emplace(m_provider, std::move(request));
    m_errorBody.clear();
    m_response = m_network.post(m_endpoint.request, m_attempt->body());
    connect(m_response, &QNetworkReply::readyRead, this, failingSafely(&HttpModelCall::receive));
    connect(m_response, &QNetworkReply::finished, this, failingSafely(&HttpModelCall::receive));
    m_silence.start();
}

void HttpModelCall::receive()
{
    m_silence.start();
    const QByteArray bytes = m_response->readAll();
    if (statusOf(*m_response) >= 300) {
        m_errorBody += bytes;
    } else if (const QString text = m_attempt->read(bytes); !text.isEmpty()) {
        const QPointer<HttpModelCall> alive(this);
        emit textArrived(text);
        if (!alive)
            return;
    }
    if (m_response->isFinished() || m_attempt->isOver() || m_errorBody.size() > maxErrorBytes)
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
    const int status = statusOf(*m_response);
    if (status >= 300)
        return httpFailure(status, headersOf(*m_response), m_errorBody.left(maxErrorBytes), currentTime());
    if (status == 0 && m_response->isFinished())
        return networkFailure(*m_response);

    const bool timedOut = !m_response->isFinished() && !m_attempt->isOver();
    Attempt::Outcome result = m_attempt->finish();
    if (timedOut && std::holds_alternative<Failure>(result))
        return Failure{Failure::Kind::Silent};
    return result;
}

void HttpModelCall::hangUp()
{
    m_silence.stop();
    m_attempt.reset();
    if (QNetworkReply* response = std::exchange(m_response, nullptr)) {
        response->disconnect(this);
        response->abort();
        response->deleteLater();
    }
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
