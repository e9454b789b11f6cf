#include "app/engine/store/store.h"

#include "app/engine/rules/duplicates.h"
#include "app/engine/store/card_seals.h"
#include "app/engine/store/event_chain.h"
#include "app/engine/store/migrations.h"
#include "app/engine/store/open_rows.h"
#include "app/engine/store/statistics.h"
#include "app/engine/store/stored.h"
#include "app/platform/logging/log.h"
#include "models/base/cell.h"
#include "models/base/text.h"

#include <filesystem>

namespace belay {
namespace {

using namespace std::chrono_literals;
using store::Statement;
using store::stored;

constexpr qsizetype messageStartLength = 16'000;
constexpr qsizetype messagePartLength = 256'000;
constexpr qsizetype maxToolNameLength = 128; // A model can call a tool of any name.
// The rules' counts of their uses lie beside them, under names that no rule can have.
constexpr QStringView usesPrefix = u"uses/";
constexpr Milliseconds replyLifetime = 7 * 24h;

/// By name, since closing a descriptor of a SQLite file would drop this process's locks on it.
void keepToOwner(const QString& path)
{
    using std::filesystem::perms;
    constexpr perms others = perms::group_all | perms::others_all;
    std::error_code ignored;
    const std::filesystem::path file(path.toStdString());
    if (const auto found = status(file, ignored); exists(found) && (found.permissions() & others) != perms::none)
        permissions(file, others, std::filesystem::perm_options::remove, ignored);
}

} // namespace

Store::Store(const QString& folder)
    : m_folder(folder),
      m_lock(folder + "/lock", store::Database::Mode::Write, 100ms),
      m_seal(folder),
      m_database(folder + "/store.db", store::Database::Mode::Write)
{ }

Result<std::unique_ptr<Store>> Store::open(const QString& folder)
{
    auto store = std::make_unique<Store>(folder);
    if (const Result<> locked = store->lock(); !locked)
        return locked.error();
    if (const Result<> ready = store->prepare(); !ready)
        return ready.error();
    if (const Result<> swept = store->sweep(); !swept)
        qWarning("%s", qUtf8Printable(swept.error().message));
    return store;
}

Result<> Store::lock()
{
    // An empty database is the lock: the system releases it when a process dies, so it cannot go stale as a
    // file with a process id can, and taking it needs no room on the disk.
    Result<> locked = m_lock.attempt([this] {
        m_lock.runScript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
        return Done{};
    });
    if (!locked && locked.error().code == ErrorCode::Conflict)
        return Error{ErrorCode::Conflict, "Another Belay is using this workspace."};
    return locked;
}

Result<> Store::prepare()
{
    const bool isSealed = m_seal.read();
    Result<> ready = m_database.attempt([&]() -> Result<> {
        const bool isNew = m_database.integer("PRAGMA user_version") == 0;
        if (const Result<> migrated = store::migrate(m_database); !migrated)
            return migrated.error();
        m_lineage = store::traceLineage(m_database, m_folder, isSealed || isNew);
        m_lineage.isNew = isNew;
        if (isNew)
            m_seal.setEvents(0);
        m_lineage.known.isShorter = m_database.integer("SELECT max(seq) FROM events") < m_seal.events();
        m_lineage.mayBeCopy = m_lineage.mayBeCopy || m_lineage.known.isShorter;
        return Done{};
    });
    if (!ready)
        return ready;
    for (const char* name : {"", "/store.db", "/store.db-wal", "/store.db-shm"})
        keepToOwner(m_folder + name);
    // On a full disk this fails, and the store can still be read.
    const Result<> noted = m_database.attempt([this] {
        if (m_lineage.isNew)
            store::noteChecked(m_database, m_lineage, {});
        else if (m_lineage.mayBeCopy)
            store::noteUnchecked(m_database, m_lineage);
        m_seal.renewOnClosing();
        return Done{};
    });
    logIfFailed(lcStore(), "The store's lineage was not noted:", noted);
    return Done{};
}

void Store::noteChecked(const StoreChecked& checked)
{
    const Result<> noted = m_database.attempt([&] {
        store::noteChecked(m_database, m_lineage, checked);
        return Done{};
    });
    logIfFailed(lcStore(), "The check of the store was not noted, and will be repeated:", noted);
}

Result<State> Store::loadLive()
{
    return m_database.attempt<State>([this] {
        State state;
        for (Statement row = m_database.prepare("SELECT record FROM sessions WHERE live = 1"); row.next();)
            addSession(row.record<Session>(0), state);
        for (Statement row = m_database.prepare(
                 "SELECT id, record FROM actions WHERE status IN ('proposed', 'approved', 'executing')");
             row.next();) {
            ActionRecord& record = state.actions[{row.text(0)}] = row.record<ActionRecord>(1);
            // Format 1 had none.
            if (record.likeness.request.isEmpty() && !record.harmless)
                record.likeness = rules::likenessOf(record.action, {});
        }
        for (Statement row = m_database.prepare("SELECT name, record FROM tokens"); row.next();)
            state.tokens[row.text(0)] = row.record<AccessToken>(1);
        for (Statement row = m_database.prepare("SELECT name, record FROM rules"); row.next();) {
            if (const QString name = row.text(0); name.startsWith(usesPrefix))
                state.ruleUses[name.mid(usesPrefix.size())] = row.record<std::vector<RuleUses>>(1);
            else
                state.rules[name] = row.record<Rule>(1);
        }
        for (Statement row = m_database.prepare("SELECT id, record FROM actions WHERE status = 'unknown'"); row.next();)
            state.doubts[{row.record<ActionRecord>(1).effect, {row.text(0)}}] = true;
        return state;
    });
}

Result<qint64> Store::lastNumber()
{
    return m_database.attempt<qint64>([this] { return m_database.integer("SELECT last FROM counter"); });
}

Result<> Store::load(const SessionId& id, State& state)
{
    if (state.find(id))
        return Done{};
    return m_database.attempt([&] {
        Statement row = m_database.prepare("SELECT record FROM sessions WHERE id = ?");
        row.bind(id.text);
        if (row.next())
            addSession(row.record<Session>(0), state);
        return Done{};
    });
}

Result<> Store::load(const ActionId& id, State& state)
{
    if (state.find(id))
        return Done{};
    return m_database.attempt([&] {
        Statement row = m_database.prepare("SELECT record FROM actions WHERE id = ?");
        row.bind(id.text);
        if (row.next())
            state.actions[id] = row.record<ActionRecord>(0);
        return Done{};
    });
}

Result<> Store::load(const Likeness& likeness, State& state)
{
    return m_database.attempt([&] {
        const auto loadLatest = [&](const std::string& part, const QString& digest) {
            Statement row = m_database.prepare("SELECT id, record FROM actions INDEXED BY runs_by_" + part
                                               + " WHERE status = 'executed' AND json_extract(record, '$.likeness."
                                               + part + "') = ? ORDER BY number DESC LIMIT 1");
            row.bind(digest);
            if (!digest.isEmpty() && row.next() && !state.find(ActionId{row.text(0)}))
                state.actions[{row.text(0)}] = row.record<ActionRecord>(1);
        };
        loadLatest("request", likeness.request);
        loadLatest("rows", likeness.rows);
        return Done{};
    });
}

Result<std::optional<StoredReply>> Store::replyTo(const QString& commandKey)
{
    return m_database.attempt<std::optional<StoredReply>>([&]() -> std::optional<StoredReply> {
        Statement row = m_database.prepare("SELECT command_digest, reply FROM replies WHERE command_key = ?");
        row.bind(commandKey);
        if (!row.next())
            return std::nullopt;
        return StoredReply{commandKey, row.text(0), row.json(1)};
    });
}

Result<> Store::commit(Change& change, const std::vector<StoredReply>& replies, qint64 lastNumber, Timestamp now)
{
    return m_database.attempt([&] {
        m_database.run("BEGIN IMMEDIATE");
        const std::vector<AccessToken> revoked = tokensEndedBy(change.records);
        writeRecords(change.records);
        for (const ActionRows& rows : change.rows) {
            qint64 position = 0;
            for (const RowChange& row : rows.changes)
                m_database.run("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", rows.action.text, nameOf(rows.set),
                               ++position, stored(row), row.table, keyText(row.key));
        }
        store::trackOpenRows(m_database, change);
        writeMessages(change);
        writeMemories(change);
        writeDashboards(change);
        m_database.run("UPDATE counter SET last = ?", lastNumber);
        store::sealCards(m_database, change);
        store::appendEvents(m_database, change.events);

        const qint64 time = now.time_since_epoch().count();
        for (const StoredReply& reply : replies)
            m_database.run("INSERT INTO replies VALUES (?, ?, ?, ?)", reply.commandKey, reply.commandDigest, time,
                           toBytes(reply.reply));
        if (!replies.empty())
            m_database.run("DELETE FROM replies WHERE time < ?", time - replyLifetime.count());
        for (const SessionId& id : change.erasures)
            erase(id);
        m_database.run("COMMIT");
        if (!change.events.empty())
            m_seal.setEvents(change.events.back().seq);
        for (const AccessToken& token : revoked)
            store::noteRevoked(m_folder, token);
        return Done{};
    });
}

std::vector<AccessToken> Store::tokensEndedBy(const State& records)
{
    std::vector<AccessToken> ended;
    for (const auto& [name, token] : records.tokens) {
        Statement row = m_database.prepare("SELECT record FROM tokens WHERE name = ?");
        row.bind(name);
        if (row.next() && (!token || token->digest != row.record<AccessToken>(0).digest))
            ended.push_back(row.record<AccessToken>(0));
    }
    return ended;
}

void Store::addSession(Session session, State& state)
{
    for (const AgentId& id : agentsOf(session)) {
        Statement row = m_database.prepare("SELECT record FROM agents WHERE id = ?");
        row.bind(id.text);
        if (!row.next())
            throw store::damaged("the agent " + id.text + " is missing");
        state.agents[id] = row.record<Agent>(0);
    }
    const SessionId id = session.id;
    state.sessions[id] = std::move(session);
}

void Store::writeRecords(const State& records)
{
    for (const auto& [id, session] : records.sessions) {
        m_database.run("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) "
                       "DO UPDATE SET live = excluded.live, updated = excluded.updated, status = excluded.status, "
                       "turns = excluded.turns, record = excluded.record",
                       session.number, id.text, qint64{records.isLive(session)}, toIsoText(session.updatedAt),
                       session.channel, nameOf(session.status), qint64{session.currentTurn}, stored(session));
    }
    for (const auto& [id, agent] : records.agents)
        m_database.run("INSERT INTO agents VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record",
                       id.text, stored(agent));
    for (const auto& [id, record] : records.actions) {
        const Action& action = record.action;
        m_database.run("INSERT INTO actions VALUES (?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET status = "
                       "excluded.status, record = excluded.record",
                       action.number, id.text, nameOf(action.status), ownerOf(action), stored(record));
    }
    for (const auto& [name, token] : records.tokens) {
        m_database.run("DELETE FROM tokens WHERE name = ?", name);
        if (token)
            m_database.run("INSERT INTO tokens VALUES (?, ?)", name, stored(*token));
    }
    for (const auto& [name, rule] : records.rules) {
        m_database.run("DELETE FROM rules WHERE name = ?", name);
        if (rule)
            m_database.run("INSERT INTO rules VALUES (?, ?)", name, stored(*rule));
    }
    for (const auto& [key, uses] : records.ruleUses) {
        const QString name = usesPrefix.toString() + key;
        m_database.run("DELETE FROM rules WHERE name = ?", name);
        if (!uses.empty())
            m_database.run("INSERT INTO rules VALUES (?, ?)", name, stored(uses));
    }
}

void Store::writeMessages(Change& change)
{
    std::vector<Message> delivered;
    for (const auto& [seq, turn] : change.deliveries) {
        Statement row = m_database.prepare("SELECT record FROM messages WHERE seq = ?");
        row.bind(seq);
        if (!row.next())
            throw store::damaged(QString("the queued message %1 is missing").arg(seq));
        delivered.push_back(row.record<Message>(0));
        delivered.back().turn = turn;
    }
    for (const Message& message : delivered)
        m_database.run("UPDATE messages SET record = ? WHERE seq = ?", stored(message), message.seq);
    for (Message& message : change.messages)
        writeMessage(message);
    change.messages.insert(change.messages.begin(), delivered.begin(), delivered.end());
}

void Store::writeMemories(const Change& change)
{
    for (const Memory& memory : change.memories)
        m_database.run("INSERT INTO memories VALUES (?, ?, ?)", memory.number, memory.agent, stored(memory));
    for (const Forgetting& forgetting : change.forgettings)
        m_database.run("DELETE FROM memories WHERE agent = ? AND number < ?", forgetting.agent, forgetting.before);
}

void Store::writeMessage(Message& message)
{
    const QString whole = std::exchange(message.text, startOf(message.text, messageStartLength));
    m_database.run("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", message.seq, message.sessionId.text,
                   message.agent, nameOf(message.origin), qint64{message.shared}, store::tallyOf(message),
                   startOf(message.tool, maxToolNameLength), stored(message),
                   toBytes(std::exchange(message.providerData, {})));

    qint64 part = 0;
    for (qsizetype offset = message.text.size(); offset < whole.size();) {
        const QString text = startOf(whole.mid(offset, messagePartLength + 1), messagePartLength);
        m_database.run("INSERT INTO message_parts VALUES (?, ?, ?)", message.seq, ++part, text);
        offset += text.size();
    }
}

} // namespace belay
