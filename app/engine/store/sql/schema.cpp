#include "app/engine/store/sql/schema.h"

#include <QRegularExpression>

namespace belay::store {
namespace {

// A released entry never changes: add another.
// PostgreSQL runs them too, in its own words. No column holds NULL or a BLOB, or is named like a table.
// A `record` is the JSON of codec.h; the columns beside it repeat what lists filter and sort by.
constexpr std::array migrations{R"sql(
-- One row: the last number given to a session, agent, action, message or memory. None is ever used twice.
CREATE TABLE counter (last INTEGER NOT NULL);
INSERT INTO counter VALUES (0);

CREATE TABLE sessions (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    live INTEGER NOT NULL,
    updated TEXT NOT NULL,
    channel TEXT NOT NULL,
    status TEXT NOT NULL,
    turns INTEGER NOT NULL,
    record TEXT NOT NULL);
CREATE INDEX live_sessions ON sessions (number) WHERE live = 1;
CREATE INDEX ended_sessions ON sessions (updated) WHERE live = 0;
CREATE INDEX sessions_by_channel ON sessions (channel, number) WHERE channel <> '';

CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL);

CREATE TABLE actions (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL,
    client TEXT NOT NULL, -- the client that proposed it, itself or as a guest, or ''
    record TEXT NOT NULL);
CREATE INDEX actions_by_status ON actions (status, number);
CREATE INDEX actions_by_client ON actions (client, number);

CREATE TABLE changes (
    action TEXT NOT NULL,
    change_set TEXT NOT NULL,
    position INTEGER NOT NULL,
    record TEXT NOT NULL,
    table_name TEXT NOT NULL COLLATE NOCASE,
    row_key TEXT NOT NULL,
    PRIMARY KEY (action, change_set, position));
CREATE INDEX changes_by_table ON changes (table_name);

-- A digest of the source, table and key of each row that an open action would change.
CREATE TABLE open_rows (
    action INTEGER NOT NULL,
    row TEXT NOT NULL,
    PRIMARY KEY (action, row)) WITHOUT ROWID;

CREATE TABLE messages (
    seq INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    origin TEXT NOT NULL,
    shared INTEGER NOT NULL,
    tally TEXT NOT NULL, -- 'answer', a tool's 'success' or 'failure', or ''
    tool TEXT NOT NULL,
    record TEXT NOT NULL,
    provider_data TEXT NOT NULL);
CREATE INDEX messages_by_session ON messages (session, seq);
CREATE INDEX messages_by_agent ON messages (session, agent, seq);
CREATE INDEX tallied_messages ON messages (session, tally, tool) WHERE tally <> '';

-- The rest of a long message, from part 1 on.
CREATE TABLE message_parts (
    message INTEGER NOT NULL,
    part INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (message, part));

CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    type TEXT NOT NULL,
    severity TEXT NOT NULL,
    actor TEXT NOT NULL,
    session TEXT NOT NULL,
    action TEXT NOT NULL,
    summary TEXT NOT NULL,
    details TEXT NOT NULL,
    hash TEXT NOT NULL);
CREATE INDEX events_by_session ON events (session, seq) WHERE session <> '';
CREATE INDEX events_by_action ON events (action, seq) WHERE action <> '';

CREATE TABLE memories (
    number INTEGER PRIMARY KEY,
    agent TEXT NOT NULL,
    record TEXT NOT NULL);
CREATE INDEX memories_by_agent ON memories (agent, number);

CREATE TABLE dashboards (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    record TEXT NOT NULL);

-- The latest one too.
CREATE TABLE dashboard_revisions (
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (id, revision));

CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    record TEXT NOT NULL);

CREATE TABLE rules (
    name TEXT PRIMARY KEY,
    record TEXT NOT NULL);

-- Deleted sessions whose text may still lie in the file's free space.
CREATE TABLE unswept (session TEXT NOT NULL);

-- What each recent command was answered, for a client that sends it again. It is null if it was erased.
CREATE TABLE replies (
    command_key TEXT PRIMARY KEY,
    command_digest TEXT NOT NULL,
    time INTEGER NOT NULL,
    reply TEXT NOT NULL);
CREATE INDEX replies_by_time ON replies (time);
)sql",
                                R"sql(
-- One row. Every copy of a store has the same identity, also one that was made in format 1.
CREATE TABLE lineage (
    identity TEXT NOT NULL,
    tag TEXT NOT NULL, -- what its actions' ids ended in when it was last checked, or ''
    unchecked_since TEXT NOT NULL); -- from when on receipts have yet to be compared with it, or ''
INSERT INTO lineage VALUES (coalesce((SELECT hash FROM events WHERE seq = 1), hex(randomblob(16))), '', '');

CREATE INDEX runs_by_request ON actions (json_extract(record, '$.likeness.request'), number) WHERE status = 'executed';
CREATE INDEX runs_by_rows ON actions (json_extract(record, '$.likeness.rows'), number) WHERE status = 'executed';

CREATE INDEX sessions_by_person ON sessions (json_extract(record, '$.started_by'), number);
CREATE INDEX actions_by_person ON actions (json_extract(record, '$.action.belongs_to'), number);

CREATE TABLE automations (
    name TEXT PRIMARY KEY,
    record TEXT NOT NULL);
CREATE INDEX unread_reports ON sessions (number)
    WHERE channel <> '' AND json_extract(record, '$.firing.unread') IS TRUE;

CREATE TABLE slack_accounts (
    name TEXT PRIMARY KEY, -- of the person
    record TEXT NOT NULL);
CREATE TABLE slack_posts (
    name TEXT PRIMARY KEY, -- the card's id
    record TEXT NOT NULL);

-- The cells that an update of a wide row leaves as they are.
CREATE TABLE row_contexts (
    action TEXT NOT NULL,
    change_set TEXT NOT NULL,
    position INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (action, change_set, position));

-- The rows of a large change are written before the commit that tells of them, which deletes their entry here.
CREATE TABLE rows_ahead (
    action TEXT PRIMARY KEY,
    change_set TEXT NOT NULL);

-- An action has its id by then, but not its number.
CREATE TABLE open_keys (
    action TEXT NOT NULL,
    row TEXT NOT NULL,
    PRIMARY KEY (action, row)) WITHOUT ROWID;
INSERT INTO open_keys SELECT id, row FROM open_rows JOIN actions ON number = action;
DROP TABLE open_rows;

-- What has yet to be deleted, a slice at a time.
CREATE TABLE removals (
    kind TEXT NOT NULL, -- a 'session', an action's 'rows', or the 'contexts' or 'keys' of its preview
    subject TEXT NOT NULL,
    progress INTEGER NOT NULL, -- the last event of a session whose card has been seen to
    PRIMARY KEY (kind, subject));

-- Actions whose rows are gone from here, but not yet from their receipts.
CREATE TABLE full_receipts (
    source TEXT NOT NULL,
    action TEXT NOT NULL,
    PRIMARY KEY (source, action));

CREATE INDEX memories_by_session ON memories (json_extract(record, '$.session_id'), number);
CREATE INDEX replies_by_subject
    ON replies (coalesce(json_extract(reply, '$.id'), json_extract(reply, '$.session_id')), time);
CREATE INDEX undos ON actions (json_extract(record, '$.action.undoes'))
    WHERE json_extract(record, '$.action.undoes') IS NOT NULL;
)sql"};

} // namespace

std::span<const char* const> formatScripts()
{
    return migrations;
}

QStringList tableNames()
{
    QStringList names;
    for (const char* script : migrations)
        names += tableNamesIn(script);
    return names;
}

QStringList tableNamesIn(const char* script)
{
    static const QRegularExpression made(R"(CREATE TABLE (\w+))");
    QStringList names;
    for (const QRegularExpressionMatch& match : made.globalMatch(QString(script)))
        names << match.captured(1);
    return names;
}

Result<> checkFormat(qint64 format, const QString& store)
{
    if (format >= 0 && format <= std::ssize(migrations))
        return Done{};
    return Error{ErrorCode::Incompatible,
                 QString("%1 has format %2, written by a newer Belay; this one reads up to format %3. Upgrade Belay.")
                     .arg(store, QString::number(format), QString::number(migrations.size()))};
}

} // namespace belay::store
