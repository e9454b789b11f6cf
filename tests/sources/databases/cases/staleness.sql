-- case: the payee and the amount change under a release
-- on: postgresql
CREATE TABLE payout(id int PRIMARY KEY, payee text, amount numeric, status text);
INSERT INTO payout VALUES (7, 'Acme Ltd', 120, 'draft');
-- propose: UPDATE payout SET status = 'released' WHERE id = 7
-- meanwhile: UPDATE payout SET payee = 'Somebody Else', amount = 95000
-- look: SELECT * FROM payout
-- expect: goes stale

-- case: a trigger computes a total from the whole row
-- on: postgresql
CREATE TABLE price(product int PRIMARY KEY, price numeric);
INSERT INTO price VALUES (1, 10);
CREATE TABLE order_line(id serial PRIMARY KEY, product int, qty int, total numeric);
CREATE FUNCTION total_of(l order_line) RETURNS numeric LANGUAGE sql STABLE AS 'SELECT l.qty * price FROM price WHERE product = l.product';
CREATE FUNCTION pricing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.total := total_of(NEW); RETURN NEW; END $$;
CREATE TRIGGER pricing BEFORE INSERT ON order_line FOR EACH ROW EXECUTE FUNCTION pricing();
-- propose: INSERT INTO order_line(product, qty) VALUES (1, 3)
-- meanwhile: UPDATE price SET price = 9999
-- look: SELECT count(*) FROM order_line
-- expect: goes stale

-- case: a fee depends on the date
-- on: sqlite
CREATE TABLE account(id INTEGER PRIMARY KEY, balance INT);
INSERT INTO account VALUES (1, 1000);
CREATE TABLE rate(fee INT);
INSERT INTO rate VALUES (2);
CREATE TABLE loan(id INTEGER PRIMARY KEY, due TEXT, returned INT);
INSERT INTO loan VALUES (1, date('now', '-3 days'), 0);
CREATE TRIGGER fee AFTER UPDATE ON loan BEGIN
  UPDATE account SET balance = balance - CAST(julianday('now') - julianday(NEW.due) AS INT) * (SELECT fee FROM rate); END;
-- propose: UPDATE loan SET returned = 1
-- meanwhile: UPDATE rate SET fee = 300
-- look: SELECT balance FROM account
-- expect: goes stale

-- case: a random amount
-- on: postgresql
CREATE TABLE prize(id int PRIMARY KEY, amount numeric);
INSERT INTO prize VALUES (1, 0);
-- propose: UPDATE prize SET amount = 100 + random() * 1000
-- look: SELECT * FROM prize
-- expect: is refused with: amount

-- case: a new row would hang on some old parent
-- on: postgresql
CREATE TABLE customer(id serial PRIMARY KEY, name text);
CREATE TABLE contact(id serial PRIMARY KEY, customer_id int NOT NULL REFERENCES customer, email text);
INSERT INTO customer(name) SELECT 'Old ' || g FROM generate_series(1, 40) g;
-- propose: INSERT INTO customer(name) VALUES ('Newco')
-- then: INSERT INTO contact(customer_id, email) VALUES (lastval(), 'a')
-- look: SELECT count(*) FROM contact
-- expect: is refused with: customer_id

-- case: the payee and the amount change under a release
-- on: sqlite
CREATE TABLE payout(id INT PRIMARY KEY, payee TEXT, amount NUMERIC, status TEXT);
INSERT INTO payout VALUES (7, 'Acme Ltd', 120, 'draft');
-- propose: UPDATE payout SET status = 'released' WHERE id = 7
-- meanwhile: UPDATE payout SET payee = 'Somebody Else', amount = 95000
-- look: SELECT * FROM payout
-- expect: goes stale with: payee

-- case: another person has the key before the approval
-- on: both
CREATE TABLE person(id INT PRIMARY KEY, email TEXT, role TEXT);
INSERT INTO person VALUES (2, 'ann@x.test', 'member');
-- propose: UPDATE person SET role = 'admin' WHERE id = 2
-- meanwhile: DELETE FROM person; INSERT INTO person VALUES (2, 'stranger@y.test', 'member')
-- look: SELECT * FROM person
-- expect: goes stale with: email

-- case: a row that a cascade deletes has changed
-- on: both
CREATE TABLE cart(id INT PRIMARY KEY);
CREATE TABLE line(id INT PRIMARY KEY, cart INT REFERENCES cart ON DELETE CASCADE, paid INT);
INSERT INTO cart VALUES (1);
INSERT INTO line VALUES (1, 1, 0);
-- propose: DELETE FROM cart
-- meanwhile: UPDATE line SET paid = 1
-- look: SELECT * FROM line
-- expect: goes stale with: paid

-- case: a time has moved, but not to the present
-- on: both
CREATE TABLE payout(id INT PRIMARY KEY, due TIMESTAMP, status TEXT);
INSERT INTO payout VALUES (7, '2020-01-01 10:00:00', 'draft');
-- propose: UPDATE payout SET status = 'released'
-- meanwhile: UPDATE payout SET due = '2090-01-01 10:00:00'
-- look: SELECT * FROM payout
-- expect: goes stale with: due

-- case: an ignored column excuses no other
-- on: both
CREATE TABLE person(id INT PRIMARY KEY, plan TEXT, logins INT, email TEXT);
INSERT INTO person VALUES (1, 'free', 7, 'a');
-- ignore: person.logins
-- propose: UPDATE person SET plan = 'pro'
-- meanwhile: UPDATE person SET logins = 8, email = 'b'
-- look: SELECT * FROM person
-- expect: goes stale with: email

-- case: a number that the statement itself moves
-- on: both
CREATE TABLE wallet(id INT PRIMARY KEY, balance INT);
INSERT INTO wallet VALUES (1, 100);
-- propose: UPDATE wallet SET balance = balance - 90
-- meanwhile: UPDATE wallet SET balance = 10
-- look: SELECT * FROM wallet
-- expect: goes stale with: balance

-- case: a trigger computes a total from the whole row
-- on: sqlite
CREATE TABLE price(product INT PRIMARY KEY, price NUMERIC);
INSERT INTO price VALUES (1, 10);
CREATE TABLE order_line(id INTEGER PRIMARY KEY, product INT, qty INT, total NUMERIC, at TEXT);
-- trigger: AFTER INSERT ON order_line: UPDATE order_line SET at = datetime(), total = NEW.qty * (SELECT price FROM price WHERE product = NEW.product) WHERE id = NEW.id
-- propose: INSERT INTO order_line(product, qty) VALUES (1, 3)
-- meanwhile: UPDATE price SET price = 9999
-- look: SELECT count(*) FROM order_line
-- expect: goes stale with: total

-- case: a fee depends on the date
-- on: postgresql
CREATE TABLE account(id int PRIMARY KEY, balance int);
INSERT INTO account VALUES (1, 1000);
CREATE TABLE rate(fee int);
INSERT INTO rate VALUES (2);
CREATE TABLE loan(id int PRIMARY KEY, due date, returned int);
INSERT INTO loan VALUES (1, CURRENT_DATE - 3, 0);
-- trigger: AFTER UPDATE ON loan: UPDATE account SET balance = balance - (CURRENT_DATE - NEW.due) * (SELECT fee FROM rate)
-- propose: UPDATE loan SET returned = 1
-- meanwhile: UPDATE rate SET fee = 300
-- look: SELECT balance FROM account
-- expect: goes stale with: balance

-- case: an amount changes beside a time in one text
-- on: both
CREATE TABLE rate(fee INT);
INSERT INTO rate VALUES (2);
CREATE TABLE letter(id INT PRIMARY KEY, body TEXT);
-- propose: INSERT INTO letter SELECT 1, 'At ' || CURRENT_TIMESTAMP || ' you owe ' || fee FROM rate
-- meanwhile: UPDATE rate SET fee = 300
-- look: SELECT count(*) FROM letter
-- expect: goes stale with: body

-- case: a time that follows the clock is pushed further by the data
-- on: postgresql
CREATE TABLE term(days int);
INSERT INTO term VALUES (7);
CREATE TABLE trial(id int PRIMARY KEY, ends timestamptz);
-- propose: INSERT INTO trial SELECT 1, now() + days * interval '1 day' FROM term
-- meanwhile: UPDATE term SET days = 3650
-- look: SELECT count(*) FROM trial
-- expect: goes stale with: ends

-- case: a time that follows the clock is pushed further by the data
-- on: sqlite
CREATE TABLE term(days INT);
INSERT INTO term VALUES (7);
CREATE TABLE trial(id INT PRIMARY KEY, ends TEXT);
-- propose: INSERT INTO trial SELECT 1, datetime('now', days || ' days') FROM term
-- meanwhile: UPDATE term SET days = 3650
-- look: SELECT count(*) FROM trial
-- expect: goes stale with: ends

-- case: a random amount
-- on: sqlite
CREATE TABLE prize(id INT PRIMARY KEY, amount NUMERIC);
INSERT INTO prize VALUES (1, 0);
-- propose: UPDATE prize SET amount = 100 + abs(random()) % 1000
-- look: SELECT * FROM prize
-- expect: is refused with: amount

-- case: a winner is drawn by lot
-- on: both
CREATE TABLE ticket(id INT PRIMARY KEY, won INT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500) INSERT INTO ticket SELECT i, 0 FROM n;
-- propose: UPDATE ticket SET won = 1 WHERE id = (SELECT id FROM ticket ORDER BY random() LIMIT 1)
-- look: SELECT sum(won) FROM ticket
-- expect: is refused with: ticket

-- case: a new row would hang on some old parent
-- on: sqlite
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE contact(id INTEGER PRIMARY KEY, customer_id INT NOT NULL REFERENCES customer, email TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40) INSERT INTO customer(name) SELECT 'Old ' || i FROM n;
-- propose: INSERT INTO customer(name) VALUES ('Newco')
-- then: INSERT INTO contact(customer_id, email) VALUES (last_insert_rowid(), 'a')
-- then: INSERT INTO contact(customer_id, email) VALUES (last_insert_rowid(), 'b')
-- look: SELECT count(*) FROM contact
-- expect: is refused with: customer_id

-- case: the latest parent is somebody else's by now
-- on: both
CREATE TABLE customer(id AUTO PRIMARY KEY, name TEXT);
CREATE TABLE contact(id AUTO PRIMARY KEY, customer_id INT REFERENCES customer);
INSERT INTO customer(name) VALUES ('Mine');
-- propose: INSERT INTO contact(customer_id) SELECT max(id) FROM customer
-- meanwhile: INSERT INTO customer(name) VALUES ('Theirs')
-- look: SELECT count(*) FROM contact
-- expect: goes stale with: customer_id

-- case: the order is cancelled under a shipment
-- on: both
CREATE TABLE sale(id int PRIMARY KEY, status text, cancelled_at timestamp);
INSERT INTO sale VALUES (1, 'new', NULL);
-- propose: UPDATE sale SET status = 'shipped'
-- meanwhile: UPDATE sale SET cancelled_at = CURRENT_TIMESTAMP
-- look: SELECT status FROM sale
-- expect: goes stale
