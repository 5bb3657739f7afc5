-- A catalog of invented records, as version 1 of the schema stored it.
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE corrections (
        record INTEGER NOT NULL REFERENCES records,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL
    );
INSERT INTO "corrections" VALUES(1,'2027-01-02 13:22:32','{"title": "Mead"}');
CREATE TABLE earlier_versions (
        record INTEGER NOT NULL REFERENCES records,
        stored TEXT NOT NULL,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
INSERT INTO "earlier_versions" VALUES(4,'2027-01-02 13:22:32','{"abstract":"On bees, with the comb and the nectar, from apiary to pollen.","source_id":"bees-3","title":"Queen and wax of the bees","year":1993}','{"id": "bees-3", "title": "Queen and wax of the bees", "abstract": "On bees, with the comb and the nectar, from apiary to pollen.", "year": 1993}');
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
INSERT INTO "edits" VALUES(1,'2027-01-02 13:22:32',NULL,'rename',1,'Renamed “Bees” (t1) to “Apiculture”','Apiculture','[]',0,NULL);
CREATE TABLE heirs (
        topic INTEGER PRIMARY KEY,
        heir INTEGER NOT NULL
    );
CREATE TABLE marks (
        mark INTEGER NOT NULL,
        record INTEGER NOT NULL,
        source INTEGER NOT NULL,
        kind INTEGER NOT NULL,
        PRIMARY KEY (mark, record)
    ) WITHOUT ROWID;
CREATE TABLE published (
        tree INTEGER REFERENCES trees,
        snapshot TEXT,
        last_topic INTEGER NOT NULL
    );
INSERT INTO "published" VALUES(1,'93126f432e1f625b',3);
CREATE TABLE records (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        source INTEGER NOT NULL REFERENCES sources,
        key TEXT NOT NULL,
        digest INTEGER NOT NULL,
        stored TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
INSERT INTO "records" VALUES(1,1,'bees-0',6089762849233863922,'2027-01-02 13:22:32','{"abstract":"On bees, with the hive and the queen, from apiary to pollen.","source_id":"bees-0","title":"Drone and swarm of the bees","year":1990}','{"id": "bees-0", "title": "Drone and swarm of the bees", "abstract": "On bees, with the hive and the queen, from apiary to pollen.", "year": 1990}');
INSERT INTO "records" VALUES(2,1,'bees-1',-3817724478798433617,'2027-01-02 13:22:32','{"abstract":"On bees, with the drone and the nectar, from hive to honey.","source_id":"bees-1","title":"Pollen and swarm of the bees","year":1991}','{"id": "bees-1", "title": "Pollen and swarm of the bees", "abstract": "On bees, with the drone and the nectar, from hive to honey.", "year": 1991}');
INSERT INTO "records" VALUES(3,1,'bees-2',-359438613033448150,'2027-01-02 13:22:32','{"abstract":"On bees, with the honey and the pollen, from nectar to wax.","source_id":"bees-2","title":"Comb and swarm of the bees","year":1992}','{"id": "bees-2", "title": "Comb and swarm of the bees", "abstract": "On bees, with the honey and the pollen, from nectar to wax.", "year": 1992}');
INSERT INTO "records" VALUES(4,1,'bees-3',34538074008473364,'2027-01-02 13:22:32','{"abstract":"On bees, with the comb and the nectar, from apiary to pollen.","source_id":"bees-3","title":"Queen and wax of the bees","year":1900}','{"id": "bees-3", "title": "Queen and wax of the bees", "abstract": "On bees, with the comb and the nectar, from apiary to pollen.", "year": 1900}');
INSERT INTO "records" VALUES(5,1,'bees-4',3574471574074793896,'2027-01-02 13:22:32','{"abstract":"On bees, with the honey and the hive, from queen to wax.","source_id":"bees-4","title":"Drone and swarm of the bees","year":1994}','{"id": "bees-4", "title": "Drone and swarm of the bees", "abstract": "On bees, with the honey and the hive, from queen to wax.", "year": 1994}');
INSERT INTO "records" VALUES(6,1,'bees-5',-5639413428294535099,'2027-01-02 13:22:32','{"abstract":"On bees, with the nectar and the wax, from hive to queen.","source_id":"bees-5","title":"Comb and honey of the bees","year":1995}','{"id": "bees-5", "title": "Comb and honey of the bees", "abstract": "On bees, with the nectar and the wax, from hive to queen.", "year": 1995}');
INSERT INTO "records" VALUES(7,1,'violins-0',-2700343001288186284,'2027-01-02 13:22:32','{"abstract":"On violins, with the rosin and the luthier, from concerto to fingerboard.","source_id":"violins-0","title":"Varnish and maple of the violins","year":1990}','{"id": "violins-0", "title": "Varnish and maple of the violins", "abstract": "On violins, with the rosin and the luthier, from concerto to fingerboard.", "year": 1990}');
INSERT INTO "records" VALUES(8,1,'violins-1',-4936192456200742547,'2027-01-02 13:22:32','{"abstract":"On violins, with the maple and the string, from fingerboard to bow.","source_id":"violins-1","title":"Spruce and concerto of the violins","year":1991}','{"id": "violins-1", "title": "Spruce and concerto of the violins", "abstract": "On violins, with the maple and the string, from fingerboard to bow.", "year": 1991}');
INSERT INTO "records" VALUES(9,1,'violins-2',-2845256328243957569,'2027-01-02 13:22:32','{"abstract":"On violins, with the spruce and the varnish, from bow to rosin.","source_id":"violins-2","title":"Fingerboard and string of the violins","year":1992}','{"id": "violins-2", "title": "Fingerboard and string of the violins", "abstract": "On violins, with the spruce and the varnish, from bow to rosin.", "year": 1992}');
INSERT INTO "records" VALUES(10,1,'violins-3',5074650374135700940,'2027-01-02 13:22:32','{"abstract":"On violins, with the luthier and the maple, from string to rosin.","source_id":"violins-3","title":"Spruce and concerto of the violins","year":1993}','{"id": "violins-3", "title": "Spruce and concerto of the violins", "abstract": "On violins, with the luthier and the maple, from string to rosin.", "year": 1993}');
INSERT INTO "records" VALUES(11,1,'violins-4',-3281407488097878426,'2027-01-02 13:22:32','{"abstract":"On violins, with the rosin and the fingerboard, from maple to concerto.","source_id":"violins-4","title":"Sonata and luthier of the violins","year":1994}','{"id": "violins-4", "title": "Sonata and luthier of the violins", "abstract": "On violins, with the rosin and the fingerboard, from maple to concerto.", "year": 1994}');
INSERT INTO "records" VALUES(12,1,'violins-5',-5184548810711851971,'2027-01-02 13:22:32','{"abstract":"On violins, with the maple and the sonata, from bow to rosin.","source_id":"violins-5","title":"Luthier and string of the violins","year":1995}','{"id": "violins-5", "title": "Luthier and string of the violins", "abstract": "On violins, with the maple and the sonata, from bow to rosin.", "year": 1995}');
CREATE TABLE seats (
        tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
        record INTEGER NOT NULL,
        topic INTEGER NOT NULL,
        is_home INTEGER NOT NULL,
        PRIMARY KEY (tree, record, topic)
    ) WITHOUT ROWID;
INSERT INTO "seats" VALUES(1,1,1,1);
INSERT INTO "seats" VALUES(1,2,1,1);
INSERT INTO "seats" VALUES(1,3,1,1);
INSERT INTO "seats" VALUES(1,4,1,1);
INSERT INTO "seats" VALUES(1,5,1,1);
INSERT INTO "seats" VALUES(1,6,1,1);
INSERT INTO "seats" VALUES(1,7,2,1);
INSERT INTO "seats" VALUES(1,8,2,1);
INSERT INTO "seats" VALUES(1,9,2,1);
INSERT INTO "seats" VALUES(1,10,2,1);
INSERT INTO "seats" VALUES(1,11,2,1);
INSERT INTO "seats" VALUES(1,12,2,1);
CREATE TABLE sources (
        number INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        family TEXT NOT NULL
    );
INSERT INTO "sources" VALUES(1,'shelf','table');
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
INSERT INTO "topics" VALUES(1,1,0,1,'topic','Bees','["bees", "swarm", "comb", "drone", "honey", "pollen", "wax", "queen", "nectar", "hive", "apiary"]','[]');
INSERT INTO "topics" VALUES(1,2,0,2,'topic','Violins','["violins", "spruce", "string", "concerto", "luthier", "fingerboard", "maple", "sonata", "varnish", "rosin", "bow"]','[]');
INSERT INTO "topics" VALUES(1,3,0,3,'unsorted','Unsorted','[]','[]');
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
INSERT INTO "trees" VALUES(1,'published','2027-01-02 13:22:32','{"algorithm": "hybrid", "topics": 2, "depth": null, "settings": {}, "seed": 0}','[[], []]',12,12,NULL);
CREATE TABLE withdrawals (
        record INTEGER PRIMARY KEY REFERENCES records,
        withdrawn TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    );
INSERT INTO "withdrawals" VALUES(12,'2027-01-02 13:22:32');
CREATE INDEX records_by_key ON records (key, source, digest);
CREATE INDEX records_by_source ON records (source);
CREATE INDEX earlier_versions_by_record ON earlier_versions (record);
CREATE INDEX corrections_by_record ON corrections (record);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('records',12);
INSERT INTO "sqlite_sequence" VALUES('trees',1);
COMMIT;
