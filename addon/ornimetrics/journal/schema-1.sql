-- Times are seconds since the epoch, UTC. Species are scientific names.

CREATE TABLE individuals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    species TEXT NOT NULL,
    name TEXT,
    settled INTEGER NOT NULL DEFAULT 0,        -- the user has named, merged or split it, so it never expires or merges
    visits INTEGER NOT NULL DEFAULT 0,         -- triggers keep these three true
    first_seen REAL,
    last_seen REAL
);
CREATE INDEX individuals_by_species ON individuals (species);

CREATE TABLE visits (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    sense TEXT NOT NULL,                       -- sight or sound
    source TEXT NOT NULL,                      -- the camera or microphone
    started REAL NOT NULL,
    last_seen REAL NOT NULL,
    open INTEGER NOT NULL,
    kind TEXT NOT NULL,                        -- the current answer; 'nothing' is "not an animal"
    species TEXT,
    vouched INTEGER NOT NULL DEFAULT 0,        -- strong evidence or the user's word, which the life list needs
    corrected INTEGER NOT NULL DEFAULT 0,      -- the user has given or confirmed the answer, so a sense may not
    first_record INTEGER NOT NULL DEFAULT 0,
    favourite INTEGER NOT NULL DEFAULT 0,
    test INTEGER NOT NULL DEFAULT 0,
    review TEXT,                               -- why it waits for the user: unsure, first_record or welfare
    individual INTEGER REFERENCES individuals ON DELETE SET NULL,
    counted INTEGER GENERATED ALWAYS AS (NOT test AND kind != 'nothing')
);
CREATE INDEX visits_by_time ON visits (started);
CREATE INDEX visits_by_species ON visits (species, started, sense, source, kind);
CREATE INDEX visits_by_kind ON visits (kind, started, sense, source);
CREATE INDEX visits_by_source ON visits (source, started, sense, kind, species);
CREATE INDEX visits_by_sense ON visits (sense, started, kind, species);
CREATE INDEX visits_of_individuals ON visits (individual, started) WHERE individual IS NOT NULL;
CREATE INDEX visits_to_review ON visits (started) WHERE review IS NOT NULL;
CREATE INDEX visits_favoured ON visits (started) WHERE favourite;
CREATE INDEX visits_open ON visits (started) WHERE open;
CREATE INDEX visits_corrected ON visits (sense, kind, species, started) WHERE corrected;
CREATE INDEX unconfirmed_records ON visits (species) WHERE review = 'first_record';
CREATE INDEX first_records ON visits (species) WHERE first_record;

-- What the sense said, which no correction changes. It is apart so that the rows which filters scan stay narrow.
CREATE TABLE observations (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    answer TEXT NOT NULL,                      -- JSON of an Answer
    path TEXT NOT NULL,                        -- JSON: [seconds after the start, x, y] for each point
    longest_still REAL NOT NULL,
    withheld TEXT                              -- why there is no clip or recording
);

CREATE TABLE crops (
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    rank INTEGER NOT NULL,                     -- 0 is the best; its picture is the media 'crop-0'
    at REAL NOT NULL,
    box TEXT NOT NULL,                         -- JSON: left, top, right, bottom
    pixels INTEGER NOT NULL,
    quality REAL NOT NULL,
    infrared INTEGER NOT NULL,
    PRIMARY KEY (visit, rank)
) WITHOUT ROWID;

-- One row for each crop, or each window of a bout. Those of old, uncorrected visits expire.
CREATE TABLE features (
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,                      -- little-endian float16
    PRIMARY KEY (visit, rank, model)
);

CREATE TABLE media (
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    role TEXT NOT NULL,
    bulky INTEGER NOT NULL,                    -- clips and recordings, which go before pictures
    path TEXT NOT NULL,                        -- inside the media folder
    bytes INTEGER NOT NULL,
    PRIMARY KEY (visit, role)
) WITHOUT ROWID;
CREATE INDEX media_by_age ON media (bulky, visit);

CREATE TABLE media_total (bytes INTEGER NOT NULL);
INSERT INTO media_total VALUES (0);
CREATE TRIGGER media_added AFTER INSERT ON media BEGIN UPDATE media_total SET bytes = bytes + new.bytes; END;
CREATE TRIGGER media_removed AFTER DELETE ON media BEGIN UPDATE media_total SET bytes = bytes - old.bytes; END;

-- A batch is one act of the user. Its rows hold what the visits were before it, which is what undo restores.
CREATE TABLE batches (id INTEGER PRIMARY KEY AUTOINCREMENT);
CREATE TABLE corrections (
    batch INTEGER NOT NULL,
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    species TEXT,
    vouched INTEGER NOT NULL,
    corrected INTEGER NOT NULL,
    review TEXT,
    individual INTEGER,
    PRIMARY KEY (batch, visit)
) WITHOUT ROWID;
CREATE INDEX corrections_by_visit ON corrections (visit);

CREATE TABLE welfare_flags (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    raised REAL NOT NULL,
    reason TEXT NOT NULL,
    dismissed REAL,
    cause TEXT NOT NULL DEFAULT 'appearance'   -- or motionless
);

-- What each camera's welfare screen remembers: its baseline, and the odd visits that may be one bird coming back.
CREATE TABLE screened (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    camera TEXT NOT NULL,
    odd INTEGER NOT NULL
);

-- The visits that individuals are recognised by.
CREATE TABLE portraits (visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE);

-- Windows that the detector saw in capture mode. Each is the file captures/ID.jpg.
CREATE TABLE captures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    camera TEXT NOT NULL,
    at REAL NOT NULL,
    animals TEXT NOT NULL,                     -- JSON: [visit id, [left, top, right, bottom]] for each
    bytes INTEGER NOT NULL
);

-- Counted visits by quarter of an hour, which fits the days and hours of every time zone. No species is ''.
-- The triggers below keep this table and the next true, whatever changes a visit.
CREATE TABLE tallies (
    quarter INTEGER NOT NULL,                  -- started / 900
    kind TEXT NOT NULL,
    species TEXT NOT NULL,
    sense TEXT NOT NULL,
    source TEXT NOT NULL,
    visits INTEGER NOT NULL,
    PRIMARY KEY (quarter, kind, species, sense, source)
) WITHOUT ROWID;
CREATE INDEX tallies_by_species ON tallies (kind, species, quarter, visits);

-- A species is on the life list while one of its visits is vouched for.
CREATE TABLE totals (
    species TEXT NOT NULL,
    sense TEXT NOT NULL,
    visits INTEGER NOT NULL,
    vouched INTEGER NOT NULL,
    PRIMARY KEY (species, sense)
) WITHOUT ROWID;

CREATE VIEW count_change (started, kind, species, sense, source, vouched, step) AS SELECT 0, '', '', '', '', 0, 0;
CREATE TRIGGER count_changed INSTEAD OF INSERT ON count_change BEGIN
    INSERT INTO tallies
    VALUES (CAST(new.started / 900 AS INTEGER), new.kind, coalesce(new.species, ''), new.sense, new.source, new.step)
    ON CONFLICT DO UPDATE SET visits = visits + new.step;
    DELETE FROM tallies WHERE quarter = CAST(new.started / 900 AS INTEGER) AND visits = 0;
    INSERT INTO totals SELECT new.species, new.sense, new.step, new.vouched * new.step WHERE new.species IS NOT NULL
    ON CONFLICT DO UPDATE SET visits = visits + new.step, vouched = vouched + new.vouched * new.step;
    DELETE FROM totals WHERE species = new.species AND visits = 0;
END;

CREATE TRIGGER visit_added AFTER INSERT ON visits WHEN new.counted BEGIN
    INSERT INTO count_change VALUES (new.started, new.kind, new.species, new.sense, new.source, new.vouched, 1);
END;
CREATE TRIGGER visit_removed AFTER DELETE ON visits WHEN old.counted BEGIN
    INSERT INTO count_change VALUES (old.started, old.kind, old.species, old.sense, old.source, old.vouched, -1);
END;
CREATE TRIGGER visit_changed AFTER UPDATE OF started, kind, species, sense, source, vouched, test ON visits BEGIN
    INSERT INTO count_change
    SELECT old.started, old.kind, old.species, old.sense, old.source, old.vouched, -1 WHERE old.counted;
    INSERT INTO count_change
    SELECT new.started, new.kind, new.species, new.sense, new.source, new.vouched, 1 WHERE new.counted;
END;

CREATE VIEW individual_change (individual, step) AS SELECT 0, 0;
CREATE TRIGGER individual_changed INSTEAD OF INSERT ON individual_change BEGIN
    UPDATE individuals SET
        visits = visits + new.step,
        first_seen = (SELECT min(started) FROM visits WHERE individual = new.individual),
        last_seen = (SELECT max(started) FROM visits WHERE individual = new.individual)
    WHERE id = new.individual;
END;
CREATE TRIGGER individual_visit_added AFTER INSERT ON visits WHEN new.individual IS NOT NULL BEGIN
    INSERT INTO individual_change VALUES (new.individual, 1);
END;
CREATE TRIGGER individual_visit_removed AFTER DELETE ON visits WHEN old.individual IS NOT NULL BEGIN
    INSERT INTO individual_change VALUES (old.individual, -1);
END;
CREATE TRIGGER individual_visit_moved AFTER UPDATE OF individual ON visits BEGIN
    INSERT INTO individual_change VALUES (old.individual, -1), (new.individual, 1);
END;
