#include "app/engine/store/sql/sql_history.h"

#include "app/engine/rules/decide.h"
#include "app/engine/store/open_rows.h"
#include "app/engine/store/row_context.h"
#include "app/engine/store/sql/listing.h"
#include "app/engine/store/sql/sql_audit.h"

namespace belay {
namespace {

using store::Listing;
using store::Statement;

template<class T>
T recordIn(const Statement& row)
{
    return row.record<T>(1);
}

template<class Record>
Result<Record> recordNamed(store::Database& database, const char* select, const auto& id)
{
    return database.attempt<Record>([&]() -> Result<Record> {
        Statement row = database.prepare(select);
        row.bind(id.text);
        if (!row.next())
            return noSuch(id);
        return row.record<Record>(0);
    });
}

} // namespace

Result<Session> SqlHistory::session(const SessionId& id)
{
    return recordNamed<Session>(*m_database, "SELECT record FROM sessions WHERE id = ?", id);
}

Result<ActionRecord> SqlHistory::action(const ActionId& id)
{
    return recordNamed<ActionRecord>(*m_database, "SELECT record FROM actions WHERE id = ?", id);
}

Result<std::optional<ActionStatus>> SqlHistory::statusOf(const ActionId& id)
{
    return m_database->attempt<std::optional<ActionStatus>>([&] {
        Statement row = m_database->prepare("SELECT status FROM actions WHERE id = ?");
        row.bind(id.text);
        return row.next() ? enumNamed<ActionStatus>(row.text(0)) : std::nullopt;
    });
}

Result<Agent> SqlHistory::agent(const AgentId& id)
{
    return m_database->attempt<Agent>([&] {
        Statement row = m_database->prepare("SELECT record FROM agents WHERE id = ?");
        row.bind(id.text);
        if (!row.next())
            throw store::damaged("the agent " + id.text + " is missing");
        return row.record<Agent>(0);
    });
}

Result<Message> SqlHistory::startOfResult(const SessionId& session, const QString& call)
{
    return m_database->attempt<Message>([&]() -> Result<Message> {
        Statement row =
            m_database->prepare("SELECT seq, record, provider_data FROM messages INDEXED BY messages_by_session "
                                "WHERE session = ? AND seq > ? AND tally <> '' AND json_extract(record, '$.call_id') = "
                                "? ORDER BY seq LIMIT 1");
        row.bindAll(session.text, qint64{call.toLongLong()}, call);
        if (!row.next())
            return Error{ErrorCode::NotFound, "There is no such call."};
        auto message = recordIn<Message>(row);
        message.providerData = row.json(2);
        return message;
    });
}

Result<> SqlHistory::eachMessageBefore(qint64 seq, const std::function<bool(const Message&, qsizetype)>& take)
{
    return m_database->attempt([&] {
        Statement row = m_database->stream("SELECT seq, record FROM messages WHERE seq < ? ORDER BY seq DESC");
        row.bind(seq);
        while (row.next() && take(recordIn<Message>(row), row.bytes(1).size())) { }
        return Done{};
    });
}

Result<Page<Session>> SqlHistory::page(const ListSessions& query)
{
    Listing listing("SELECT number, record FROM sessions WHERE TRUE", "number");
    if (query.activeSince) {
        listing.where("number IN (SELECT number FROM sessions WHERE live = 1 "
                      "UNION ALL SELECT number FROM sessions WHERE live = 0 AND updated >= ?)",
                      {toIsoText(*query.activeSince)});
    }
    if (!query.channel.isEmpty())
        listing.where("channel <> '' AND channel = ?", {query.channel});
    if (query.reportsOnly)
        listing.where("channel <> '' AND json_extract(record, '$.firing.unread') IS TRUE", {});
    if (!query.onlyOf.isEmpty())
        listing.where("json_extract(record, '$.started_by') = ?", {query.onlyOf});
    return listing.read(*m_database, Order::NewestFirst, query.after, query.limit, recordIn<Session>);
}

Result<Page<Dashboard>> SqlHistory::page(const ListDashboards& query)
{
    const Listing listing("SELECT number, record FROM dashboards WHERE TRUE", "number");
    return listing.read(*m_database, Order::NewestFirst, query.after, query.limit, recordIn<Dashboard>);
}

Result<Page<Memory>> SqlHistory::page(const ListMemories& query)
{
    Listing listing("SELECT number, record FROM memories WHERE TRUE", "number");
    listing.where("agent = ?", {query.agent});
    if (query.privateTo)
        listing.where("coalesce(json_extract(record, '$.private_to'), '') = ?", {*query.privateTo});
    return listing.read(*m_database, Order::NewestFirst, query.after, query.limit, recordIn<Memory>);
}

Result<Page<Action>> SqlHistory::page(const ListActions& query, const QString& client)
{
    Listing listing("SELECT number, record FROM actions WHERE TRUE", "number");
    QStringList statuses;
    for (const ActionStatus status : query.statuses)
        statuses << nameOf(status);
    statuses.removeDuplicates();
    listing.whereOneOf("status", statuses);
    if (!client.isEmpty())
        listing.where("client = ?", {client});
    if (!query.onlyOf.isEmpty())
        listing.where("json_extract(record, '$.action.belongs_to') = ?", {query.onlyOf});
    return listing.read(
        *m_database, query.order, query.after, query.limit,
        +[](const Statement& row) { return row.record<ActionRecord>(1).action; });
}

Result<Page<RowChange>> SqlHistory::page(const ListChanges& query)
{
    Listing listing("SELECT position, " + store::rowParts(!query.narrow) + " FROM changes WHERE TRUE", "position");
    listing.where("action = ? AND change_set = ?", {query.id.text, nameOf(query.set)});
    return listing.read(
        *m_database, Order::OldestFirst, query.after, query.limit,
        +[](const Statement& row) { return store::joinedRow(row.bytes(1)); });
}

Result<Page<Overlap>> SqlHistory::page(const ListOverlaps& query)
{
    return m_database->attempt<Page<Overlap>>([&] {
        store::Sharers sharers;
        for (Statement row =
                 m_database->prepare("SELECT row, number, id FROM open_keys JOIN actions ON id = action "
                                     "WHERE status IN ('proposed', 'approved', 'executing') "
                                     "AND row IN (SELECT row FROM open_keys GROUP BY row HAVING count(*) > 1)");
             row.next();)
            sharers[row.text(0)][row.integer(1)] = {row.text(2)};
        return store::overlapsAmong(sharers, query);
    });
}

Result<Page<Message>> SqlHistory::page(const ListMessages& query)
{
    if (const auto found = session(query.id); !found)
        return found.error();
    Listing listing("SELECT seq, record FROM messages WHERE TRUE", "seq");
    listing.where("session = ?", {query.id.text});
    if (query.commandsOnly)
        listing.where("origin = ?", {nameOf(Origin::Command)});
    return listing.read(*m_database, query.order, query.after, query.limit, recordIn<Message>);
}

Result<Page<Event>> SqlHistory::page(const ListEvents& query)
{
    Listing listing(std::string("SELECT ") + store::eventColumns + " FROM events WHERE TRUE", "seq");
    // The inequalities let the partial indexes serve. An action's events are fewer than its session's.
    if (!query.action.isEmpty())
        listing.where("action <> '' AND action = ?", {query.action.text});
    if (!query.session.isEmpty())
        listing.where(query.action.isEmpty() ? "session <> '' AND session = ?" : "session = ?", {query.session.text});
    if (query.minSeverity != Severity::Info)
        listing.whereOneOf("severity", allNames<Severity>().mid(static_cast<int>(query.minSeverity)));
    if (!query.text.trimmed().isEmpty()) {
        listing.where("instr(lower(replace(type, '_', ' ') || ' ' || type || ' ' || actor || ' ' || summary || ' ' || "
                      "session || ' ' || action), lower(?)) > 0",
                      {query.text.trimmed()});
    }
    store::narrowEvents(listing, query.filter);
    return listing.read(*m_database, query.order, query.after, query.limit, store::eventIn);
}

Result<Page<AccessToken>> SqlHistory::page(const ListTokens& /*query*/)
{
    return m_database->attempt<Page<AccessToken>>([this] {
        Page<AccessToken> page;
        for (Statement row = m_database->prepare("SELECT record FROM tokens ORDER BY name"); row.next();)
            page.items.push_back(row.record<AccessToken>(0));
        return page;
    });
}

Result<TextPage> SqlHistory::page(const ReadMessage& query)
{
    return m_database->attempt<TextPage>([&]() -> Result<TextPage> {
        Statement head = m_database->prepare("SELECT seq, record FROM messages WHERE seq = ?");
        head.bind(query.seq);
        const auto isTheirs = [&] {
            const Result<Session> owner = session(recordIn<Message>(head).sessionId);
            return owner && owner->startedBy == query.onlyOf;
        };
        if (!head.next() || (!query.onlyOf.isEmpty() && !isTheirs()))
            return Error{ErrorCode::NotFound, QString("There is no message %1.").arg(query.seq)};

        Statement part = m_database->prepare(
            "SELECT part, text FROM message_parts WHERE message = ? AND part > ? ORDER BY part LIMIT 2");
        part.bindAll(query.seq, query.after.value_or(0));
        TextPage page;
        qint64 last = 0;
        if (!query.after) {
            page.text = recordIn<Message>(head).text;
        } else if (part.next()) {
            last = part.integer(0);
            page.text = part.text(1);
        } else {
            return page;
        }
        if (part.next())
            page.next = last;
        return page;
    });
}

Result<> SqlHistory::readAudit(const std::function<void(store::AuditReader&)>& read)
{
    return m_database->attempt([&] {
        m_database->begin(store::Database::Access::Read);
        store::SqlAudit audit(*m_database);
        read(audit);
        m_database->commit();
        return Done{};
    });
}

Result<std::vector<Message>> SqlHistory::transcript(const Agent& agent, bool withShared, qint64 after)
{
    return m_database->attempt<std::vector<Message>>([&] {
        std::vector<Message> messages;
        const std::string whose = withShared ? "(agent = ? OR shared = 1)" : "agent = ?";
        Statement row = m_database->prepare("SELECT seq, record, provider_data FROM messages WHERE session = ? AND "
                                            + whose + " AND seq > ? ORDER BY seq");
        row.bindAll(agent.sessionId.text, agent.name, after);
        while (row.next()) {
            Message& message = messages.emplace_back(recordIn<Message>(row));
            message.providerData = row.json(2);
            if (message.text.size() == message.length)
                continue;
            Statement part = m_database->stream("SELECT text FROM message_parts WHERE message = ? ORDER BY part");
            part.bind(message.seq);
            while (part.next()) {
                message.text += part.text(0);
                if (message.role == MessageRole::Tool)
                    break;
            }
        }
        return messages;
    });
}

} // namespace belay
