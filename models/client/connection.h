#pragma once

#include "models/base/codec.h"
#include "models/protocol/commands.h"
#include "models/protocol/queries.h"

#include <QObject>
#include <QPointer>

#include <functional>

namespace belay {

template<class T>
using Callback = std::function<void(Result<T>)>;

enum class ConnectionState {
    Connecting, ///< For the first time. Requests wait.
    Connected,
    Reconnecting, ///< It was lost and is being made again. New commands are refused, never queued.
    Closed,       ///< For good, as after a revoked token or a version mismatch.
};

/// A client's only way to the engine, whether that runs in this process or on a server.
///
/// It belongs to one thread. Each request gets exactly one reply, on that thread and never before the call has
/// returned; the reply is dropped if its `context` or the connection is gone by then. A commit's update arrives
/// before the replies to its commands, and a session or action in a reply is never older than one that an update
/// has already brought. Pages of messages and events may overlap with updates: merge them by `seq`.
class Connection : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    template<class C>
    void send(C command, QObject* context, Callback<typename C::Reply> done)
    {
        submit(newCommandId(), std::move(command), decoding(context, std::move(done)));
    }

    template<class Q>
    void query(Q query, QObject* context, Callback<typename Q::Reply> done)
    {
        fetch(std::move(query), decoding(context, std::move(done)));
    }

    /// The untyped forms, for what relays requests. A command sent again with the same id takes effect once and
    /// gets the first reply.
    virtual void submit(const CommandId& id, Command command, Callback<Json> done) = 0;
    virtual void fetch(Query query, Callback<Json> done) = 0;

    [[nodiscard]] virtual ConnectionState state() const = 0;
    /// Why it is reconnecting or closed.
    [[nodiscard]] virtual std::optional<Error> failure() const = 0;
    /// Where the engine is, for a person: "embedded" or "host:port". Never holds a token.
    [[nodiscard]] virtual QString location() const = 0;

    static CommandId newCommandId();

signals:
    void updated(const belay::Update& update);
    void streamed(const std::vector<belay::Delta>& deltas);
    /// On a return to `Connected`, the events missed meanwhile arrive as updates, once each, but sessions, actions
    /// and messages do not: read again the ones that matter.
    void stateChanged(belay::ConnectionState state);

private:
    template<class T>
    static Callback<Json> decoding(QObject* context, Callback<T> done)
    {
        return [context = QPointer<QObject>(context), done = std::move(done)](const Result<Json>& reply) {
            if (context)
                done(reply ? decode<T>(*reply) : reply.error());
        };
    }
};

} // namespace belay
