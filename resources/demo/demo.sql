-- A made-up flood relief operation: depots hold supplies, and field units use them up.

BEGIN;

CREATE TABLE supplies (
    name    TEXT NOT NULL PRIMARY KEY,
    measure TEXT NOT NULL
);

CREATE TABLE depots (
    id       TEXT NOT NULL PRIMARY KEY,
    name     TEXT NOT NULL,
    location TEXT NOT NULL
);

CREATE TABLE units (
    id       TEXT NOT NULL PRIMARY KEY,
    name     TEXT NOT NULL,
    location TEXT NOT NULL,
    people   INTEGER NOT NULL CHECK (people >= 0)
);

CREATE TABLE stock (
    depot    TEXT NOT NULL REFERENCES depots (id),
    supply   TEXT NOT NULL REFERENCES supplies (name),
    quantity INTEGER NOT NULL CHECK (typeof(quantity) = 'integer' AND quantity >= 0),
    PRIMARY KEY (depot, supply)
);

CREATE TABLE unit_stock (
    unit      TEXT NOT NULL REFERENCES units (id),
    supply    TEXT NOT NULL REFERENCES supplies (name),
    quantity  INTEGER NOT NULL CHECK (typeof(quantity) = 'integer' AND quantity >= 0),
    daily_use INTEGER NOT NULL DEFAULT 0 CHECK (daily_use >= 0),
    PRIMARY KEY (unit, supply)
);

CREATE TABLE transfers (
    id      INTEGER PRIMARY KEY,
    depot   TEXT NOT NULL REFERENCES depots (id),
    unit    TEXT NOT NULL REFERENCES units (id),
    supply  TEXT NOT NULL REFERENCES supplies (name),
    amount  INTEGER NOT NULL CHECK (amount > 0),
    sent_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- Days are rounded down, so that 2.99 never reads as 3.0. What a unit does not use never runs out.
CREATE VIEW days_of_supply AS
SELECT held.unit, units.name, held.supply, held.quantity, held.daily_use,
       held.quantity * 10 / nullif(held.daily_use, 0) / 10.0 AS days_left,
       CASE
           WHEN held.quantity < 3 * held.daily_use THEN 'critical'
           WHEN held.quantity < 7 * held.daily_use THEN 'low'
           ELSE 'ok'
       END AS status
FROM unit_stock AS held
JOIN units ON units.id = held.unit;

INSERT INTO supplies VALUES
    ('water', 'cans'), ('fuel', 'litres'), ('rations', 'boxes'), ('medical kits', 'kits'), ('blankets', 'blankets');

INSERT INTO depots VALUES
    ('DEP-1', 'Rail Yard', 'Alderford'),
    ('DEP-2', 'Airfield Hangar', 'Highmoor'),
    ('DEP-3', 'Harbour Shed', 'Saltby'),
    ('DEP-4', 'Showground', 'Eastwick');

INSERT INTO units VALUES
    ('UNIT-1', 'Riverside Clinic', 'Alderford', 45),
    ('UNIT-2', 'School Shelter', 'Alderford', 180),
    ('UNIT-3', 'Boat Rescue', 'Saltby', 24),
    ('UNIT-4', 'Field Kitchen', 'Millbrook', 30),
    ('UNIT-5', 'Pump Crew', 'Saltby', 16),
    ('UNIT-6', 'Hill Camp', 'Highmoor', 120),
    ('UNIT-7', 'Mobile Clinic', 'Eastwick', 12),
    ('UNIT-8', 'Bridge Repair', 'Millbrook', 28);

INSERT INTO stock VALUES
    ('DEP-1', 'water', 900), ('DEP-1', 'fuel', 2400), ('DEP-1', 'rations', 1300), ('DEP-1', 'medical kits', 80),
    ('DEP-1', 'blankets', 350),
    ('DEP-2', 'water', 3200), ('DEP-2', 'fuel', 6000), ('DEP-2', 'rations', 2100), ('DEP-2', 'medical kits', 240),
    ('DEP-3', 'water', 1500), ('DEP-3', 'fuel', 4200), ('DEP-3', 'rations', 600),
    ('DEP-4', 'water', 650), ('DEP-4', 'rations', 900), ('DEP-4', 'medical kits', 45), ('DEP-4', 'blankets', 800);

INSERT INTO unit_stock VALUES
    ('UNIT-1', 'water', 40, 20), ('UNIT-1', 'fuel', 300, 30), ('UNIT-1', 'rations', 180, 15),
    ('UNIT-1', 'medical kits', 36, 6),
    ('UNIT-2', 'water', 720, 80), ('UNIT-2', 'fuel', 260, 25), ('UNIT-2', 'rations', 150, 60),
    ('UNIT-2', 'medical kits', 20, 2), ('UNIT-2', 'blankets', 90, 10),
    ('UNIT-3', 'water', 110, 10), ('UNIT-3', 'fuel', 180, 120), ('UNIT-3', 'rations', 96, 8),
    ('UNIT-3', 'medical kits', 14, 1),
    ('UNIT-4', 'water', 90, 75), ('UNIT-4', 'fuel', 400, 50), ('UNIT-4', 'rations', 880, 110),
    ('UNIT-5', 'water', 96, 8), ('UNIT-5', 'fuel', 700, 160), ('UNIT-5', 'rations', 60, 6),
    ('UNIT-6', 'water', 140, 50), ('UNIT-6', 'fuel', 240, 20), ('UNIT-6', 'rations', 360, 40),
    ('UNIT-6', 'medical kits', 18, 2), ('UNIT-6', 'blankets', 30, 6),
    ('UNIT-7', 'water', 30, 6), ('UNIT-7', 'fuel', 320, 35), ('UNIT-7', 'rations', 44, 4),
    ('UNIT-7', 'medical kits', 10, 5),
    ('UNIT-8', 'water', 168, 14), ('UNIT-8', 'fuel', 810, 90), ('UNIT-8', 'rations', 100, 10);

INSERT INTO transfers (depot, unit, supply, amount, sent_at) VALUES
    ('DEP-2', 'UNIT-2', 'water', 600, datetime('now', '-50 hours')),
    ('DEP-3', 'UNIT-5', 'fuel', 800, datetime('now', '-31 hours')),
    ('DEP-1', 'UNIT-4', 'rations', 500, datetime('now', '-26 hours')),
    ('DEP-4', 'UNIT-2', 'blankets', 100, datetime('now', '-7 hours'));

COMMIT;
