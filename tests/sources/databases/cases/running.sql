-- case: an audit trigger fills a record
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, qty int);
INSERT INTO item VALUES (1, 5);
CREATE TABLE trail(id bigint PRIMARY KEY, at timestamptz, tx bigint, op text);
CREATE SEQUENCE trail_no;
CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE r trail;
BEGIN r = ROW(nextval('trail_no'), clock_timestamp(), txid_current(), TG_OP); INSERT INTO trail VALUES (r.*); RETURN NULL; END $$;
CREATE TRIGGER watch AFTER UPDATE ON item FOR EACH ROW EXECUTE FUNCTION watch();
-- propose: UPDATE item SET qty = 6
-- expect: runs

-- case: a history trigger uses EXECUTE
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, qty int);
INSERT INTO item VALUES (1, 5);
CREATE TABLE item_past(id int, qty int, ended timestamptz);
CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN EXECUTE format('INSERT INTO %I VALUES ($1, $2, $3)', TG_TABLE_NAME || '_past') USING OLD.id, OLD.qty, now(); RETURN NULL; END $$;
CREATE TRIGGER keep AFTER UPDATE ON item FOR EACH ROW EXECUTE FUNCTION keep();
-- propose: UPDATE item SET qty = 6
-- expect: runs

-- case: the clock inside an expression
-- on: postgresql
CREATE TABLE plan(id int PRIMARY KEY, ended timestamp, mail text, meta jsonb);
INSERT INTO plan VALUES (1, NULL, 'a@x.test', '{}');
-- propose: UPDATE plan SET ended = now() AT TIME ZONE 'UTC'
-- expect: runs

-- case: a statement trigger aggregates new times
-- on: postgresql
CREATE TABLE topic(id int PRIMARY KEY, last_at timestamptz);
CREATE TABLE reply(id serial PRIMARY KEY, topic_id int REFERENCES topic, at timestamptz DEFAULT now());
INSERT INTO topic VALUES (1, '2020-01-01');
CREATE FUNCTION bump() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN UPDATE topic t SET last_at = GREATEST(t.last_at, d.m) FROM (SELECT topic_id, max(at) m FROM fresh GROUP BY 1) d WHERE d.topic_id = t.id; RETURN NULL; END $$;
CREATE TRIGGER bump AFTER INSERT ON reply REFERENCING NEW TABLE AS fresh FOR EACH STATEMENT EXECUTE FUNCTION bump();
-- propose: INSERT INTO reply(topic_id) VALUES (1)
-- expect: runs

-- case: a WITH that inserts
-- on: postgresql
CREATE TABLE team(id serial PRIMARY KEY, name text);
CREATE TABLE player(id serial PRIMARY KEY, team_id int REFERENCES team, name text);
INSERT INTO team(name) VALUES ('red');
INSERT INTO player(team_id, name) VALUES (1, 'Ann');
-- propose: WITH t AS (INSERT INTO team(name) VALUES ('blue') RETURNING id) INSERT INTO player(team_id, name) SELECT id, 'Bo' FROM t
-- expect: runs

-- case: several statements in one string
-- on: postgresql
CREATE TABLE team(id serial PRIMARY KEY, name text);
CREATE TABLE player(id serial PRIMARY KEY, team_id int REFERENCES team, name text);
INSERT INTO team(name) VALUES ('red');
INSERT INTO player(team_id, name) VALUES (1, 'Ann');
-- propose: DELETE FROM player WHERE team_id = 1; DELETE FROM team WHERE id = 1;
-- expect: runs

-- case: MERGE
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, qty int);
INSERT INTO item VALUES (1, 5);
-- propose: MERGE INTO item i USING (VALUES (1, 6), (2, 1)) v(id, qty) ON i.id = v.id WHEN MATCHED THEN UPDATE SET qty = v.qty WHEN NOT MATCHED THEN INSERT VALUES (v.id, v.qty)
-- expect: runs

-- case: a function that only reads, of default volatility
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, qty int);
INSERT INTO item VALUES (1, 5);
CREATE FUNCTION low(n int) RETURNS bool LANGUAGE sql AS 'SELECT n < 10';
-- propose: UPDATE item SET qty = 20 WHERE low(qty)
-- expect: runs

-- case: syntax newer than our parser
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, qty int);
INSERT INTO item VALUES (1, 5);
-- propose: UPDATE item SET qty = n FROM (SELECT 7 AS n)
-- expect: runs or is refused with: Belay

-- case: a log's new id happens to equal a logged id
-- on: postgresql
CREATE TABLE t(id int PRIMARY KEY, x int);
INSERT INTO t SELECT g, 0 FROM generate_series(1, 1000) g;
CREATE TABLE log(id serial PRIMARY KEY, t int);
SELECT setval('log_id_seq', 50);
CREATE FUNCTION lg() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO log(t) VALUES (NEW.id); RETURN NULL; END $$;
CREATE TRIGGER lg AFTER UPDATE ON t FOR EACH ROW EXECUTE FUNCTION lg();
-- propose: UPDATE t SET x = 1 WHERE id % 10 = 0
-- expect: runs

-- case: others move a counter that a trigger keeps
-- on: postgresql
CREATE TABLE tally(id int PRIMARY KEY, n int);
INSERT INTO tally VALUES (1, 0);
CREATE TABLE post(id serial PRIMARY KEY);
CREATE FUNCTION counting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN UPDATE tally SET n = n + CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END; RETURN NULL; END $$;
CREATE TRIGGER counting AFTER INSERT OR DELETE ON post FOR EACH ROW EXECUTE FUNCTION counting();
INSERT INTO post DEFAULT VALUES;
-- propose: DELETE FROM post WHERE id = 1
-- meanwhile: INSERT INTO post DEFAULT VALUES
-- look: SELECT n FROM tally
-- want: 1
-- expect: runs

-- case: RETURNING names a value for the next statement
-- on: sqlite
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE contact(id INTEGER PRIMARY KEY, customer_id INT REFERENCES customer, email TEXT);
INSERT INTO customer VALUES (1, 'Acme');
-- propose: INSERT INTO customer(name) VALUES ('Newco') RETURNING id AS customer; INSERT INTO contact(customer_id, email) VALUES (:customer, 'a'), (:customer, 'b')
-- meanwhile: INSERT INTO customer(name) VALUES ('Other')
-- look: SELECT DISTINCT name FROM contact JOIN customer c ON c.id = customer_id
-- want: Newco
-- expect: runs

-- case: only a time has moved in the row
-- on: postgresql
CREATE TABLE person(id int PRIMARY KEY, plan text, seen_at timestamptz);
INSERT INTO person VALUES (1, 'free', '2020-01-01');
-- propose: UPDATE person SET plan = 'pro'
-- meanwhile: UPDATE person SET seen_at = now()
-- expect: runs

-- case: an audit trigger fills a record
-- on: sqlite
CREATE TABLE item(id INT PRIMARY KEY, qty INT);
INSERT INTO item VALUES (1, 5);
CREATE TABLE trail(id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT, epoch INT, request TEXT, entry TEXT);
-- trigger: AFTER UPDATE ON item: INSERT INTO trail(at, epoch, request, entry) VALUES (strftime('%Y-%m-%dT%H:%M:%fZ'), unixepoch(), lower(hex(randomblob(16))), json_object('at', datetime(), 'qty', NEW.qty))
-- propose: UPDATE item SET qty = 6
-- approve: in a later second
-- expect: runs

-- case: an audit trigger copies whole rows, whose time others move
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, qty int, seen_at timestamptz);
INSERT INTO item VALUES (1, 5, '2020-01-01');
CREATE TABLE trail(id uuid PRIMARY KEY DEFAULT gen_random_uuid(), pid int DEFAULT pg_backend_pid(), old jsonb, new jsonb);
-- trigger: AFTER UPDATE ON item: INSERT INTO trail(old, new) VALUES (to_jsonb(OLD), to_jsonb(NEW))
-- propose: UPDATE item SET qty = 6
-- meanwhile: UPDATE item SET seen_at = now()
-- expect: runs

-- case: a history trigger closes one version and opens the next
-- on: both
CREATE TABLE item(id INT PRIMARY KEY, qty INT);
CREATE TABLE item_past(id INT, qty INT, began TIMESTAMP, ended TIMESTAMP);
INSERT INTO item VALUES (1, 5);
INSERT INTO item_past VALUES (1, 5, '2020-01-01 00:00:00', NULL);
-- trigger: AFTER UPDATE ON item: UPDATE item_past SET ended = CURRENT_TIMESTAMP WHERE id = OLD.id AND ended IS NULL; INSERT INTO item_past VALUES (NEW.id, NEW.qty, CURRENT_TIMESTAMP, NULL)
-- propose: UPDATE item SET qty = 6
-- approve: in a later second
-- look: SELECT qty FROM item_past WHERE ended IS NULL
-- want: 6
-- expect: runs

-- case: the clock inside an expression
-- on: sqlite
CREATE TABLE plan(id INT PRIMARY KEY, ended TEXT, due TEXT, day REAL, mail TEXT, meta TEXT);
INSERT INTO plan VALUES (1, NULL, NULL, NULL, 'a@x.test', '{}');
-- propose: UPDATE plan SET ended = datetime('now', 'localtime'), due = date('now', '+7 days'), day = julianday('now'), mail = 'gone-' || unixepoch() || '-' || mail, meta = json_set(meta, '$.at', datetime())
-- approve: in a later second
-- expect: runs

-- case: the clock inside text, a document and a sum
-- on: postgresql
CREATE TABLE plan(id int PRIMARY KEY, due timestamptz(0), day date, epoch bigint, mail text, meta jsonb);
INSERT INTO plan VALUES (1, NULL, NULL, NULL, 'a@x.test', '{}');
-- propose: UPDATE plan SET due = now() + interval '7 days', day = CURRENT_DATE + 7, epoch = extract(epoch FROM now()), mail = 'gone ' || now() || ' ' || mail, meta = meta || jsonb_build_object('at', now())
-- approve: in a later second
-- expect: runs

-- case: the clock only where there was no time
-- on: both
CREATE TABLE task(id INT PRIMARY KEY, done INT, done_at TIMESTAMP);
INSERT INTO task VALUES (1, 0, NULL), (2, 0, '2020-01-01 10:00:00');
-- propose: UPDATE task SET done = 1, done_at = COALESCE(done_at, CURRENT_TIMESTAMP)
-- approve: in a later second
-- look: SELECT id FROM task WHERE done_at = '2020-01-01 10:00:00'
-- want: 2
-- expect: runs

-- case: a trigger keeps the latest time of new rows
-- on: sqlite
CREATE TABLE topic(id INT PRIMARY KEY, last_at TEXT);
CREATE TABLE reply(id INTEGER PRIMARY KEY, topic_id INT REFERENCES topic, at TEXT DEFAULT CURRENT_TIMESTAMP);
INSERT INTO topic VALUES (1, '2020-01-01');
-- trigger: AFTER INSERT ON reply: UPDATE topic SET last_at = max(last_at, NEW.at) WHERE id = NEW.topic_id
-- propose: INSERT INTO reply(topic_id) VALUES (1)
-- meanwhile: INSERT INTO reply(topic_id) VALUES (1)
-- approve: in a later second
-- expect: runs

-- case: a WITH before an insert
-- on: both
CREATE TABLE team(id AUTO PRIMARY KEY, name TEXT);
-- propose: WITH names(name) AS (VALUES ('red'), ('blue')) INSERT INTO team(name) SELECT name FROM names
-- meanwhile: INSERT INTO team(name) VALUES ('green')
-- look: SELECT name FROM team ORDER BY 1
-- want: blue; green; red
-- expect: runs

-- case: a WITH that moves rows
-- on: postgresql
CREATE TABLE job(id int PRIMARY KEY, done bool);
CREATE TABLE old_job(LIKE job);
INSERT INTO job VALUES (1, true), (2, false);
-- propose: WITH gone AS (DELETE FROM job WHERE done RETURNING *) INSERT INTO old_job SELECT * FROM gone
-- look: SELECT (SELECT sum(id) FROM job), (SELECT id FROM old_job)
-- want: 2|1
-- expect: runs

-- case: several statements in one string
-- on: sqlite
CREATE TABLE team(id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE player(id INTEGER PRIMARY KEY, team_id INT REFERENCES team, name TEXT);
INSERT INTO team(name) VALUES ('red');
INSERT INTO player(team_id, name) VALUES (1, 'Ann');
-- propose: DELETE FROM player WHERE team_id = 1; DELETE FROM team WHERE id = 1;
-- expect: runs

-- case: BEGIN and COMMIT around them, and semicolons that end nothing
-- on: both
CREATE TABLE note(id INT PRIMARY KEY, body TEXT);
-- propose: BEGIN; INSERT INTO note VALUES (1, 'a;b'); /* ; */ INSERT INTO note VALUES (2, 'COMMIT;'); COMMIT;
-- look: SELECT body FROM note ORDER BY id
-- want: a;b; COMMIT;
-- expect: runs

-- case: a COMMIT in the middle keeps nothing
-- on: both
CREATE TABLE note(id INT PRIMARY KEY, body TEXT);
-- propose: INSERT INTO note VALUES (1, 'a'); COMMIT; INSERT INTO note VALUES (1, 'b')
-- look: SELECT count(*) FROM note
-- expect: is refused with: Statement 2

-- case: a change of schema
-- on: both
CREATE TABLE note(id INT PRIMARY KEY, body TEXT);
-- propose: ALTER TABLE note ADD COLUMN done INT; UPDATE note SET done = 0
-- expect: is refused with: migrations

-- case: an upsert
-- on: both
CREATE TABLE item(id INT PRIMARY KEY, qty INT);
INSERT INTO item VALUES (1, 5);
-- propose: INSERT INTO item VALUES (1, 6), (2, 1) ON CONFLICT (id) DO UPDATE SET qty = excluded.qty
-- look: SELECT * FROM item ORDER BY id
-- want: 1|6; 2|1
-- expect: runs

-- case: a log's new id happens to equal a logged id
-- on: sqlite
CREATE TABLE t(id INT PRIMARY KEY, x INT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) INSERT INTO t SELECT i, 0 FROM n;
CREATE TABLE log(id INTEGER PRIMARY KEY, t INT);
INSERT INTO log VALUES (50, 0);
-- trigger: AFTER UPDATE ON t: INSERT INTO log(t) VALUES (NEW.id)
-- propose: UPDATE t SET x = 1 WHERE id % 10 = 0
-- meanwhile: UPDATE t SET x = 2 WHERE id < 10
-- expect: runs

-- case: others move a counter that a trigger keeps
-- on: sqlite
CREATE TABLE tally(id INT PRIMARY KEY, n INT);
INSERT INTO tally VALUES (1, 0);
CREATE TABLE post(id INTEGER PRIMARY KEY);
-- trigger: AFTER INSERT ON post: UPDATE tally SET n = n + 1
-- trigger: AFTER DELETE ON post: UPDATE tally SET n = n - 1
INSERT INTO post DEFAULT VALUES;
-- propose: DELETE FROM post WHERE id = 1
-- meanwhile: INSERT INTO post DEFAULT VALUES
-- look: SELECT n FROM tally
-- want: 1
-- expect: runs

-- case: others move a counter that a trigger counts anew
-- on: both
CREATE TABLE forum(id INT PRIMARY KEY, title TEXT, posts INT);
INSERT INTO forum VALUES (1, 'Old', 0);
CREATE TABLE post(id AUTO PRIMARY KEY, body TEXT);
-- trigger: AFTER INSERT ON post: UPDATE forum SET posts = (SELECT count(*) FROM post)
-- propose: INSERT INTO post(body) VALUES ('mine')
-- meanwhile: INSERT INTO post(body) VALUES ('theirs'); UPDATE forum SET title = 'New'
-- look: SELECT title, posts FROM forum
-- want: New|2
-- expect: runs

-- case: RETURNING names a value for the next statement
-- on: postgresql
CREATE TABLE customer(id serial PRIMARY KEY, name text);
CREATE TABLE contact(id serial PRIMARY KEY, customer_id int REFERENCES customer, email text);
INSERT INTO customer(name) VALUES ('Acme');
-- propose: INSERT INTO customer(name) VALUES ('Newco') RETURNING id AS customer; INSERT INTO contact(customer_id, email) VALUES (:customer, 'a'), (:customer, 'b')
-- meanwhile: INSERT INTO customer(name) VALUES ('Other')
-- look: SELECT DISTINCT name FROM contact JOIN customer c ON c.id = customer_id
-- want: Newco
-- expect: runs

-- case: RETURNING names a random key, for the next entry of the list
-- on: postgresql
CREATE TABLE customer(id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text);
CREATE TABLE contact(customer_id uuid REFERENCES customer, email text);
-- propose: INSERT INTO customer(name) VALUES ('Newco') RETURNING id AS customer
-- then: INSERT INTO contact VALUES (:customer, 'a')
-- look: SELECT name FROM contact JOIN customer c ON c.id = customer_id
-- want: Newco
-- expect: runs

-- case: RETURNING gives several rows for one name
-- on: both
CREATE TABLE customer(id AUTO PRIMARY KEY, name TEXT);
CREATE TABLE contact(customer_id INT REFERENCES customer);
-- propose: INSERT INTO customer(name) VALUES ('A'), ('B') RETURNING id AS customer; INSERT INTO contact VALUES (:customer)
-- expect: is refused with: several rows

-- case: only a time has moved in the row
-- on: sqlite
CREATE TABLE person(id INT PRIMARY KEY, plan TEXT, seen_at TEXT, seen_epoch INT);
INSERT INTO person VALUES (1, 'free', '2020-01-01', 1577836800);
-- propose: UPDATE person SET plan = 'pro'
-- meanwhile: UPDATE person SET seen_at = datetime(), seen_epoch = unixepoch()
-- expect: runs

-- case: an ignored column has moved in the row
-- on: both
CREATE TABLE person(id INT PRIMARY KEY, plan TEXT, logins INT);
INSERT INTO person VALUES (1, 'free', 7);
-- ignore: person.logins
-- propose: UPDATE person SET plan = 'pro'
-- meanwhile: UPDATE person SET logins = logins + 1
-- look: SELECT plan, logins FROM person
-- want: pro|8
-- expect: runs

-- case: a random token
-- on: sqlite
CREATE TABLE invite(id INTEGER PRIMARY KEY, mail TEXT, code TEXT DEFAULT (lower(hex(randomblob(16)))));
-- propose: INSERT INTO invite(mail) VALUES ('a'), ('b')
-- expect: runs

-- case: a random token
-- on: postgresql
CREATE TABLE invite(id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, mail text, code text DEFAULT md5(random()::text));
-- propose: INSERT INTO invite(mail) VALUES ('a'), ('b')
-- expect: runs

-- case: whole seconds, some minutes ahead or inside a text
-- on: postgresql
CREATE TABLE invite(id int PRIMARY KEY, until bigint, due timestamp(0), mail text);
-- propose: INSERT INTO invite VALUES (1, extract(epoch FROM now())::bigint + 600, now() + interval '5 minutes', 'gone-' || extract(epoch FROM now())::bigint || '@x.test')
-- approve: in a later second
-- expect: runs

-- case: a year runs into a sequence's number
-- on: postgresql
CREATE SEQUENCE bill_no START 1000;
CREATE TABLE bill(n int, number text DEFAULT 'INV26' || lpad(nextval('bill_no')::text, 6, '0'));
-- propose: INSERT INTO bill(n) VALUES (1), (2)
-- expect: runs

-- case: a transaction with its level, and deferred constraints
-- on: postgresql
CREATE TABLE seat(id int PRIMARY KEY, place int UNIQUE DEFERRABLE);
INSERT INTO seat VALUES (1, 1), (2, 2);
-- propose: START TRANSACTION ISOLATION LEVEL SERIALIZABLE; SET CONSTRAINTS ALL DEFERRED; UPDATE seat SET place = 2 WHERE id = 1; UPDATE seat SET place = 1 WHERE id = 2; END;
-- expect: runs

-- case: a trigger could use up a small sequence
-- on: postgresql
CREATE TABLE batch(size int);
CREATE TABLE ticket(id smallserial PRIMARY KEY, n int);
-- trigger: AFTER INSERT ON batch: INSERT INTO ticket(n) SELECT generate_series(1, NEW.size)
-- propose: INSERT INTO batch VALUES (33000)
-- look: SELECT last_value FROM ticket_id_seq
-- expect: is refused with: ticket_id_seq
