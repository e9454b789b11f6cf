#pragma once

/// Requests that take several round trips. The command line and the REST routes both print what these give, so
/// that their JSON is the same. As with Connection, a reply is dropped once its `context` is gone.

#include "models/client/connection.h"

#include <memory>

namespace belay {

/// Follows `next` to the last page.
template<class Q, class Items = decltype(Q::Reply::items)>
void queryAll(Connection& connection, Q query, QObject* context, std::type_identity_t<Callback<Items>> done,
              std::shared_ptr<Items> items = std::make_shared<Items>())
{
    connection.query(query, context,
                     [&connection, query, context, done, items](Result<typename Q::Reply> page) mutable {
                         if (!page)
                             return done(page.error());
                         std::move(page->items.begin(), page->items.end(), std::back_inserter(*items));
                         if (!page->next)
                             return done(std::move(*items));
                         query.after = page->next;
                         queryAll(connection, query, context, done, items);
                     });
}

/// The rows that an action shows: what was written once it is executed, and its preview until then.
ListChanges changesOf(const Action& action);

/// The action with all of its `changes`.
void actionAsJson(Connection& connection, const Action& action, QObject* context, Callback<Json> done);

/// The same as text, which is made a page at a time and takes a fraction of the memory.
void actionAsBytes(Connection& connection, const Action& action, QObject* context, const Callback<QByteArray>& done);

/// A page of actions. Each has the first page of its `changes`, and `changes_next` if there are more.
void actionsAsJson(Connection& connection, const ListActions& query, QObject* context, Callback<Json> done);

/// A message's text in full.
void readWholeMessage(Connection& connection, const Message& message, QObject* context, const Callback<QString>& done);

/// Waits until an approved action has ended, is held, or is up to a client.
void awaitOutcome(Connection& connection, const ActionId& id, QObject* context, Callback<Action> done);

/// Waits until a session has ended or needs a person.
void awaitRest(Connection& connection, const SessionId& id, QObject* context, Callback<Session> done);

} // namespace belay
