-- A store of format 2 with non-ASCII titles, as dumped by SQLite. test_key_versions.py describes it.
BEGIN TRANSACTION;
CREATE TABLE corrections (
        record INTEGER NOT NULL REFERENCES records,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL
    , version INTEGER NOT NULL DEFAULT 0);
CREATE TABLE document_paths (
        record INTEGER PRIMARY KEY REFERENCES records,
        path TEXT NOT NULL
    );
CREATE TABLE earlier_versions (
        record INTEGER NOT NULL REFERENCES records,
        stored TEXT NOT NULL,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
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
CREATE TABLE former_mappings (
        name TEXT PRIMARY KEY,
        mapping TEXT NOT NULL
    );
CREATE TABLE heirs (
        topic INTEGER PRIMARY KEY,
        heir INTEGER NOT NULL
    );
CREATE TABLE import_changes (
        import INTEGER NOT NULL REFERENCES imports,
        record INTEGER NOT NULL,
        action TEXT NOT NULL,
        detail TEXT NOT NULL
    );
CREATE TABLE import_files (
        import INTEGER NOT NULL REFERENCES imports,
        source INTEGER NOT NULL,
        first INTEGER NOT NULL,
        stop INTEGER NOT NULL
    );
INSERT INTO "import_files" VALUES(1,1,1,5);
INSERT INTO "import_files" VALUES(2,2,5,6);
CREATE TABLE imports (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        undone TEXT,
        report TEXT NOT NULL,
        profiles TEXT NOT NULL
    );
INSERT INTO "imports" VALUES(1,'2027-01-01 12:00:00',NULL,'{"added": 4, "updated": 0, "unchanged": 0, "withdrawn": 0, "reinstated": 0, "rejected": 0, "files": ["records"], "made_private": [], "sources": ["shelf"]}','{"shelf": {"mapping": {}, "columns": {}, "displaced": {}, "has_unique_ids": true, "rejected": 0}}');
INSERT INTO "imports" VALUES(2,'2027-01-01 12:00:00',NULL,'{"added": 1, "updated": 0, "unchanged": 0, "withdrawn": 0, "reinstated": 0, "rejected": 0, "files": ["records"], "made_private": [], "sources": ["annexe"]}','{"annexe": {"mapping": {}, "columns": {}, "displaced": {}, "has_unique_ids": true, "rejected": 0}}');
CREATE TABLE marks (
        mark INTEGER NOT NULL,
        record INTEGER NOT NULL,
        source INTEGER NOT NULL,
        kind INTEGER NOT NULL,
        PRIMARY KEY (mark, record)
    ) WITHOUT ROWID;
INSERT INTO "marks" VALUES(-4189890147581020254,4,1,2);
INSERT INTO "marks" VALUES(-3469191089224845658,3,1,2);
INSERT INTO "marks" VALUES(49394760087593242,1,1,2);
INSERT INTO "marks" VALUES(49394760087593242,5,2,2);
INSERT INTO "marks" VALUES(3837200941197240897,2,1,2);
CREATE TABLE published (
        tree INTEGER REFERENCES trees,
        snapshot TEXT,
        last_topic INTEGER NOT NULL
    );
INSERT INTO "published" VALUES(NULL,'10801ce7aed56757',0);
CREATE TABLE records (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        source INTEGER NOT NULL REFERENCES sources,
        key TEXT NOT NULL,
        digest INTEGER NOT NULL,
        stored TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
INSERT INTO "records" VALUES(1,1,'',-6376666323674602378,'2027-01-01 12:00:00','{"authors":["Sørensen, Carl"],"columns":{"status":"in"},"title":"Æsop’s Fables","year":1912}','{"title": "Æsop’s Fables", "author": "Sørensen, Carl", "year": 1912, "status": "in"}');
INSERT INTO "records" VALUES(2,1,'',-7029677322081264225,'2027-01-01 12:00:00','{"authors":["Chrupała, Ewa"],"columns":{"status":"in"},"title":"Łąki i pola","year":1960}','{"title": "Łąki i pola", "author": "Chrupała, Ewa", "year": 1960, "status": "in"}');
INSERT INTO "records" VALUES(3,1,'',-3487964950574281866,'2027-01-01 12:00:00','{"authors":["Толстой, Лев"],"columns":{"status":"in"},"title":"Война и мир","year":1869}','{"title": "Война и мир", "author": "Толстой, Лев", "year": 1869, "status": "in"}');
INSERT INTO "records" VALUES(4,1,'',-2366914084749372353,'2027-01-01 12:00:00','{"authors":["山田, 花子"],"columns":{"status":"in"},"title":"がらすの海","year":1999}','{"title": "がらすの海", "author": "山田, 花子", "year": 1999, "status": "in"}');
INSERT INTO "records" VALUES(5,2,'',-6376666323674602378,'2027-01-01 12:00:00','{"authors":["Sørensen, Carl"],"columns":{"status":"in"},"title":"Æsop’s Fables","year":1912}','{"title": "Æsop’s Fables", "author": "Sørensen, Carl", "year": 1912, "status": "in"}');
CREATE TABLE seats (
        tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
        record INTEGER NOT NULL,
        topic INTEGER NOT NULL,
        is_home INTEGER NOT NULL,
        PRIMARY KEY (tree, record, topic)
    ) WITHOUT ROWID;
CREATE TABLE sources (
        number INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        family TEXT NOT NULL
    , profile TEXT);
INSERT INTO "sources" VALUES(0,'','','{}');
INSERT INTO "sources" VALUES(1,'shelf','table','{"mapping": {}, "columns": {"table": {"status": null, "title": "title", "author": "authors", "year": "year"}}, "displaced": {}, "has_unique_ids": true, "rejected": 0}');
INSERT INTO "sources" VALUES(2,'annexe','table','{"mapping": {}, "columns": {"table": {"status": null, "title": "title", "author": "authors", "year": "year"}}, "displaced": {}, "has_unique_ids": true, "rejected": 0}');
CREATE TABLE title_keys (
        title INTEGER NOT NULL,
        source INTEGER NOT NULL,
        record INTEGER NOT NULL,
        PRIMARY KEY (title, source, record)
    ) WITHOUT ROWID;
INSERT INTO "title_keys" VALUES(1029243051,1,3);
INSERT INTO "title_keys" VALUES(2938008086,1,4);
INSERT INTO "title_keys" VALUES(3235852074,1,2);
INSERT INTO "title_keys" VALUES(3519584094,1,1);
INSERT INTO "title_keys" VALUES(3519584094,2,5);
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
CREATE TABLE withdrawals (
        record INTEGER NOT NULL REFERENCES records,
        cause TEXT NOT NULL,
        withdrawn TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        PRIMARY KEY (record, cause)
    ) WITHOUT ROWID;
CREATE INDEX records_by_key ON records (key, source, digest);
CREATE INDEX records_by_source ON records (source);
CREATE INDEX earlier_versions_by_record ON earlier_versions (record);
CREATE INDEX corrections_by_record ON corrections (record);
CREATE INDEX import_changes_by_import ON import_changes (import, action);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('imports',2);
INSERT INTO "sqlite_sequence" VALUES('records',5);
COMMIT;
PRAGMA user_version = 2;
PRAGMA journal_mode = WAL;
