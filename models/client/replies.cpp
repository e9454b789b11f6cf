#include "models/client/replies.h"

namespace belay {
namespace {

struct ActionListing
{
    Page<Action> page;
    Json listed = Json::array();
};

void listNextAction(Connection& connection, const std::shared_ptr<ActionListing>& listing, QObject* context,
                    const Callback<Json>& done)
{
    if (listing->listed.size() == listing->page.items.size())
        return done(Json{{"actions", std::move(listing->listed)}, {"next", encode(listing->page.next)}});

    ListChanges query = changesOf(listing->page.items[listing->listed.size()]);
    query.limit = defaultPageSize;
    connection.query(query, context, [&connection, listing, context, done](const Result<Page<RowChange>>& changes) {
        if (!changes)
            return done(changes.error());
        Json action = encode(listing->page.items[listing->listed.size()]);
        action["changes"] = encode(changes->items);
        if (changes->next)
            action["changes_next"] = *changes->next;
        listing->listed.push_back(std::move(action));
        listNextAction(connection, listing, context, done);
    });
}

void appendChanges(Connection& connection, const ListChanges& query, const std::shared_ptr<QByteArray>& bytes,
                   QObject* context, const Callback<QByteArray>& done)
{
    connection.fetch(
        query, [&connection, query, bytes, context = QPointer<QObject>(context), done](const Result<Json>& page) {
            if (!context)
                return;
            if (!page)
                return done(page.error());
            for (const Json& row : member(*page, "changes"))
                bytes->append(bytes->endsWith('[') ? "" : ",").append(toBytes(row));
            if (const Json& next = member(*page, "next"); next.is_number_integer())
                return appendChanges(connection, {query.id, query.set, next.get<qint64>()}, bytes, context, done);
            done(std::move(bytes->append("]}")));
        });
}

void readTextPages(Connection& connection, const ReadMessage& query, const std::shared_ptr<QString>& text,
                   QObject* context, const Callback<QString>& done)
{
    connection.query(query, context, [&connection, query, text, context, done](const Result<TextPage>& page) {
        if (!page)
            return done(page.error());
        *text += page->text;
        if (!page->next)
            return done(*text);
        readTextPages(connection, {query.seq, page->next}, text, context, done);
    });
}

/// Calls `done` once, when the record that `query` names is `settled`, whether it already is or an update says so.
template<class Q, class Record = typename Q::Reply>
void awaitRecord(Connection& connection, const Q& query, std::vector<Record> Update::*records,
                 bool (*settled)(const Record&), QObject* context, Callback<Record> done)
{
    auto* watcher = new QObject(context);
    const auto pending = std::make_shared<Callback<Record>>(std::move(done));
    const auto consider = [watcher, pending, settled](const Result<Record>& record) {
        if (!*pending || (record && !settled(*record)))
            return;
        watcher->deleteLater();
        std::exchange(*pending, nullptr)(record);
    };
    const auto read = [&connection, query, watcher, consider] {
        connection.query(query, watcher, [&connection, consider](const Result<Record>& record) {
            if (record || connection.state() != ConnectionState::Reconnecting)
                consider(record);
        });
    };
    QObject::connect(&connection, &Connection::updated, watcher, [query, records, consider](const Update& update) {
        for (const Record& record : update.*records) {
            if (record.id == query.id)
                consider(record);
        }
    });
    QObject::connect(&connection, &Connection::stateChanged, watcher, [read](ConnectionState state) {
        if (state == ConnectionState::Connected || state == ConnectionState::Closed)
            read();
    });
    read();
}

} // namespace

ListChanges changesOf(const Action& action)
{
    // Only a database writes anything that its preview could not show.
    const bool isWritten = action.status == ActionStatus::Executed && traitsOf(action.kind).hasRows;
    return {.id = action.id, .set = isWritten ? ChangeSet::Written : ChangeSet::Previewed};
}

void actionAsJson(Connection& connection, const Action& action, QObject* context, Callback<Json> done)
{
    queryAll(connection, changesOf(action), context,
             [action, done = std::move(done)](const Result<RowChanges>& changes) {
                 if (!changes)
                     return done(changes.error());
                 Json whole = encode(action);
                 whole["changes"] = encode(*changes);
                 done(std::move(whole));
             });
}

void actionAsBytes(Connection& connection, const Action& action, QObject* context, const Callback<QByteArray>& done)
{
    const auto bytes = std::make_shared<QByteArray>(toBytes(encode(action)).chopped(1) + R"(,"changes":[)");
    appendChanges(connection, changesOf(action), bytes, context, done);
}

void actionsAsJson(Connection& connection, const ListActions& query, QObject* context, Callback<Json> done)
{
    connection.query(query, context, [&connection, context, done = std::move(done)](Result<Page<Action>> page) {
        if (!page)
            return done(page.error());
        listNextAction(connection, std::make_shared<ActionListing>(ActionListing{*std::move(page)}), context, done);
    });
}

void readWholeMessage(Connection& connection, const Message& message, QObject* context, const Callback<QString>& done)
{
    readTextPages(connection, {.seq = message.seq}, std::make_shared<QString>(), context, done);
}

void awaitOutcome(Connection& connection, const ActionId& id, QObject* context, Callback<Action> done)
{
    // An approval that was not the last leaves it proposed, for who knows how long.
    const auto settled = +[](const Action& action) {
        return action.status == ActionStatus::Proposed ? !action.approvals.empty() : action.phase != Phase::Due;
    };
    awaitRecord(connection, GetAction{id}, &Update::actions, settled, context, std::move(done));
}

void awaitRest(Connection& connection, const SessionId& id, QObject* context, Callback<Session> done)
{
    const auto settled = +[](const Session& session) { return !session.working; };
    awaitRecord(connection, GetSession{id}, &Update::sessions, settled, context, std::move(done));
}

} // namespace belay
