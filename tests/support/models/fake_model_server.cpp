#include "tests/support/models/fake_model_server.h"

#include "tests/support/models/fake_exchange.h"
#include "tests/support/testing.h"

#include <QTcpServer>
#include <QThread>
#include <QUrl>

#include <deque>
#include <mutex>

namespace belay::test {
namespace {

std::optional<ModelApi> apiAt(const QString& path)
{
    const std::map<QString, ModelApi> apis{{"/v1/messages", ModelApi::Anthropic},
                                           {"/v1/chat/completions", ModelApi::OpenAiChat},
                                           {"/v1/responses", ModelApi::OpenAiResponses}};
    const auto found = apis.find(QUrl(path).path());
    return found == apis.end() ? std::nullopt : std::optional(found->second);
}

QByteArray keyIn(const SeenRequest& request)
{
    if (request.api == ModelApi::Anthropic && request.headers.contains("x-api-key"))
        return request.headers.at("x-api-key");
    return request.headers.contains("authorization") ? request.headers.at("authorization").split(' ').value(1) : "";
}

QString contextComplaint(ModelApi api)
{
    if (api == ModelApi::Anthropic)
        return "prompt is too long";
    return api == ModelApi::OpenAiChat ? "This model's maximum context length was exceeded."
                                       : "Your input exceeds the context window of this model.";
}

} // namespace

struct FakeModelServer::Private
{
    ModelApi api = ModelApi::Anthropic;
    quint32 seed = 0;
    quint16 port = 0;
    QThread thread;
    QTcpServer* listener = nullptr;
    std::atomic<int> openStreams = 0;

    std::mutex mutex; // Guards the rest.
    std::deque<Turn> turns;
    std::function<Turn(const SeenRequest&)> responder;
    std::vector<SeenRequest> requests;
    QByteArray key;
    std::optional<qsizetype> contextBytes;

    void listen()
    {
        listener->setListenBacklogSize(1024);
        if (!listener->listen(QHostAddress::LocalHost))
            abortTest("The fake model server cannot listen: " + listener->errorString());
        port = listener->serverPort();
        QObject::connect(listener, &QTcpServer::newConnection, listener, [this] {
            const auto handler = [this](SeenRequest request) { return answer(std::move(request)); };
            while (QTcpSocket* socket = listener->nextPendingConnection())
                new FakeExchange(socket, seed++, handler, openStreams, listener);
        });
    }

    /// Nothing if the responder is to answer.
    std::optional<Turn> fixedAnswer(SeenRequest& request)
    {
        if (!apiAt(request.path)) {
            request.rejection = "Nothing is served at " + request.path;
            return Turn::fails(404, request.rejection);
        }
        if (!key.isEmpty() && keyIn(request) != key)
            return Turn::fails(401, "Incorrect API key provided: " + QString::fromUtf8(keyIn(request)));
        if (contextBytes && request.headers.at("content-length").toLongLong() > *contextBytes)
            return Turn::fails(400, contextComplaint(request.api));
        if (request.rejection.isEmpty() && turns.empty() && !responder)
            request.rejection = "The fake model server's script has no turn left.";
        if (!request.rejection.isEmpty())
            return Turn::fails(400, request.rejection);
        if (turns.empty())
            return std::nullopt;
        Turn turn = std::move(turns.front());
        turns.pop_front();
        return turn;
    }

    FakeExchange::Answer answer(SeenRequest request)
    {
        request.api = apiAt(request.path).value_or(api);
        inspect(request);

        std::unique_lock lock(mutex);
        const std::optional<Turn> fixed = fixedAnswer(request);
        requests.push_back(request);
        const int serial = static_cast<int>(requests.size());
        const auto respond = responder;
        lock.unlock();

        const Turn turn = fixed ? *fixed : respond(request);
        if (turn.raw)
            return {turn, {*turn.raw}};
        if (turn.status != 200)
            return {turn, {errorBody(request.api, turn.status, turn.text)}};
        return {turn, streamOf(turn, request, serial)};
    }
};

FakeModelServer::FakeModelServer(ModelApi api, quint32 seed) : m_private(std::make_unique<Private>())
{
    m_private->api = api;
    m_private->seed = seed;
    m_private->listener = new QTcpServer;
    m_private->listener->moveToThread(&m_private->thread);
    QObject::connect(&m_private->thread, &QThread::finished, m_private->listener, &QObject::deleteLater);
    m_private->thread.start();
    QMetaObject::invokeMethod(
        m_private->listener, [this] { m_private->listen(); }, Qt::BlockingQueuedConnection);
}

FakeModelServer::~FakeModelServer()
{
    m_private->thread.quit();
    m_private->thread.wait();
}

QString FakeModelServer::baseUrl() const
{
    return QString("http://127.0.0.1:%1/v1").arg(m_private->port);
}

ProviderConfig FakeModelServer::provider() const
{
    return {.name = "fake", .api = m_private->api, .baseUrl = baseUrl()};
}

Json FakeModelServer::providerJson() const
{
    return {{"api", nameOf(m_private->api)}, {"base_url", baseUrl()}};
}

void FakeModelServer::script(const std::vector<Turn>& turns)
{
    const std::scoped_lock lock(m_private->mutex);
    m_private->turns.insert(m_private->turns.end(), turns.begin(), turns.end());
}

void FakeModelServer::respondWith(std::function<Turn(const SeenRequest&)> responder)
{
    const std::scoped_lock lock(m_private->mutex);
    m_private->responder = std::move(responder);
}

void FakeModelServer::release()
{
    const auto releaseAll = [this] {
        for (FakeExchange* exchange : m_private->listener->findChildren<FakeExchange*>())
            exchange->release();
    };
    QMetaObject::invokeMethod(m_private->listener, releaseAll, Qt::BlockingQueuedConnection);
}

void FakeModelServer::requireKey(const QByteArray& key)
{
    const std::scoped_lock lock(m_private->mutex);
    m_private->key = key;
}

void FakeModelServer::limitContext(qsizetype requestBytes)
{
    const std::scoped_lock lock(m_private->mutex);
    m_private->contextBytes = requestBytes;
}

std::vector<SeenRequest> FakeModelServer::requests() const
{
    const std::scoped_lock lock(m_private->mutex);
    return m_private->requests;
}

SeenRequest FakeModelServer::lastRequest() const
{
    const std::scoped_lock lock(m_private->mutex);
    if (m_private->requests.empty())
        abortTest("The fake model server has had no request.");
    return m_private->requests.back();
}

int FakeModelServer::requestCount() const
{
    const std::scoped_lock lock(m_private->mutex);
    return static_cast<int>(m_private->requests.size());
}

int FakeModelServer::openStreams() const
{
    return m_private->openStreams;
}

QStringList FakeModelServer::rejections() const
{
    const std::scoped_lock lock(m_private->mutex);
    QStringList reasons;
    for (const SeenRequest& request : m_private->requests) {
        if (!request.rejection.isEmpty())
            reasons << request.rejection;
    }
    return reasons;
}

} // namespace belay::test
