"""The store's format. Migrations are only ever appended."""

from sqlite_utils import Database, Migrations

migrations = Migrations("counterpanel")
FORMAT = 1


@migrations(name="001_runs_and_events")
def _runs_and_events(db: Database) -> None:
    db.execute(
        """CREATE TABLE runs (
            number INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            status TEXT NOT NULL,
            verdict TEXT,
            title TEXT NOT NULL,
            created_at TEXT NOT NULL,
            owner TEXT NOT NULL,
            request TEXT NOT NULL,
            plan TEXT NOT NULL,
            record TEXT
        )"""
    )
    db.execute(
        """CREATE TABLE events (
            number INTEGER PRIMARY KEY,
            run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
            type TEXT NOT NULL,
            data TEXT NOT NULL
        )"""
    )
    db.execute("CREATE INDEX events_by_run ON events (run_id)")
    db.execute("PRAGMA user_version = 1")
