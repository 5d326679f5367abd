-- What may have been an animal, and became no visit. Nothing counts these. They are few and short-lived, so their
-- pictures are in the database, where one write stores a near miss and a power cut leaves no stray file.
CREATE TABLE near_misses (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,                   -- also that of the visit which the user may make of it
    camera TEXT NOT NULL,
    started REAL NOT NULL,
    last_seen REAL NOT NULL,
    p_animal REAL NOT NULL,
    best_guess TEXT NOT NULL,
    why TEXT NOT NULL,
    may_show_people INTEGER NOT NULL,          -- people were kept at the time, so nothing checked its pictures
    bytes INTEGER NOT NULL,
    visit INTEGER REFERENCES visits ON DELETE CASCADE,  -- once it is a visit, it stays only for the undo
    answer TEXT NOT NULL,                      -- JSON of an Answer
    path TEXT NOT NULL,                        -- JSON: [time, x, y] for each point
    longest_still REAL NOT NULL,
    picture BLOB NOT NULL                      -- last, so that reading the other columns passes over it
);
CREATE INDEX near_misses_by_visit ON near_misses (visit) WHERE visit IS NOT NULL;

CREATE TABLE near_miss_crops (
    near_miss INTEGER NOT NULL REFERENCES near_misses ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    at REAL NOT NULL,
    box TEXT NOT NULL,                         -- JSON: left, top, right, bottom
    pixels INTEGER NOT NULL,
    quality REAL NOT NULL,
    infrared INTEGER NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,                      -- little-endian float16
    jpeg BLOB NOT NULL,
    PRIMARY KEY (near_miss, rank)
);

-- The act made a visit of a near miss, so undoing it removes the visit.
ALTER TABLE batches ADD COLUMN promotion INTEGER NOT NULL DEFAULT 0;

-- Its files were stored while people, or the speech in them, were kept. They are gone through when that is turned off.
ALTER TABLE visits ADD COLUMN unchecked INTEGER NOT NULL DEFAULT 0;
CREATE INDEX visits_unchecked ON visits (sense) WHERE unchecked;
-- Format 1 did not say so, but a person whom sight had recognised has files only from such a time.
UPDATE visits SET unchecked = 1 WHERE number IN (
    SELECT other.number FROM visits AS person INDEXED BY visits_by_kind
    CROSS JOIN observations ON visit = person.number
    CROSS JOIN visits AS other INDEXED BY visits_by_source ON other.source = person.source
    WHERE person.kind IN ('person', 'nothing') AND json_extract(answer, '$.kind') = 'person'
    AND EXISTS (SELECT 1 FROM media WHERE media.visit = person.number)
    AND other.started BETWEEN person.started - 3600 AND person.last_seen + 10
    AND other.last_seen >= person.started - 10 AND other.sense = 'sight'
);

-- The photos and clips that each camera has delivered, so that none is taken twice, even after its visits are deleted.
CREATE TABLE received_files (
    camera TEXT NOT NULL,
    digest BLOB NOT NULL,                      -- of its content; or in a folder, also of its name, size and time
    PRIMARY KEY (camera, digest)
) WITHOUT ROWID;

-- Each listed species' oldest visit. `first_record` is a copy of this, for the queries that read every visit.
CREATE VIEW first_visits AS SELECT species, (
    SELECT number FROM visits INDEXED BY visits_by_species
    WHERE species = totals.species AND counted ORDER BY started, id LIMIT 1
) AS number FROM totals WHERE vouched;

-- It has been a first record, or has put its species on the life list. Its files stay protected when the badge moves.
ALTER TABLE visits ADD COLUMN was_first INTEGER NOT NULL DEFAULT 0;
UPDATE visits SET first_record = 0, was_first = 1 WHERE first_record;
UPDATE visits SET first_record = 1, was_first = 1 WHERE number IN (SELECT number FROM first_visits);

-- A merge must reach the visits that a correction has taken from one of its birds.
CREATE INDEX corrections_by_individual ON corrections (individual) WHERE individual IS NOT NULL;

-- The second opinion's scores for signs of illness, of each camera's latest visits.
CREATE TABLE welfare_scores (
    visit INTEGER PRIMARY KEY REFERENCES visits ON DELETE CASCADE,
    camera TEXT NOT NULL,
    fluffed REAL NOT NULL,
    lying REAL NOT NULL,
    unwell REAL NOT NULL
);

-- An import is one file or folder of the user's earlier records. Undoing it removes its visits.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    visits INTEGER NOT NULL DEFAULT 0,         -- that it has added, less those that an undo has removed so far
    finished INTEGER NOT NULL DEFAULT 0
);
ALTER TABLE visits ADD COLUMN imported INTEGER;
CREATE INDEX visits_imported ON visits (imported) WHERE imported IS NOT NULL;

-- Recovery joins rows of the daily copy to those of today by their number, so none is ever given twice.
CREATE TABLE deleted_visits (number INTEGER PRIMARY KEY);
CREATE TRIGGER visit_deleted AFTER DELETE ON visits BEGIN INSERT OR IGNORE INTO deleted_visits VALUES (old.number); END;
CREATE VIEW next_visit AS SELECT 1 + max(
    coalesce((SELECT max(number) FROM visits), 0), coalesce((SELECT max(number) FROM deleted_visits), 0)
) AS number;

-- Imported visits that the user has deleted, so that importing their file again does not bring its mistakes back.
CREATE TABLE struck_records (
    id TEXT PRIMARY KEY,
    imported INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE
) WITHOUT ROWID;

-- Deleted visits, while they can be brought back. They have left every other table, so nothing can count them.
CREATE TABLE trash (
    number INTEGER PRIMARY KEY,                -- the visit's
    id TEXT NOT NULL UNIQUE,
    deleted REAL NOT NULL,
    sense TEXT NOT NULL,
    personal INTEGER NOT NULL,                 -- its files may show a person, or hold speech
    individual INTEGER REFERENCES individuals ON DELETE SET NULL,
    imported INTEGER REFERENCES imports ON DELETE CASCADE,
    shown TEXT NOT NULL,                       -- JSON: the visit, as it was last read
    contents TEXT NOT NULL                     -- JSON: its rows, by table
);
CREATE INDEX trash_by_time ON trash (deleted, id);
CREATE INDEX trash_by_individual ON trash (individual) WHERE individual IS NOT NULL;
CREATE INDEX trash_personal ON trash (sense) WHERE personal;

-- As `media`. The files stay where they were.
CREATE TABLE trash_media (
    visit INTEGER NOT NULL REFERENCES trash ON DELETE CASCADE,
    role TEXT NOT NULL,
    bulky INTEGER NOT NULL,
    path TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (visit, role)
) WITHOUT ROWID;
CREATE TRIGGER trash_added AFTER INSERT ON trash_media BEGIN UPDATE media_total SET bytes = bytes + new.bytes; END;
CREATE TRIGGER trash_removed AFTER DELETE ON trash_media BEGIN UPDATE media_total SET bytes = bytes - old.bytes; END;

-- When people were there whose visits have been deleted. Other pictures from then must still go with `keep_people`.
CREATE TABLE deleted_people (
    visit INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    started REAL NOT NULL,
    last_seen REAL NOT NULL
);

-- The user has looked at a bird that was flagged or odd, and may take that back.
ALTER TABLE visits ADD COLUMN looks_fine INTEGER NOT NULL DEFAULT 0;
UPDATE visits SET looks_fine = 1 WHERE number IN (SELECT visit FROM welfare_flags WHERE dismissed NOT NULL);

-- The kind that it was when its alert was dismissed, so that a cat which proves to be a rat shows again.
ALTER TABLE visits ADD COLUMN dismissed_as TEXT;

-- Format 1 kept no row for a confirmation. With one it can be undone, and the sense's answer gives the rest.
-- Its batch must be older than any other.
INSERT INTO corrections (batch, visit, at, kind, species, vouched, corrected)
SELECT -number, number, started, kind, species, 0, 0 FROM visits
WHERE corrected AND number NOT IN (SELECT visit FROM corrections WHERE NOT corrected);

-- Species outside the lists that the user has added on purpose.
CREATE TABLE added_species (species TEXT PRIMARY KEY) WITHOUT ROWID;

-- A copy of the sense's confidence, so that filtering by it reads no JSON.
ALTER TABLE visits ADD COLUMN confidence REAL;
UPDATE visits SET confidence = (
    SELECT json_extract(answer, '$.confidence') FROM observations WHERE visit = number AND json_valid(answer)
);
CREATE TRIGGER observation_added AFTER INSERT ON observations BEGIN
    UPDATE visits SET confidence = json_extract(new.answer, '$.confidence') WHERE number = new.visit;
END;
CREATE TRIGGER observation_changed AFTER UPDATE OF answer ON observations BEGIN
    UPDATE visits SET confidence = json_extract(new.answer, '$.confidence') WHERE number = new.visit;
END;

-- Near misses that the user has dismissed, while that can be undone.
CREATE TABLE dismissed_near_misses (
    id TEXT PRIMARY KEY REFERENCES near_misses (id) ON DELETE CASCADE,
    at REAL NOT NULL
) WITHOUT ROWID;
