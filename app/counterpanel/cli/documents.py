"""Draws a report or a plan on a terminal."""

import shutil
import sys
from collections.abc import Iterable
from typing import TextIO

from counterpanel_engine.reports.blocks import Block
from counterpanel_engine.reports.plain import WIDEST, plain_text


def print_document(blocks: Iterable[Block], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    width = min(shutil.get_terminal_size().columns, WIDEST) if stream.isatty() else None
    print(plain_text(blocks, width), file=stream)
