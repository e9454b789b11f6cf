PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE stock (item TEXT PRIMARY KEY, quantity INTEGER NOT NULL, cost INTEGER);
INSERT INTO stock VALUES('bolts',7,3);
INSERT INTO stock VALUES('nuts',100,1);
CREATE TABLE belay_receipts (action_id TEXT NOT NULL PRIMARY KEY, executed_at TEXT NOT NULL, changes TEXT NOT NULL);
INSERT INTO belay_receipts VALUES('act_y017a9qx3eyg','2026-12-25T16:27:20.519Z','[{"after":{"cost":3,"item":"bolts","quantity":7},"before":{"cost":3,"item":"bolts","quantity":10},"columns":["item","quantity","cost"],"generated":[],"hidden":["cost"],"indirect":false,"key":{"item":"bolts"},"op":"update","table":"stock"}]');
COMMIT;
