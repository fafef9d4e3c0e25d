"""What went wrong with the store, in words that say what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from counterpanel_models.errors import CounterpanelError, Remedy

ANOTHER_FOLDER = "set COUNTERPANEL_HOME to a folder that you can write to"


def is_lack_of_room(error: sqlite3.Error) -> bool:
    """A quota shows as a failed write."""
    codes = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_SHMOPEN")
    return getattr(error, "sqlite_errorname", "") in codes


def explained(path: Path, error: sqlite3.Error) -> CounterpanelError:
    code, said = getattr(error, "sqlite_errorname", ""), str(error)
    if said.startswith("Could not decode"):
        # The error itself would quote the user's text.
        return damaged(path, "it holds text that is not UTF-8")
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or said.startswith(("no such table", "no such column")):
        return damaged(path, said)
    if code == "SQLITE_FULL":
        return CounterpanelError(f"The store {path} cannot be used: {said}. Free a few megabytes, and try again.")
    return CounterpanelError(f"The store {path} cannot be used: {said}. Check the disk, or {ANOTHER_FOLDER}.")


def damaged(path: Path, cause: str) -> CounterpanelError:
    return CounterpanelError(
        f"The store {path} is damaged ({cause}), and is left as it is. Put a copy back, or move it away to start anew."
    )


@contextmanager
def undamaged(run_id: str) -> Iterator[None]:
    """SQLite has no checksums, so damage inside a value shows only when that is parsed."""
    try:
        yield
    except (ValueError, KeyError, TypeError):
        raise CounterpanelError(f"Run {run_id} is damaged in the store. The other runs are not affected.") from None


def unsaved(run_id: str, error: sqlite3.Error) -> CounterpanelError:
    return CounterpanelError(
        f"The run cannot be stored any further ({error}), but its replies so far are kept.",
        Remedy.FREE_DISK_AND_RESUME,
        run=run_id,
    )
