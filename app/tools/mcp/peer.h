#pragma once

#include "app/tools/mcp/transport.h"

#include <QDeadlineTimer>
#include <QPointer>

#include <memory>

class QTimer;

namespace belay::mcp::client {

struct Progress
{
    double done = 0;
    std::optional<double> total;
    QString message;
};

struct RequestOptions
{
    std::optional<Milliseconds> timeout;
    Headers headers;
    /// If set, the server is asked for progress, and each report starts the time-out again, up to ten times its length.
    std::function<void(const Progress&)> onProgress;
};

/// Requests and their responses, over one life of a connection.
class Peer : public QObject
{
    Q_OBJECT

public:
    using Answer = std::variant<RpcMessage, Unanswered>;
    using OnAnswer = std::function<void(const Answer&)>;

    Peer(std::unique_ptr<Transport> transport, QObject* parent);

    [[nodiscard]] Transport& transport() const { return *m_transport; }
    [[nodiscard]] const QString& revision() const { return m_revision; }
    [[nodiscard]] bool isModern() const;
    [[nodiscard]] bool hasEnded() const { return m_ended; }
    /// Empty for `initialize`.
    void useRevision(const QString& revision);

    /// `done` is called once, later, unless the request is cancelled or `context` is gone.
    qint64 request(const QString& method, Json params, RequestOptions options, QObject* context, OnAnswer done);
    void cancel(qint64 id, const QString& reason);
    /// Leaves every open request unanswered and hears no more.
    void end(const Error& why);

signals:
    void notified(const QString& method);
    /// Comes before the open requests learn of it.
    void ended(const belay::Error& why);

private:
    struct Pending
    {
        RequestOptions options;
        QPointer<QObject> context;
        OnAnswer done;
        QTimer* timer = nullptr;
        QDeadlineTimer lastChance;
    };

    void receive(const RpcMessage& message);
    void reportProgress(const Json& params);
    void timeOut(qint64 id);
    std::optional<Pending> take(qint64 id);
    void answer(qint64 id, const Answer& answer);
    void withdraw(qint64 id, const QString& reason);

    std::unique_ptr<Transport> m_transport;
    QString m_revision;
    std::map<qint64, Pending> m_pending;
    qint64 m_lastId = 0;
    bool m_ended = false;
};

/// The result in a response, or else what went wrong.
Result<Json> resultOf(const Peer::Answer& answer);
/// The error that the server answered with, if it did.
const RpcError* errorIn(const Peer::Answer& answer);

} // namespace belay::mcp::client
