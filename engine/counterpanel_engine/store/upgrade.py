"""Brings an older store to today's format, after backing it up."""

import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from counterpanel_engine.store import backups, owner
from counterpanel_engine.store.faults import damaged
from counterpanel_engine.store.migrations import migrations
from counterpanel_models.errors import CounterpanelError


def upgrade(connection: sqlite3.Connection, path: Path, newest: int) -> None:
    # Two processes may both find an old store.
    with FileLock(f"{path}.lock", mode=0o600):
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if found >= newest:
            return
        if found > 0:
            _refuse_if_in_use(connection)
            backups.make(connection, path, found)
        else:
            _refuse_if_foreign(connection, path)
        # sqlite-utils changes the settings of a connection that it is given.
        with closing(sqlite3.connect(path, timeout=30)) as own:
            own.execute("PRAGMA secure_delete = ON")
            db = Database(own)
            db.enable_wal()
            migrations.apply(db)


def _refuse_if_foreign(connection: sqlite3.Connection, path: Path) -> None:
    """Only an empty file may lack a format. A first start that was killed leaves the migrations' own table."""
    if connection.execute("SELECT 1 FROM sqlite_master WHERE tbl_name != '_sqlite_migrations'").fetchone():
        raise damaged(path, "it has no format number")


def _refuse_if_in_use(connection: sqlite3.Connection) -> None:
    """The older version could not store its result in the new format."""
    owners = connection.execute("SELECT owner FROM runs WHERE status = 'running'").fetchall()
    if any(owner.is_alive(process) for (process,) in owners):
        raise CounterpanelError(
            "An older Counterpanel has a run going on, so the store cannot be upgraded. Try again when it has ended."
        )
