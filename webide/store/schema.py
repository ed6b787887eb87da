"""The tables of `history.sqlite3`."""

# Any hash in a conversation's event names a version, so a new kind of event needs no care here.
# A write that a crash cut off is only in the project's stream, under its conversation's call.
_MENTIONS = """
    INSERT OR IGNORE INTO mentions
    SELECT node.atom, CASE events.type WHEN 'write_started'
        THEN rtrim(rtrim(json_extract(events.data, '$.call'), '0123456789'), ':')
        ELSE events.stream END
    FROM events, json_tree(CASE WHEN json_valid(events.data) THEN events.data END) AS node
    WHERE (events.stream != 'project' OR events.type = 'write_started')
        AND length(node.atom) = 64 AND node.atom NOT GLOB '*[^0-9a-f]*'
"""

# Append only: a released entry never changes.
MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS events (
        id INTEGER PRIMARY KEY,
        stream TEXT NOT NULL,
        seq INTEGER NOT NULL,
        time REAL NOT NULL,
        type TEXT NOT NULL,
        data TEXT NOT NULL,
        UNIQUE (stream, seq)
    );
    CREATE INDEX IF NOT EXISTS events_by_type ON events (type);
    CREATE TABLE IF NOT EXISTS versions (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
    """,
    """
    DROP INDEX events_by_type;
    CREATE INDEX events_by_type ON events (type, stream);
    CREATE INDEX events_by_call ON events (json_extract(data, '$.call'))
        WHERE type IN ('write_started', 'file_written');
    """,
    f"""
    CREATE TABLE contents (hash TEXT PRIMARY KEY, deflated BLOB NOT NULL);
    CREATE TABLE mentions (hash TEXT NOT NULL, stream TEXT NOT NULL, UNIQUE (hash, stream));
    CREATE TABLE uses (hash TEXT NOT NULL, path TEXT NOT NULL, time REAL, UNIQUE (hash, path));
    CREATE TABLE holds (
        hash TEXT NOT NULL, holder TEXT NOT NULL, until REAL, UNIQUE (hash, holder)
    );
    CREATE INDEX uses_by_path ON uses (path);
    CREATE TRIGGER note_mentions AFTER INSERT ON events
        BEGIN {_MENTIONS} AND events.id = NEW.id; END;

    INSERT INTO contents SELECT hash, deflate(data) FROM versions;
    DROP TABLE versions;
    {_MENTIONS};
    DELETE FROM mentions WHERE stream NOT IN (SELECT stream FROM events);
    REPLACE INTO uses
        SELECT node.atom,
            coalesce(json_extract(data, '$.change.path'), json_extract(data, '$.path')), time
        FROM events, json_tree(CASE WHEN json_valid(data) THEN data END) AS node
        WHERE events.type IN ('file_written', 'file_removed')
            AND node.key IN ('hash', 'previous_hash') AND node.atom IS NOT NULL
        ORDER BY events.id;
    -- No browser has said yet which versions its unsaved text started from.
    INSERT INTO holds SELECT hash, 'upgrade', strftime('%s', 'now', '+30 days') FROM contents
    """,
)
