#pragma once

#include "models/base/codec.h"
#include "models/protocol/commands.h"
#include "models/protocol/queries.h"

#include <QObject>
#include <QPointer>

#include <any>
#include <functional>

namespace belay {

template<class T>
using Callback = std::function<void(Result<T>)>;

template<class Request, class Variant>
inline constexpr bool isListedIn = false;
template<class Request, class... Listed>
inline constexpr bool isListedIn<Request, std::variant<Listed...>> = (std::is_same_v<Request, Listed> || ...);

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
        static_assert(isListedIn<C, Commands>, "Add it to Commands, in commands.h.");
        sendErased(std::move(command), context, erased(std::move(done)));
    }

    template<class Q>
    void query(Q query, QObject* context, Callback<typename Q::Reply> done)
    {
        static_assert(isListedIn<Q, Queries>, "Add it to Queries, in queries.h.");
        queryErased(std::move(query), context, erased(std::move(done)));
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
    // A request and its reply pass through `std::any`, so that the two variants and the replies' codecs are compiled in
    // connection.cpp, and not again by every caller.
    using ErasedCallback = std::function<void(std::any)>;

    template<class T>
    static ErasedCallback erased(Callback<T> done)
    {
        return [done = std::move(done)](std::any reply) { done(std::move(*std::any_cast<Result<T>>(&reply))); };
    }

    void sendErased(std::any command, QObject* context, ErasedCallback done);
    void queryErased(std::any query, QObject* context, ErasedCallback done);
};

} // namespace belay
