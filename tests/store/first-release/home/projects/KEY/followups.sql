BEGIN TRANSACTION;
CREATE TABLE audit (
        id INTEGER PRIMARY KEY,
        time REAL NOT NULL,
        action TEXT NOT NULL,
        item INTEGER,
        phase TEXT NOT NULL,
        data TEXT NOT NULL
    );
INSERT INTO "audit" VALUES(1,1.79858610674723505976e+09,'capture',1,'','{"time":"2026-12-29T23:15:06.747235Z","action":"capture","item":1,"phase":"","reason":"once","text":"check the rate","inputs":{}}');
CREATE TABLE items (id INTEGER PRIMARY KEY, state TEXT NOT NULL, data TEXT NOT NULL);
INSERT INTO "items" VALUES(1,'open','{"kind":"reminder","subject":"check the rate","source":"command","created":"2026-12-29T23:15:06.747235Z","quote":"check the rate on 2027-03-02 at 12:00","phrase":"on 2027-03-02 at 12:00","message":"","conversation":"","rule":"once","at":"2027-03-02T12:00:00Z","all_day":false,"phases":[{"name":"once","due":"2027-03-02T12:00:00Z"}],"expires":null,"state":"open","ending":"","changed":null,"held":"","card":null,"snoozes":0,"key":"","markers":[],"evidence":[]}');
CREATE TABLE moments (kind TEXT, name TEXT, time REAL NOT NULL, PRIMARY KEY (kind, name));
INSERT INTO "moments" VALUES('file','.continuity/decisions.json',1.79858610742876505851e+09);
CREATE TABLE muted (topic TEXT PRIMARY KEY);
CREATE TABLE sentences (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        message TEXT NOT NULL,
        data TEXT NOT NULL
    );
CREATE INDEX items_by_state ON items (state);
CREATE INDEX audit_by_item ON audit (item);
CREATE UNIQUE INDEX fires_once ON audit (item, phase) WHERE action = 'fire';
DELETE FROM "sqlite_sequence";
COMMIT;
PRAGMA user_version = 1;
