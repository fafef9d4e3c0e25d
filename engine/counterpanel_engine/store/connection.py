"""Opens the store's file. A connection belongs to the thread that opened it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from counterpanel_models.errors import CounterpanelError

FORMAT = 3
# Long enough for a run to outwait a deletion, which rewrites the whole file.
_BUSY_SECONDS = 120


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise CounterpanelError(
            f"The store {path} cannot be made: {error.strerror}. Set COUNTERPANEL_HOME to a folder you can write to."
        ) from None
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")
            _bring_up_to_date(db, path)
            db.execute("PRAGMA foreign_keys = ON")
            yield db
    except sqlite3.Error as error:
        raise CounterpanelError(
            f"The store {path} cannot be used: {error}. Check the disk, or set COUNTERPANEL_HOME to another folder."
        ) from None


@contextmanager
def writing(db: sqlite3.Connection) -> Iterator[None]:
    """A transaction that takes the write lock first, so that what it reads stays true."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def _bring_up_to_date(db: sqlite3.Connection, path: Path) -> None:
    (found,) = db.execute("PRAGMA user_version").fetchone()
    if found > FORMAT:
        raise CounterpanelError(f"The store {path} was written by a newer Counterpanel. Upgrade to open it.")
    if found < FORMAT:
        # sqlite-utils takes longer to import than a listing takes to print.
        from counterpanel_engine.store.upgrade import upgrade

        upgrade(db, path, FORMAT)
