"""Shows the contestants' replies side by side on a terminal, as they are written."""

import shutil
import sys
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from counterpanel_engine.reports.readable import readable
from counterpanel_engine.rounds.events import Attempt, Event, SeatStarted, SeatWrote
from counterpanel_engine.text.display import printable

_MOST_LINES, _GUTTER, _NARROWEST = 14, " | ", 8
_REDRAW_EVERY_SECONDS = 0.1


@dataclass
class _Column:
    model: str
    text: str = ""


class Columns:
    def __init__(self) -> None:
        self._columns: dict[str, _Column] = {}
        self._height, self._drawn_at = 0, 0.0

    def on_event(self, event: Event) -> None:
        if isinstance(event, SeatStarted):
            self._columns[event.seat] = _Column(event.model)
        elif isinstance(event, SeatWrote):
            self._columns[event.seat].text += event.text
        is_due = time.monotonic() - self._drawn_at >= _REDRAW_EVERY_SECONDS
        if self._columns and (is_due or isinstance(event, Attempt)):
            self._draw()

    def clear(self) -> None:
        if self._height:
            print(f"\x1b[{self._height}F\x1b[J", end="", file=sys.stderr, flush=True)
        self._height = 0

    def _draw(self) -> None:
        room, count = shutil.get_terminal_size(), len(self._columns)
        width = max((room.columns - 1 - len(_GUTTER) * (count - 1)) // count, _NARROWEST)
        lines = max(min(_MOST_LINES, room.lines - 5), 1)
        columns = [
            [
                next(_wrapped(seat, width)),
                next(_wrapped(its.model, width)),
                "-" * width,
                *list(_wrapped(readable(its.text), width))[-lines:],
            ]
            for seat, its in sorted(self._columns.items())
        ]
        rows = [_GUTTER.join(row)[: room.columns - 1] for row in zip_longest(*columns, fillvalue=" " * width)]
        self.clear()
        print("\n".join(rows), file=sys.stderr, flush=True)
        self._height, self._drawn_at = len(rows), time.monotonic()


def _cells(text: str) -> int:
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _wrapped(text: str, width: int) -> Iterator[str]:
    """Lines of exactly `width` cells, where a Chinese character takes two."""
    for paragraph in printable(text).expandtabs(4).split("\n"):
        line = ""
        for character in paragraph:
            if _cells(line + character) > width:
                whole, space, rest = line.rpartition(" ")
                whole, line = (whole, rest) if space and whole else (line, "")
                yield whole + " " * (width - _cells(whole))
            line += character
        yield line + " " * (width - _cells(line))
