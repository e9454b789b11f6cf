-- case: a trigger keeps a balance, on insert only
-- on: postgresql
CREATE TABLE wallet(id int PRIMARY KEY, balance int NOT NULL);
CREATE TABLE move(id serial PRIMARY KEY, wallet_id int REFERENCES wallet, amount int);
CREATE FUNCTION book() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN UPDATE wallet SET balance = balance + NEW.amount WHERE id = NEW.wallet_id; RETURN NULL; END $$;
CREATE TRIGGER book AFTER INSERT ON move FOR EACH ROW EXECUTE FUNCTION book();
INSERT INTO wallet VALUES (1, 0);
INSERT INTO move(wallet_id, amount) VALUES (1, 100);
-- propose: INSERT INTO move(wallet_id, amount) VALUES (1, -40)
-- look: SELECT balance, (SELECT sum(amount) FROM move) FROM wallet
-- expect: undo restores

-- case: a trigger deletes rows that no foreign key ties
-- on: postgresql
CREATE TABLE doc(id int PRIMARY KEY);
CREATE TABLE remark(id int PRIMARY KEY, kind text, target int, body text);
INSERT INTO doc VALUES (1);
INSERT INTO remark VALUES (1, 'doc', 1, 'keep'), (2, 'doc', 1, 'me');
CREATE FUNCTION sweep() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN DELETE FROM remark WHERE kind = 'doc' AND target = OLD.id; RETURN NULL; END $$;
CREATE TRIGGER sweep AFTER DELETE ON doc FOR EACH ROW EXECUTE FUNCTION sweep();
-- propose: DELETE FROM doc
-- look: SELECT (SELECT count(*) FROM doc), count(*) FROM remark
-- expect: undo restores

-- case: an insert trigger would double a cascaded row
-- on: postgresql
CREATE TABLE story(id int PRIMARY KEY);
CREATE TABLE feed(id serial PRIMARY KEY, story_id int REFERENCES story ON DELETE CASCADE);
CREATE FUNCTION publish() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO feed(story_id) VALUES (NEW.id); RETURN NULL; END $$;
CREATE TRIGGER publish AFTER INSERT ON story FOR EACH ROW EXECUTE FUNCTION publish();
INSERT INTO story VALUES (1);
-- propose: DELETE FROM story
-- look: SELECT count(*) FROM feed
-- expect: undo restores

-- case: an insert trigger makes a companion row
-- on: postgresql
CREATE TABLE login(id int PRIMARY KEY);
CREATE TABLE profile(id int PRIMARY KEY REFERENCES login ON DELETE CASCADE, bio text);
CREATE FUNCTION greet() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO profile(id) VALUES (NEW.id); RETURN NULL; END $$;
CREATE TRIGGER greet AFTER INSERT ON login FOR EACH ROW EXECUTE FUNCTION greet();
INSERT INTO login VALUES (1);
UPDATE profile SET bio = 'hello';
-- propose: DELETE FROM login
-- look: SELECT * FROM profile
-- expect: undo restores

-- case: a BEFORE trigger numbers the row
-- on: postgresql
CREATE TABLE bill(id int PRIMARY KEY, number text);
CREATE SEQUENCE bill_no;
CREATE FUNCTION numbering() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.number := 'B-' || nextval('bill_no'); RETURN NEW; END $$;
CREATE TRIGGER numbering BEFORE INSERT ON bill FOR EACH ROW EXECUTE FUNCTION numbering();
INSERT INTO bill VALUES (1);
-- propose: DELETE FROM bill
-- look: SELECT * FROM bill
-- expect: undo restores

-- case: a rule routes the row to another table
-- on: postgresql
CREATE TABLE hit(id int, y int);
CREATE TABLE hit_2026 () INHERITS (hit);
CREATE RULE route AS ON INSERT TO hit WHERE NEW.y = 2026 DO INSTEAD INSERT INTO hit_2026 VALUES (NEW.*);
-- propose: INSERT INTO hit VALUES (1, 2026)
-- look: SELECT count(*) FROM hit
-- expect: undo restores

-- case: updated_at has moved since
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, price int, stock int, updated_at timestamptz DEFAULT now());
INSERT INTO item VALUES (1, 10, 5);
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.updated_at := now(); RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON item FOR EACH ROW EXECUTE FUNCTION touch();
-- propose: UPDATE item SET price = 11
-- later: UPDATE item SET stock = 4
-- look: SELECT price, stock FROM item
-- want: 10|4
-- expect: undo restores

-- case: a log keeps its rows
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, qty int);
INSERT INTO item VALUES (1, 5);
CREATE TABLE trail(id serial PRIMARY KEY, qty int);
CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO trail(qty) VALUES (NEW.qty); RETURN NULL; END $$;
CREATE TRIGGER watch AFTER UPDATE ON item FOR EACH ROW EXECUTE FUNCTION watch();
-- propose: UPDATE item SET qty = 6
-- look: SELECT qty, (SELECT string_agg(qty::text, ',' ORDER BY id) FROM trail) FROM item
-- want: 5|6,5
-- expect: undo restores

-- case: another person has the key by now
-- on: sqlite
CREATE TABLE person(id INTEGER PRIMARY KEY, email TEXT UNIQUE, role TEXT DEFAULT 'member');
INSERT INTO person(email, role) VALUES ('root@x.test', 'admin'), ('ann@x.test', 'admin');
-- propose: UPDATE person SET role = 'member' WHERE id = 2
-- later: DELETE FROM person WHERE id = 2; INSERT INTO person(email) VALUES ('stranger@y.test')
-- look: SELECT * FROM person
-- expect: undo is refused

-- case: a trigger keeps a balance, on insert only
-- on: sqlite
CREATE TABLE wallet(id INT PRIMARY KEY, balance INT NOT NULL);
CREATE TABLE move(id INTEGER PRIMARY KEY, wallet_id INT REFERENCES wallet, amount INT);
-- trigger: AFTER INSERT ON move: UPDATE wallet SET balance = balance + NEW.amount WHERE id = NEW.wallet_id
INSERT INTO wallet VALUES (1, 0);
INSERT INTO move(wallet_id, amount) VALUES (1, 100);
-- propose: INSERT INTO move(wallet_id, amount) VALUES (1, -40)
-- look: SELECT balance, (SELECT sum(amount) FROM move) FROM wallet
-- expect: undo restores

-- case: others have moved that balance since
-- on: both
CREATE TABLE wallet(id INT PRIMARY KEY, balance INT NOT NULL);
CREATE TABLE move(id AUTO PRIMARY KEY, wallet_id INT REFERENCES wallet, amount INT);
-- trigger: AFTER INSERT ON move: UPDATE wallet SET balance = balance + NEW.amount WHERE id = NEW.wallet_id
INSERT INTO wallet VALUES (1, 100);
-- propose: INSERT INTO move(wallet_id, amount) VALUES (1, -40)
-- later: INSERT INTO move(wallet_id, amount) VALUES (1, 5)
-- look: SELECT balance, (SELECT sum(amount) FROM move) FROM wallet
-- want: 105|5
-- expect: undo restores

-- case: a move that comes back is not booked twice
-- on: both
CREATE TABLE wallet(id INT PRIMARY KEY, balance INT NOT NULL);
CREATE TABLE move(id AUTO PRIMARY KEY, wallet_id INT REFERENCES wallet, amount INT);
-- trigger: AFTER INSERT ON move: UPDATE wallet SET balance = balance + NEW.amount WHERE id = NEW.wallet_id
INSERT INTO wallet VALUES (1, 0);
INSERT INTO move(wallet_id, amount) VALUES (1, 100);
-- propose: DELETE FROM move
-- look: SELECT balance, (SELECT sum(amount) FROM move) FROM wallet
-- expect: undo restores

-- case: a latest price is no balance
-- on: both
CREATE TABLE share(id INT PRIMARY KEY, price INT);
CREATE TABLE trade(id AUTO PRIMARY KEY, price INT);
-- trigger: AFTER INSERT ON trade: UPDATE share SET price = NEW.price
INSERT INTO share VALUES (1, 100);
-- propose: INSERT INTO trade(price) VALUES (110)
-- later: INSERT INTO trade(price) VALUES (90)
-- look: SELECT price FROM share
-- expect: undo is refused with: price

-- case: a trigger deletes rows that no foreign key ties
-- on: sqlite
CREATE TABLE doc(id INT PRIMARY KEY);
CREATE TABLE remark(id INT PRIMARY KEY, kind TEXT, target INT, body TEXT);
INSERT INTO doc VALUES (1);
INSERT INTO remark VALUES (1, 'doc', 1, 'keep'), (2, 'doc', 1, 'me');
-- trigger: AFTER DELETE ON doc: DELETE FROM remark WHERE kind = 'doc' AND target = OLD.id
-- propose: DELETE FROM doc
-- look: SELECT (SELECT count(*) FROM doc), count(*) FROM remark
-- expect: undo restores

-- case: an insert trigger would double a cascaded row
-- on: sqlite
CREATE TABLE story(id INT PRIMARY KEY);
CREATE TABLE feed(id INTEGER PRIMARY KEY AUTOINCREMENT, story_id INT REFERENCES story ON DELETE CASCADE);
-- trigger: AFTER INSERT ON story: INSERT INTO feed(story_id) VALUES (NEW.id)
INSERT INTO story VALUES (1);
-- propose: DELETE FROM story
-- look: SELECT * FROM feed
-- expect: undo restores

-- case: an insert trigger makes a companion row
-- on: sqlite
CREATE TABLE login(id INT PRIMARY KEY);
CREATE TABLE profile(id INT PRIMARY KEY REFERENCES login ON DELETE CASCADE, bio TEXT);
-- trigger: AFTER INSERT ON login: INSERT INTO profile(id) VALUES (NEW.id)
INSERT INTO login VALUES (1);
UPDATE profile SET bio = 'hello';
-- propose: DELETE FROM login
-- look: SELECT * FROM profile
-- expect: undo restores

-- case: a companion row goes with its new parent, though nothing cascades
-- on: both
CREATE TABLE login(id AUTO PRIMARY KEY, name TEXT);
CREATE TABLE profile(id INT PRIMARY KEY REFERENCES login, bio TEXT);
-- trigger: AFTER INSERT ON login: INSERT INTO profile(id) VALUES (NEW.id)
-- propose: INSERT INTO login(name) VALUES ('Ann')
-- look: SELECT (SELECT count(*) FROM login), count(*) FROM profile
-- expect: undo restores

-- case: somebody has filled in the companion row since
-- on: both
CREATE TABLE login(id AUTO PRIMARY KEY, name TEXT);
CREATE TABLE profile(id INT PRIMARY KEY REFERENCES login ON DELETE CASCADE, bio TEXT);
-- trigger: AFTER INSERT ON login: INSERT INTO profile(id) VALUES (NEW.id)
-- propose: INSERT INTO login(name) VALUES ('Ann')
-- later: UPDATE profile SET bio = 'hello'
-- look: SELECT * FROM profile
-- expect: undo is refused with: profile

-- case: a trigger numbers the row
-- on: sqlite
CREATE TABLE bill(id INT PRIMARY KEY, number TEXT);
CREATE TABLE bill_no(n INT);
INSERT INTO bill_no VALUES (0);
-- trigger: AFTER INSERT ON bill: UPDATE bill_no SET n = n + 1; UPDATE bill SET number = 'B-' || (SELECT n FROM bill_no) WHERE id = NEW.id
INSERT INTO bill(id) VALUES (1);
-- propose: DELETE FROM bill
-- look: SELECT id, number, n FROM bill, bill_no
-- expect: undo restores

-- case: a trigger hashes at every write
-- on: postgresql
CREATE TABLE badge(id int PRIMARY KEY, mark text);
INSERT INTO badge VALUES (1, 'old');
-- trigger: BEFORE UPDATE ON badge: NEW.mark := md5(NEW.mark)
-- propose: UPDATE badge SET mark = 'new'
-- look: SELECT * FROM badge
-- expect: undo is refused with: mark

-- case: a trigger hashes at every write
-- on: sqlite
CREATE TABLE badge(id INT PRIMARY KEY, mark TEXT);
INSERT INTO badge VALUES (1, 'old');
-- trigger: AFTER UPDATE ON badge: UPDATE badge SET mark = hex(NEW.mark) WHERE id = NEW.id
-- propose: UPDATE badge SET mark = 'new'
-- look: SELECT * FROM badge
-- expect: undo is refused with: mark

-- case: a trigger forbids deletes from a ledger
-- on: postgresql
CREATE TABLE ledger(id serial PRIMARY KEY, amount int);
-- trigger: BEFORE DELETE ON ledger: RAISE 'The ledger only grows'
-- propose: INSERT INTO ledger(amount) VALUES (5)
-- look: SELECT amount FROM ledger
-- expect: undo is refused with: only grows

-- case: a trigger forbids deletes from a ledger
-- on: sqlite
CREATE TABLE ledger(id INTEGER PRIMARY KEY, amount INT);
-- trigger: BEFORE DELETE ON ledger: SELECT RAISE(ABORT, 'The ledger only grows')
-- propose: INSERT INTO ledger(amount) VALUES (5)
-- look: SELECT amount FROM ledger
-- expect: undo is refused with: only grows

-- case: a view's trigger routes the row to a table
-- on: both
CREATE TABLE hit_2026(id INT, y INT);
CREATE VIEW hit AS SELECT * FROM hit_2026;
-- trigger: INSTEAD OF INSERT ON hit: INSERT INTO hit_2026 VALUES (NEW.id, NEW.y)
-- propose: INSERT INTO hit VALUES (1, 2026)
-- look: SELECT count(*) FROM hit
-- expect: undo restores

-- case: updated_at has moved since
-- on: sqlite
CREATE TABLE item(id INT PRIMARY KEY, price INT, stock INT, updated_at TEXT);
INSERT INTO item VALUES (1, 10, 5, '2020-01-01 00:00:00');
-- trigger: AFTER UPDATE ON item: UPDATE item SET updated_at = strftime('%Y-%m-%d %H:%M:%f') WHERE id = NEW.id
-- propose: UPDATE item SET price = 11
-- later: UPDATE item SET stock = 4
-- look: SELECT price, stock FROM item
-- want: 10|4
-- expect: undo restores

-- case: a log keeps its rows
-- on: sqlite
CREATE TABLE item(id INT PRIMARY KEY, qty INT);
INSERT INTO item VALUES (1, 5);
CREATE TABLE trail(id INTEGER PRIMARY KEY, qty INT);
-- trigger: AFTER UPDATE ON item: INSERT INTO trail(qty) VALUES (NEW.qty)
-- propose: UPDATE item SET qty = 6
-- look: SELECT qty, (SELECT group_concat(qty) FROM trail) FROM item
-- want: 5|6,5
-- expect: undo restores

-- case: another person has the key by now
-- on: postgresql
CREATE TABLE person(id int PRIMARY KEY, email text UNIQUE, role text DEFAULT 'member');
INSERT INTO person VALUES (1, 'root@x.test', 'admin'), (2, 'ann@x.test', 'admin');
-- propose: UPDATE person SET role = 'member' WHERE id = 2
-- later: DELETE FROM person WHERE id = 2; INSERT INTO person VALUES (2, 'stranger@y.test')
-- look: SELECT * FROM person ORDER BY id
-- expect: undo is refused with: email

-- case: updated_at has moved in a row that had the new price already
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY, price int, stock int, updated_at timestamptz);
INSERT INTO item VALUES (1, 10, 5), (2, 11, 5);
-- trigger: BEFORE UPDATE ON item: NEW.updated_at := now()
-- propose: UPDATE item SET price = 11
-- later: UPDATE item SET stock = 4
-- look: SELECT price, stock FROM item ORDER BY id
-- want: 10|4; 11|4
-- expect: undo restores

-- case: the only thing that the action wrote is a time, which has moved since
-- on: postgresql
CREATE TABLE invoice(id int PRIMARY KEY, reminded_at timestamptz);
INSERT INTO invoice VALUES (1, NULL);
-- propose: UPDATE invoice SET reminded_at = now()
-- later: UPDATE invoice SET reminded_at = now()
-- look: SELECT * FROM invoice
-- expect: undo is refused with: reminded_at

-- case: an update trigger would make a second invoice
-- on: both
CREATE TABLE sale(id INT PRIMARY KEY, status TEXT);
CREATE TABLE invoice(id AUTO PRIMARY KEY, sale INT REFERENCES sale);
INSERT INTO sale VALUES (1, 'paid');
INSERT INTO invoice(sale) VALUES (1);
-- trigger: AFTER UPDATE ON sale: INSERT INTO invoice(sale) SELECT NEW.id WHERE NEW.status = 'paid'
-- propose: UPDATE sale SET status = 'disputed'
-- look: SELECT * FROM invoice
-- expect: undo restores

-- case: an insert trigger would grant a second bonus, which no foreign key ties
-- on: both
CREATE TABLE member(id INT PRIMARY KEY);
CREATE TABLE bonus(id AUTO PRIMARY KEY, member INT, amount INT);
-- trigger: AFTER INSERT ON member: INSERT INTO bonus(member, amount) VALUES (NEW.id, 100)
INSERT INTO member VALUES (1);
-- propose: DELETE FROM member
-- look: SELECT sum(amount) FROM bonus
-- expect: undo restores

-- case: a log of deletes that Belay may not delete from
-- on: postgresql
CREATE TABLE item(id int PRIMARY KEY);
CREATE TABLE gone(id int);
REVOKE DELETE ON gone FROM belay;
-- trigger: AFTER DELETE ON item: INSERT INTO gone VALUES (OLD.id)
-- propose: INSERT INTO item VALUES (1)
-- look: SELECT (SELECT count(*) FROM item), count(*) FROM gone
-- want: 0|1
-- expect: undo restores

-- case: a log of deletes that a trigger guards
-- on: sqlite
CREATE TABLE item(id INT PRIMARY KEY);
CREATE TABLE gone(id INT);
-- trigger: BEFORE DELETE ON gone: SELECT RAISE(ABORT, 'It only grows')
-- trigger: AFTER DELETE ON item: INSERT INTO gone VALUES (OLD.id)
-- propose: INSERT INTO item VALUES (1)
-- look: SELECT (SELECT count(*) FROM item), count(*) FROM gone
-- want: 0|1
-- expect: undo restores

-- case: a total that began as NULL, after another's write
-- on: both
CREATE TABLE topic(id int PRIMARY KEY, n int);
CREATE TABLE reply(id int PRIMARY KEY);
INSERT INTO topic VALUES (1, NULL);
-- trigger: AFTER INSERT ON reply: UPDATE topic SET n = coalesce(n, 0) + 1
-- propose: INSERT INTO reply VALUES (1)
-- later: INSERT INTO reply VALUES (2)
-- look: SELECT n FROM topic
-- expect: undo is refused

-- case: a total of intervals, after another's write
-- on: postgresql
CREATE TABLE task(id int PRIMARY KEY, spent interval);
CREATE TABLE stint(id int PRIMARY KEY, length interval);
INSERT INTO task VALUES (1, '1 hour');
-- trigger: AFTER INSERT ON stint: UPDATE task SET spent = spent + NEW.length
-- propose: INSERT INTO stint VALUES (1, '2 hours')
-- later: INSERT INTO stint VALUES (2, '30 minutes')
-- look: SELECT spent FROM task
-- expect: undo is refused

-- case: a counter that hands out numbers does not go back
-- on: both
CREATE TABLE counter(id int PRIMARY KEY, n int);
CREATE TABLE bill(id int PRIMARY KEY, number int);
INSERT INTO counter VALUES (1, 100);
-- trigger: AFTER INSERT ON bill: UPDATE counter SET n = n + 1; UPDATE bill SET number = (SELECT n FROM counter) WHERE id = NEW.id
-- propose: INSERT INTO bill(id) VALUES (1)
-- later: INSERT INTO bill(id) VALUES (2)
-- look: SELECT n FROM counter
-- expect: undo is refused

-- case: triggers work out the highest bid again
-- on: both
CREATE TABLE lot(id int PRIMARY KEY, top int);
CREATE TABLE bid(id int PRIMARY KEY, amount int);
INSERT INTO lot VALUES (1, 10);
INSERT INTO bid VALUES (1, 10);
-- trigger: AFTER INSERT ON bid: UPDATE lot SET top = (SELECT max(amount) FROM bid)
-- trigger: AFTER DELETE ON bid: UPDATE lot SET top = (SELECT max(amount) FROM bid)
-- propose: INSERT INTO bid VALUES (2, 100)
-- later: INSERT INTO bid VALUES (3, 50)
-- look: SELECT top FROM lot
-- want: 50
-- expect: undo restores

-- case: a bill that was paid twice stays paid
-- on: both
CREATE TABLE bill(id int PRIMARY KEY, status text);
CREATE TABLE payment(id int PRIMARY KEY);
INSERT INTO bill VALUES (1, 'open');
-- trigger: AFTER INSERT ON payment: UPDATE bill SET status = 'paid'
-- trigger: AFTER DELETE ON payment: UPDATE bill SET status = CASE WHEN EXISTS (SELECT 1 FROM payment) THEN 'paid' ELSE 'open' END
-- propose: INSERT INTO payment VALUES (1)
-- later: INSERT INTO payment VALUES (2)
-- look: SELECT status FROM bill
-- want: paid
-- expect: undo restores

-- case: a later row follows a copied name back
-- on: both
CREATE TABLE client(id int PRIMARY KEY, name text);
CREATE TABLE sale(id int PRIMARY KEY, client_name text);
INSERT INTO client VALUES (1, 'old');
INSERT INTO sale VALUES (1, 'old');
-- trigger: AFTER UPDATE ON client: UPDATE sale SET client_name = NEW.name
-- propose: UPDATE client SET name = 'new'
-- later: INSERT INTO sale VALUES (2, 'new')
-- look: SELECT client_name FROM sale
-- want: old; old
-- expect: undo restores

-- case: a ledger is no log
-- on: both
CREATE TABLE chore(id int PRIMARY KEY, status text);
CREATE TABLE award(id AUTO PRIMARY KEY, points int);
CREATE TABLE score(id int PRIMARY KEY, points int);
INSERT INTO chore VALUES (1, 'open');
INSERT INTO score VALUES (1, 0);
-- trigger: AFTER UPDATE ON chore: INSERT INTO award(points) VALUES (10)
-- trigger: AFTER INSERT ON award: UPDATE score SET points = points + NEW.points
-- propose: UPDATE chore SET status = 'done'
-- look: SELECT points, (SELECT count(*) FROM award) FROM score
-- expect: undo restores

-- case: a time that only the undo's trigger stamps
-- on: postgresql
CREATE TABLE bill(id int PRIMARY KEY, status text, paid_at timestamptz);
INSERT INTO bill VALUES (1, 'paid', '2020-01-01');
-- trigger: BEFORE UPDATE ON bill: IF NEW.status = 'paid' AND OLD.status <> 'paid' THEN NEW.paid_at := now(); END IF
-- propose: UPDATE bill SET status = 'refunded'
-- look: SELECT * FROM bill
-- expect: undo restores

-- case: a time of creation that a trigger holds on to
-- on: postgresql
CREATE TABLE note(id int PRIMARY KEY, created_at timestamptz);
INSERT INTO note VALUES (1, '2020-01-01');
-- trigger: BEFORE INSERT OR UPDATE ON note: NEW.created_at := coalesce(OLD.created_at, now())
-- propose: DELETE FROM note
-- look: SELECT count(*) FROM note
-- expect: undo is refused

-- case: a period that starts anew at each write
-- on: postgresql
CREATE TABLE rate(id int PRIMARY KEY, n int, period tstzrange);
INSERT INTO rate VALUES (1, 1, '[2020-01-01,)');
-- trigger: BEFORE UPDATE ON rate: NEW.period := tstzrange(now(), NULL)
-- propose: UPDATE rate SET n = 2
-- look: SELECT n FROM rate
-- expect: undo restores
