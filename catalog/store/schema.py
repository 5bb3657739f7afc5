"""The store's SQL schema, as a list of migrations. Format n is the result of the first n.

A migration is never edited, so some stored names differ from those in the code:

    marks, mark     match keys
    seats, is_home  assignments of records to leaves, and whether the leaf is the primary one
    taken, spare    `EditRow.operands` and `EditRow.reserved_number`
    heirs, heir     redirects of topic ids
    sources.family  the format family
    records.key     the source id
"""

MIGRATIONS = [
    """
    -- `family` is the kind of format that the source's first file was in.
    CREATE TABLE sources (
        number INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        family TEXT NOT NULL
    );

    -- `key` is the source's id for the record, or a stand-in if it gave none. It need not be
    -- unique: two works that share an id are both kept. `fields` is JSON, `digest` its hash.
    CREATE TABLE records (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        source INTEGER NOT NULL REFERENCES sources,
        key TEXT NOT NULL,
        digest INTEGER NOT NULL,
        stored TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
    CREATE INDEX records_by_key ON records (key, source, digest);
    CREATE INDEX records_by_source ON records (source);

    -- `mark` is a hash of something that names a work, and `kind` says what: a DOI, an ISBN...
    CREATE TABLE marks (
        mark INTEGER NOT NULL,
        record INTEGER NOT NULL,
        source INTEGER NOT NULL,
        kind INTEGER NOT NULL,
        PRIMARY KEY (mark, record)
    ) WITHOUT ROWID;

    CREATE TABLE earlier_versions (
        record INTEGER NOT NULL REFERENCES records,
        stored TEXT NOT NULL,
        fields TEXT NOT NULL,
        original TEXT NOT NULL
    );
    CREATE INDEX earlier_versions_by_record ON earlier_versions (record);

    CREATE TABLE withdrawals (
        record INTEGER PRIMARY KEY REFERENCES records,
        withdrawn TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    );

    -- What staff have put right in a record, as JSON. It lies on top of whatever is imported.
    CREATE TABLE corrections (
        record INTEGER NOT NULL REFERENCES records,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        fields TEXT NOT NULL
    );
    CREATE INDEX corrections_by_record ON corrections (record);

    -- `role` is 'preview', 'published' or, for what a topic was split into, 'parts'. `recipe` is
    -- JSON: the algorithm and settings that built the tree. `named_from` says which fields were
    -- public when its topics were named. It was built from `records` records, none after `newest`.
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

    -- `position` counts a tree's topics in pre-order from its root, 0, and `parent` is a
    -- position too. `number` is the topic's public id. `keywords` and `see_also` (positions)
    -- are JSON lists.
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

    -- `topic` is a leaf's number. A record has one home in a tree, and may be a guest elsewhere.
    CREATE TABLE seats (
        tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE,
        record INTEGER NOT NULL,
        topic INTEGER NOT NULL,
        is_home INTEGER NOT NULL,
        PRIMARY KEY (tree, record, topic)
    ) WITHOUT ROWID;

    -- `EditRow` describes the columns. `taken` is a JSON list.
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

    -- Where a topic's id led when it last left the live tree.
    CREATE TABLE heirs (
        topic INTEGER PRIMARY KEY,
        heir INTEGER NOT NULL
    );

    -- One row: the live tree, the folder of derived files that agrees with this store, and the
    -- highest topic number that was ever given out.
    CREATE TABLE published (
        tree INTEGER REFERENCES trees,
        snapshot TEXT,
        last_topic INTEGER NOT NULL
    );
    INSERT INTO published VALUES (NULL, NULL, 0);
    """,
    """
    -- `profile` is JSON: a `SourceProfile`. It is NULL for a source of format 1, until
    -- the next import works it out. Source 0 holds the records of imports that were undone.
    ALTER TABLE sources ADD COLUMN profile TEXT;
    INSERT INTO sources VALUES (0, '', '', '{}');

    -- The private columns of a source that an undo or a restore took away, as JSON.
    CREATE TABLE former_mappings (
        name TEXT PRIMARY KEY,
        mapping TEXT NOT NULL
    );

    -- A record without an id now has an empty `key`.
    UPDATE records SET key = '' WHERE key LIKE '#%' AND json_extract(fields, '$.source_id') IS NULL;

    -- Where on disk each document was last seen.
    CREATE TABLE document_paths (
        record INTEGER PRIMARY KEY REFERENCES records,
        path TEXT NOT NULL
    );

    -- `title` is a hash of the folded title: the blocking key for records without ids.
    CREATE TABLE title_keys (
        title INTEGER NOT NULL,
        source INTEGER NOT NULL,
        record INTEGER NOT NULL,
        PRIMARY KEY (title, source, record)
    ) WITHOUT ROWID;

    -- A record is withdrawn while it has any row here. `withdrawals.Cause` lists the causes.
    ALTER TABLE withdrawals RENAME TO old_withdrawals;
    CREATE TABLE withdrawals (
        record INTEGER NOT NULL REFERENCES records,
        cause TEXT NOT NULL,
        withdrawn TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        PRIMARY KEY (record, cause)
    ) WITHOUT ROWID;
    INSERT INTO withdrawals SELECT record, 'staff', withdrawn FROM old_withdrawals;
    DROP TABLE old_withdrawals;

    -- How many earlier versions the record had when it was corrected.
    ALTER TABLE corrections ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
    UPDATE corrections SET version = (
        SELECT max(count(*) - 1, 0) FROM (
            SELECT stored FROM earlier_versions WHERE record = corrections.record
            UNION ALL SELECT stored FROM records WHERE number = corrections.record
        ) WHERE stored <= corrections.made
    );

    -- `report` is the import's report, and `profiles` those of its sources before it, by name.
    CREATE TABLE imports (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        undone TEXT,
        report TEXT NOT NULL,
        profiles TEXT NOT NULL
    );

    -- The records that one file added: those numbered from `first` up to `stop`.
    CREATE TABLE import_files (
        import INTEGER NOT NULL REFERENCES imports,
        source INTEGER NOT NULL,
        first INTEGER NOT NULL,
        stop INTEGER NOT NULL
    );

    -- Whatever else an import did. `imports.Action` lists the actions, and their `detail`.
    CREATE TABLE import_changes (
        import INTEGER NOT NULL REFERENCES imports,
        record INTEGER NOT NULL,
        action TEXT NOT NULL,
        detail TEXT NOT NULL
    );
    CREATE INDEX import_changes_by_import ON import_changes (import, action);
    """,
    """
    -- One row: the `KEYS_VERSION` that computed `marks` and `title_keys`. A write that uses those
    -- tables first recomputes them if its own version differs.
    CREATE TABLE keys_version (version TEXT NOT NULL);
    INSERT INTO keys_version VALUES ('');
    """,
]
