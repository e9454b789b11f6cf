#include "app/engine/store/sql/sql_store.h"

#include "app/engine/store/sql/lineage.h"
#include "app/engine/store/sql/removals.h"
#include "models/base/text.h"

namespace belay {
namespace {

using store::Statement;
using store::stored;

constexpr qsizetype maxToolNameLength = 128; // A model can call a tool of any name.
// The rules' counts of their uses lie beside them, under names that no rule can have.
constexpr QStringView usesPrefix = u"uses/";

template<class Record, class Kept>
void readNamed(store::Database& database, const std::string& table, std::map<QString, Kept>& records)
{
    for (Statement row = database.prepare("SELECT name, record FROM " + table); row.next();)
        records[row.text(0)] = row.record<Record>(1);
}

/// Without a record, the name is only removed.
template<class Record>
void writeNamed(store::Database& database, const std::string& table, const QString& name,
                const std::optional<Record>& record)
{
    database.run("DELETE FROM " + table + " WHERE name = ?", name);
    if (record)
        database.run("INSERT INTO " + table + " VALUES (?, ?)", name, stored(*record));
}

} // namespace

SqlStore::SqlStore(QString folder, std::unique_ptr<store::Database> database)
    : m_folder(std::move(folder)), m_database(std::move(database))
{ }

Result<State> SqlStore::liveRecords()
{
    return m_database->attempt<State>([this] {
        State state;
        for (Statement row = m_database->prepare("SELECT id, record FROM sessions WHERE live = 1"); row.next();)
            state.sessions[{row.text(0)}] = row.record<Session>(1);
        for (Statement row = m_database->prepare(
                 "SELECT id, record FROM actions WHERE status IN ('proposed', 'approved', 'executing', 'unknown')");
             row.next();)
            state.actions[{row.text(0)}] = row.record<ActionRecord>(1);
        readNamed<AccessToken>(*m_database, "tokens", state.tokens);
        readNamed<AutomationRecord>(*m_database, "automations", state.automations);
        readNamed<SlackAccount>(*m_database, "slack_accounts", state.slackAccounts);
        readNamed<SlackPost>(*m_database, "slack_posts", state.slackPosts);
        for (Statement row = m_database->prepare("SELECT name, record FROM rules"); row.next();) {
            if (const QString name = row.text(0); name.startsWith(usesPrefix))
                state.ruleUses[name.mid(usesPrefix.size())] = row.record<std::vector<RuleUses>>(1);
            else
                state.rules[name] = row.record<Rule>(1);
        }
        return state;
    });
}

Result<qint64> SqlStore::lastNumber()
{
    return m_database->attempt<qint64>([this] { return m_database->integer("SELECT last FROM counter"); });
}

Result<store::ChainHead> SqlStore::chainHead()
{
    return m_database->attempt<store::ChainHead>([this] {
        Statement last = m_database->prepare("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1");
        return last.next() ? store::ChainHead{last.integer(0), last.text(1)} : store::ChainHead{};
    });
}

Result<std::optional<Session>> SqlStore::findSession(const SessionId& id)
{
    return m_database->attempt<std::optional<Session>>([&]() -> Result<std::optional<Session>> {
        std::optional<Session> found = m_database->find<Session>("SELECT record FROM sessions WHERE id = ?", id.text);
        // A new session with its id would inherit what is left of it.
        if (!found
            && m_database->integer("SELECT 1 FROM removals WHERE kind = 'session' AND subject = ?", id.text) == 1)
            return Error{ErrorCode::NotFound, QString("The session %1 is being deleted.").arg(id.text)};
        return found;
    });
}

Result<std::optional<ActionRecord>> SqlStore::findAction(const ActionId& id)
{
    return m_database->attempt<std::optional<ActionRecord>>(
        [&] { return m_database->find<ActionRecord>("SELECT record FROM actions WHERE id = ?", id.text); });
}

Result<std::vector<ActionRecord>> SqlStore::latestRuns(const Likeness& likeness)
{
    return m_database->attempt<std::vector<ActionRecord>>([&] {
        std::vector<ActionRecord> runs;
        const auto addLatest = [&](const std::string& part, const QString& digest) {
            Statement row = m_database->prepare("SELECT record FROM actions INDEXED BY runs_by_" + part
                                                + " WHERE status = 'executed' AND json_extract(record, '$.likeness."
                                                + part + "') = ? ORDER BY number DESC LIMIT 1");
            row.bind(digest);
            if (!digest.isEmpty() && row.next())
                runs.push_back(row.record<ActionRecord>(0));
        };
        addLatest("request", likeness.request);
        addLatest("rows", likeness.rows);
        return runs;
    });
}

Result<std::vector<ActionId>> SqlStore::undosOf(const ActionId& id)
{
    return m_database->attempt<std::vector<ActionId>>([&] {
        std::vector<ActionId> undos;
        Statement row = m_database->prepare("SELECT id FROM actions WHERE json_extract(record, '$.action.undoes') = ?");
        for (row.bind(id.text); row.next();)
            undos.push_back({row.text(0)});
        return undos;
    });
}

Result<Agent> SqlStore::agent(const AgentId& id)
{
    return m_database->attempt<Agent>([&] {
        std::optional<Agent> found = m_database->find<Agent>("SELECT record FROM agents WHERE id = ?", id.text);
        if (!found)
            throw store::damaged("the agent " + id.text + " is missing");
        return *std::move(found);
    });
}

Result<Message> SqlStore::queuedMessage(qint64 seq)
{
    return m_database->attempt<Message>([&] {
        std::optional<Message> found = m_database->find<Message>("SELECT record FROM messages WHERE seq = ?", seq);
        if (!found)
            throw store::damaged(QString("the queued message %1 is missing").arg(seq));
        return *std::move(found);
    });
}

Result<std::optional<StoredReply>> SqlStore::replyTo(const QString& commandKey)
{
    return m_database->attempt<std::optional<StoredReply>>([&]() -> std::optional<StoredReply> {
        Statement row = m_database->prepare("SELECT command_digest, reply FROM replies WHERE command_key = ?");
        row.bind(commandKey);
        if (!row.next())
            return std::nullopt;
        return StoredReply{commandKey, row.text(0), row.json(1)};
    });
}

Result<> SqlStore::write(const Commit& commit)
{
    const Change& change = commit.change;
    return m_database->attempt([&] {
        beginWriting();
        const std::vector<AccessToken> revoked = tokensEndedBy(change.records);
        writeRecords(change.records);
        writeRows(commit);
        writeMessages(commit);
        writeMemories(change);
        writeDashboards(change);
        m_database->run("UPDATE counter SET last = ?", commit.lastNumber);
        writeEvents(change.events);

        for (const StoredReply& reply : commit.replies)
            m_database->run("INSERT INTO replies VALUES (?, ?, ?, ?)", reply.commandKey, reply.commandDigest,
                            qint64{commit.now.time_since_epoch().count()}, toBytes(reply.reply));
        if (!commit.replies.empty())
            m_database->run("DELETE FROM replies WHERE time < ?",
                            qint64{commit.oldestReply.time_since_epoch().count()});
        store::beginRemovals(*m_database, change);
        m_database->commit();
        for (const AccessToken& token : revoked)
            store::noteRevoked(m_folder, token);
        return Done{};
    });
}

Result<bool> SqlStore::sweep()
{
    return m_database->attempt<bool>([this] {
        if (m_database->integer("SELECT 1 FROM removals LIMIT 1") == 1) {
            beginWriting();
            store::continueRemovals(*m_database);
            m_database->commit();
            return true;
        }
        const bool mayHaveTraces = m_database->integer("SELECT 1 FROM unswept LIMIT 1") == 1;
        if (tidyFiles(mayHaveTraces))
            return true;
        if (mayHaveTraces) {
            beginWriting();
            m_database->run("DELETE FROM unswept");
            m_database->commit();
        }
        return false;
    });
}

Result<bool> SqlStore::dropRowsAhead(const std::set<ActionId>& awaited)
{
    return m_database->attempt<bool>([&] {
        std::optional<std::pair<ActionId, ChangeSet>> stray;
        for (Statement row = m_database->prepare("SELECT action, change_set FROM rows_ahead"); row.next();) {
            if (const ActionId action{row.text(0)}; !awaited.contains(action))
                stray.emplace(action, enumNamed<ChangeSet>(row.text(1)).value_or(ChangeSet::Previewed));
        }
        if (!stray)
            return false;
        beginWriting();
        store::removeRowsAhead(*m_database, stray->first, stray->second);
        m_database->commit();
        return true;
    });
}

Result<FullReceipts> SqlStore::fullReceipts()
{
    return m_database->attempt<FullReceipts>([this] {
        FullReceipts full;
        for (Statement row = m_database->prepare("SELECT DISTINCT source FROM full_receipts"); row.next();)
            full.try_emplace(row.text(0));
        for (auto& [source, ids] : full) {
            Statement row = m_database->prepare("SELECT action FROM full_receipts WHERE source = ? LIMIT 20");
            for (row.bind(source); row.next();)
                ids.push_back({row.text(0)});
        }
        return full;
    });
}

Result<> SqlStore::noteEmptied(const QString& source, const std::vector<ActionId>& receipts)
{
    return m_database->attempt([&] {
        beginWriting();
        for (const ActionId& id : receipts)
            m_database->run("DELETE FROM full_receipts WHERE source = ? AND action = ?", source, id.text);
        m_database->commit();
        return Done{};
    });
}

std::vector<AccessToken> SqlStore::tokensEndedBy(const State& records)
{
    std::vector<AccessToken> ended;
    for (const auto& [name, token] : records.tokens) {
        Statement row = m_database->prepare("SELECT record FROM tokens WHERE name = ?");
        row.bind(name);
        if (row.next() && (!token || token->digest != row.record<AccessToken>(0).digest))
            ended.push_back(row.record<AccessToken>(0));
    }
    return ended;
}

void SqlStore::writeRecords(const State& records)
{
    for (const auto& [id, session] : records.sessions) {
        m_database->run("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) "
                        "DO UPDATE SET live = excluded.live, updated = excluded.updated, status = excluded.status, "
                        "turns = excluded.turns, record = excluded.record",
                        session.number, id.text, qint64{records.isLive(session)}, toIsoText(session.updatedAt),
                        session.channel, nameOf(session.status), qint64{session.currentTurn}, stored(session));
    }
    for (const auto& [id, agent] : records.agents)
        m_database->run("INSERT INTO agents VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record",
                        id.text, stored(agent));
    for (const auto& [id, record] : records.actions) {
        const Action& action = record.action;
        m_database->run("INSERT INTO actions VALUES (?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET status = "
                        "excluded.status, record = excluded.record",
                        action.number, id.text, nameOf(action.status), ownerOf(action), stored(record));
    }
    for (const auto& [name, token] : records.tokens)
        writeNamed(*m_database, "tokens", name, token);
    for (const auto& [name, rule] : records.rules)
        writeNamed(*m_database, "rules", name, rule);
    for (const auto& [name, record] : records.automations)
        writeNamed(*m_database, "automations", name,
                   record == AutomationRecord() ? std::nullopt : std::optional(record));
    for (const auto& [person, account] : records.slackAccounts)
        writeNamed(*m_database, "slack_accounts", person, account);
    for (const auto& [card, post] : records.slackPosts)
        writeNamed(*m_database, "slack_posts", card, post);
    for (const auto& [key, uses] : records.ruleUses) {
        const QString name = usesPrefix.toString() + key;
        m_database->run("DELETE FROM rules WHERE name = ?", name);
        if (!uses.empty())
            m_database->run("INSERT INTO rules VALUES (?, ?)", name, stored(uses));
    }
}

void SqlStore::writeRows(const Commit& commit)
{
    for (const StoredChanges& kept : commit.rows) {
        if (kept.aheadAfter == 0)
            m_database->run("INSERT INTO rows_ahead VALUES (?, ?)", kept.action.text, nameOf(kept.set));
        qint64 position = kept.aheadAfter.value_or(0);
        for (const StoredChange& row : kept.rows)
            m_database->run("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", kept.action.text, nameOf(kept.set),
                            ++position, row.record, row.table, row.key);
        // After all the rows, so that they fill pages of their own at the end of the file.
        position = kept.aheadAfter.value_or(0);
        for (const StoredChange& row : kept.rows) {
            ++position;
            if (!row.context.isEmpty())
                m_database->run("INSERT INTO row_contexts VALUES (?, ?, ?, ?)", kept.action.text, nameOf(kept.set),
                                position, row.context);
        }
    }
    for (const OpenRow& row : commit.openRows)
        m_database->run("INSERT INTO open_keys VALUES (?, ?) ON CONFLICT DO NOTHING", row.action.text, row.digest);
    for (const ActionRows& given : commit.change.rows) {
        if (given.ahead) {
            m_database->require(store::damaged("the rows of " + given.action.text + " are missing"),
                                "DELETE FROM rows_ahead WHERE action = ? RETURNING 1", given.action.text);
        }
    }
}

void SqlStore::writeMessages(const Commit& commit)
{
    for (const Message& message : commit.delivered)
        m_database->run("UPDATE messages SET record = ? WHERE seq = ?", stored(message), message.seq);
    for (const StoredMessage& kept : commit.messages) {
        const Message& message = kept.start;
        m_database->run("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", message.seq, message.sessionId.text,
                        message.agent, nameOf(message.origin), qint64{message.shared}, kept.tally,
                        startOf(message.tool, maxToolNameLength), stored(message), toBytes(kept.providerData));
        qint64 part = 0;
        for (const QString& text : kept.parts)
            m_database->run("INSERT INTO message_parts VALUES (?, ?, ?)", message.seq, ++part, text);
    }
}

void SqlStore::writeMemories(const Change& change)
{
    for (const Memory& memory : change.memories)
        m_database->run("INSERT INTO memories VALUES (?, ?, ?)", memory.number, memory.agent, stored(memory));
    for (const MemoryErasure& memoryErasure : change.memoryErasures)
        m_database->run("DELETE FROM memories WHERE agent = ? AND number >= ? AND number < ?", memoryErasure.agent,
                        memoryErasure.from, memoryErasure.before);
}

void SqlStore::writeEvents(const std::vector<Event>& events)
{
    const auto gapBefore = [](const Event& event) {
        return store::damaged(QString("event %1 would leave a gap in the audit").arg(event.seq));
    };
    if (events.empty())
        return;
    qint64 last = events.front().seq - 1;
    m_database->require(gapBefore(events.front()), "SELECT 1 WHERE coalesce((SELECT max(seq) FROM events), 0) = ?",
                        last);
    for (const Event& event : events) {
        if (event.seq != ++last)
            throw gapBefore(event);
        m_database->run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", event.seq, toIsoText(event.time),
                        nameOf(event.type), nameOf(event.severity), event.actor, event.sessionId.text,
                        event.actionId.text, event.summary, toBytes(event.details), event.hash);
    }
}

} // namespace belay
