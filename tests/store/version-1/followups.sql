BEGIN TRANSACTION;
CREATE TABLE audit (
        id INTEGER PRIMARY KEY,
        time REAL NOT NULL,
        action TEXT NOT NULL,
        item INTEGER,
        phase TEXT NOT NULL,
        data TEXT NOT NULL
    );
INSERT INTO "audit" VALUES(1,1803981600.0,'capture',1,'','{"time":"2027-03-02T10:00:00Z","action":"capture","item":1,"phase":"","reason":"once","text":"check it","inputs":{}}');
CREATE TABLE items (id INTEGER PRIMARY KEY, state TEXT NOT NULL, data TEXT NOT NULL);
INSERT INTO "items" VALUES(1,'open','{"kind":"reminder","subject":"check it","source":"command","created":"2027-03-02T10:00:00Z","quote":"check it in 2 hours","phrase":"in 2 hours","message":"","conversation":"","rule":"once","at":"2027-03-02T12:00:00Z","all_day":false,"phases":[{"name":"once","due":"2027-03-02T12:00:00Z"}],"expires":null,"state":"open","ending":"","changed":null,"held":"","card":null,"snoozes":0,"key":"","markers":[],"evidence":[]}');
CREATE TABLE moments (kind TEXT, name TEXT, time REAL NOT NULL, PRIMARY KEY (kind, name));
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
