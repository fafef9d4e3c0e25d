"""Zeroes the bytes of the store's file that hold nothing, in place. VACUUM would do it by copying the whole store.

secure_delete zeroes a deleted row, but not the copies that stayed behind when rows moved between pages. This follows
https://www.sqlite.org/fileformat2.html, and no byte that it changes has a meaning, so a crash here harms nothing.
"""

import os
import sqlite3
import struct
from collections.abc import Iterator
from pathlib import Path

_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By the first byte of each kind of b-tree page."""
_MOST_PAGES = 2**25
"""Below it, no other page can start with such a byte."""
_PAGES_AT_ONCE = 256
_descriptors: dict[tuple[int, int], int] = {}


def can_scrub(db: sqlite3.Connection) -> bool:
    return not _pragma(db, "auto_vacuum") and _pragma(db, "page_count") < _MOST_PAGES


def scrub(db: sqlite3.Connection, path: Path) -> None:
    """Call it with the write lock held and the log empty, so that the file is the whole store and stays as it is."""
    size, pages = _pragma(db, "page_size"), _pragma(db, "page_count")
    file = _File(_descriptor(path), size)
    try:
        free = _free_pages(file, pages)
        for first in range(1, pages, _PAGES_AT_ONCE):
            data = file.read(first, min(_PAGES_AT_ONCE, pages - first))
            for number, at in enumerate(range(0, len(data), size), first):
                if number in free:
                    file.clear(number, free[number], data[at + free[number] : at + file.usable])
                elif data[at] in _HEADER_BYTES:
                    page = data[at : at + file.usable]
                    for start, end in _gaps(page):
                        file.clear(number, start, page[start:end])
        os.fsync(file.descriptor)
    finally:
        if os.name == "nt":
            os.close(_descriptors.popitem()[1])


class _File:
    """Pages count from 0 here, and from 1 in the file."""

    def __init__(self, descriptor: int, size: int) -> None:
        self.descriptor, self._size, self._zeros = descriptor, size, bytes(size)
        self.usable = size - self.read(0)[20]

    def read(self, page: int, count: int = 1) -> bytes:
        os.lseek(self.descriptor, page * self._size, os.SEEK_SET)
        return os.read(self.descriptor, count * self._size)

    def clear(self, page: int, start: int, held: bytes) -> None:
        if not self._zeros.startswith(held):
            os.lseek(self.descriptor, page * self._size + start, os.SEEK_SET)
            os.write(self.descriptor, self._zeros[: len(held)])


def _free_pages(file: _File, pages: int) -> dict[int, int]:
    """Each with the number of bytes at its start that list other free pages."""
    trunk, count = struct.unpack_from(">II", file.read(0), 32)
    free: dict[int, int] = {}
    while 1 < trunk <= pages and trunk - 1 not in free:
        page = file.read(trunk - 1)
        following, leaves = struct.unpack_from(">II", page)
        leaves = min(leaves, file.usable // 4 - 2)
        free |= {leaf - 1: 0 for leaf in struct.unpack_from(f">{leaves}I", page, 8)}
        free[trunk - 1], trunk = 8 + 4 * leaves, following
    if trunk or len(free) != count:
        raise sqlite3.DatabaseError("its list of free pages is damaged")
    return free


def _gaps(page: bytes) -> Iterator[tuple[int, int]]:
    """Before the cells, and between them. A page that contradicts itself is left for a repair to read."""
    header = _HEADER_BYTES[page[0]]
    block, cells, content = struct.unpack_from(">HHH", page, 1)
    start, content = header + 2 * cells, content or 2**16
    if not start <= content <= len(page):
        return
    pointers = struct.unpack_from(f">{cells}H", page, header)
    if pointers and min(pointers) < content:
        return
    yield start, content
    while content <= block <= len(page) - 4:
        following, length = struct.unpack_from(">HH", page, block)
        content = block + length
        if length < 4 or content > len(page) or any(block <= pointer < content for pointer in pointers):
            return
        yield block + 4, content
        block = following


def _descriptor(path: Path) -> int:
    """Outside Windows it is never closed, since that would drop every lock that this process has on the store."""
    status = path.stat()
    if (key := (status.st_dev, status.st_ino)) not in _descriptors:
        _descriptors[key] = os.open(path, os.O_RDWR | getattr(os, "O_BINARY", 0))
    return _descriptors[key]


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])
