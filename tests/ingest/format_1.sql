-- A store as version 0.1.0 wrote it. format_1.csv is an export made before its last import.
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
BEGIN TRANSACTION;
CREATE TABLE corrections (
        record INTEGER NOT NULL REFERENCES records,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL
    );
INSERT INTO "corrections" VALUES(4,'2027-01-04 15:30:15','{"year": 1990}');
CREATE TABLE earlier_versions (
        record INTEGER NOT NULL REFERENCES records,
        stored TEXT NOT NULL,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
INSERT INTO "earlier_versions" VALUES(4,'2027-01-04 15:30:14','{"columns":{"description":"Lost by Zebulon 1"},"publisher":"Fen Press","source_id":"1","title":"Moss"}','{"id": 1, "title": "Moss", "publisher": "Fen Press", "description": "Lost by Zebulon 1"}');
CREATE TABLE edits (
        number INTEGER PRIMARY KEY,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        undone TEXT,
        action TEXT NOT NULL,
        topic INTEGER NOT NULL,
        summary TEXT NOT NULL,
        name TEXT NOT NULL,
        taken TEXT NOT NULL,
        spare INTEGER NOT NULL,
        parts INTEGER REFERENCES trees
    );
CREATE TABLE heirs (
        topic INTEGER PRIMARY KEY,
        heir INTEGER NOT NULL
    );
INSERT INTO "heirs" VALUES(1,5);
INSERT INTO "heirs" VALUES(2,5);
CREATE TABLE marks (
        mark INTEGER NOT NULL,
        record INTEGER NOT NULL,
        source INTEGER NOT NULL,
        kind INTEGER NOT NULL,
        PRIMARY KEY (mark, record)
    ) WITHOUT ROWID;
INSERT INTO "marks" VALUES(-6447001747125035154,2,1,2);
INSERT INTO "marks" VALUES(-2280773770584713444,1,1,2);
INSERT INTO "marks" VALUES(8939838615705327241,3,1,2);
CREATE TABLE published (
        tree INTEGER REFERENCES trees,
        snapshot TEXT,
        last_topic INTEGER NOT NULL
    );
INSERT INTO "published" VALUES(2,'d6d0867b7a9fa8d7',5);
CREATE TABLE records (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        source INTEGER NOT NULL REFERENCES sources,
        key TEXT NOT NULL,
        digest INTEGER NOT NULL,
        stored TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
INSERT INTO "records" VALUES(1,1,'#45e05ee2b807071ea0c8769c',-1986427444082660639,'2027-01-04 15:30:13','{"authors":["Li, Xia"],"columns":{"status":"on order"},"title":"Peat fires","year":2001}','{"title": "Peat fires", "author": "Li, Xia", "year": 2001, "status": "on order"}');
INSERT INTO "records" VALUES(2,1,'#581feda03e83d573d7e8bb1b',5655672058212530932,'2027-01-04 15:30:13','{"authors":["Varga, Ilse"],"columns":{"status":"on order"},"title":"Salt roads","year":1962}','{"title": "Salt roads", "author": "Varga, Ilse", "year": 1962, "status": "on order"}');
INSERT INTO "records" VALUES(3,1,'#f8ec9e3a96e2fb47e3180e2d',7400588102888347726,'2027-01-04 15:30:13','{"authors":["Quill, Odile"],"columns":{"status":"on order"},"title":"Lantern keepers","year":1975}','{"title": "Lantern keepers", "author": "Quill, Odile", "year": 1975, "status": "on order"}');
INSERT INTO "records" VALUES(4,2,'1',33210903996104461,'2027-01-04 15:30:16','{"columns":{"description":"Lost by Zebulon 1"},"publisher":"Harbour Books","source_id":"1","title":"Moss"}','{"id": 1, "title": "Moss", "publisher": "Harbour Books", "description": "Lost by Zebulon 1"}');
INSERT INTO "records" VALUES(5,2,'2',5381699993806451456,'2027-01-04 15:30:14','{"columns":{"description":"Lost by Zebulon 2"},"publisher":"Fen Press","source_id":"2","title":"Ferns"}','{"id": 2, "title": "Ferns", "publisher": "Fen Press", "description": "Lost by Zebulon 2"}');
INSERT INTO "records" VALUES(6,3,'bees.txt',7074734358453277556,'2027-01-04 15:30:14','{"source_id":"bees.txt","text":"On bees\n\nAll about bees.","title":"On bees","type":"Text"}','papers/bees.txt');
CREATE TABLE seats (
        tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
        record INTEGER NOT NULL,
        topic INTEGER NOT NULL,
        is_home INTEGER NOT NULL,
        PRIMARY KEY (tree, record, topic)
    ) WITHOUT ROWID;
INSERT INTO "seats" VALUES(1,1,2,1);
INSERT INTO "seats" VALUES(1,2,1,1);
INSERT INTO "seats" VALUES(1,3,1,1);
INSERT INTO "seats" VALUES(1,4,3,1);
INSERT INTO "seats" VALUES(1,5,3,1);
INSERT INTO "seats" VALUES(1,6,3,1);
INSERT INTO "seats" VALUES(2,1,5,1);
INSERT INTO "seats" VALUES(2,2,4,1);
INSERT INTO "seats" VALUES(2,3,5,1);
INSERT INTO "seats" VALUES(2,4,4,1);
INSERT INTO "seats" VALUES(2,5,4,1);
INSERT INTO "seats" VALUES(2,6,4,1);
CREATE TABLE sources (
        number INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        family TEXT NOT NULL
    );
INSERT INTO "sources" VALUES(1,'shelf','table');
INSERT INTO "sources" VALUES(2,'loans','table');
INSERT INTO "sources" VALUES(3,'papers','documents');
CREATE TABLE topics (
        tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
        position INTEGER NOT NULL,
        parent INTEGER NOT NULL,
        number INTEGER NOT NULL,
        kind TEXT NOT NULL,
        label TEXT NOT NULL,
        keywords TEXT NOT NULL,
        see_also TEXT NOT NULL,
        PRIMARY KEY (tree, position)
    ) WITHOUT ROWID;
INSERT INTO "topics" VALUES(1,0,-1,0,'root','','[]','[]');
INSERT INTO "topics" VALUES(1,1,0,1,'topic','Lantern keepers and Salt roads','["Salt", "roads", "Lantern", "keepers"]','[]');
INSERT INTO "topics" VALUES(1,2,0,2,'topic','Peat fires','["Peat", "fires"]','[]');
INSERT INTO "topics" VALUES(1,3,0,3,'unsorted','Unsorted','[]','[]');
INSERT INTO "topics" VALUES(2,0,-1,0,'root','','[]','[]');
INSERT INTO "topics" VALUES(2,1,0,4,'topic','Salt roads and bees','["bees", "Moss", "Ferns", "Salt", "roads"]','[]');
INSERT INTO "topics" VALUES(2,2,0,5,'topic','Lantern keepers and Peat fires','["Lantern", "keepers", "Peat", "fires"]','[]');
INSERT INTO "topics" VALUES(2,3,0,3,'unsorted','Unsorted','[]','[]');
CREATE TABLE trees (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        role TEXT NOT NULL,
        built TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        recipe TEXT NOT NULL,
        named_from TEXT NOT NULL,
        records INTEGER NOT NULL,
        newest INTEGER NOT NULL,
        replaced INTEGER REFERENCES trees ON DELETE SET NULL
    );
INSERT INTO "trees" VALUES(1,'published','2027-01-04 15:30:14','{"algorithm": "hybrid", "topics": null, "depth": null, "settings": {}, "seed": 0}','[[], []]',3,3,NULL);
INSERT INTO "trees" VALUES(2,'published','2027-01-04 15:30:14','{"algorithm": "hybrid", "topics": null, "depth": null, "settings": {}, "seed": 0}','[[], []]',6,6,1);
CREATE TABLE withdrawals (
        record INTEGER PRIMARY KEY REFERENCES records,
        withdrawn TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    );
INSERT INTO "withdrawals" VALUES(3,'2027-01-04 15:30:14');
CREATE INDEX records_by_key ON records (key, source, digest);
CREATE INDEX records_by_source ON records (source);
CREATE INDEX earlier_versions_by_record ON earlier_versions (record);
CREATE INDEX corrections_by_record ON corrections (record);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('records',6);
INSERT INTO "sqlite_sequence" VALUES('trees',2);
COMMIT;
PRAGMA user_version = 1;
