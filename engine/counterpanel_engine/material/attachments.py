"""A file that goes with a question. Its text is stored with the run."""

import os
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from pydantic import BaseModel, ConfigDict, Field

from counterpanel_engine import text
from counterpanel_engine.material.contents import Contents
from counterpanel_engine.material.formulas import Workbook
from counterpanel_engine.material.readers.formats import extract
from counterpanel_engine.material.readers.text_files import path_and_encoding
from counterpanel_engine.material.sections import Section
from counterpanel_models.errors import InputError

T = TypeVar("T")
_MOST_REMARKS = 8
"""On its tables. What a reader left out is always told."""


class Attachment(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    text: str
    """The whole of it."""
    sections: tuple[Section, ...] = ()
    """Empty for plain text, which is cited by line."""
    remarks: tuple[str, ...] = ()
    """What reading it had to guess or pass over."""
    excerpt: str | None = None
    omission: str | None = None
    """What the models get in its place when it is too long, and what that leaves out."""
    workbook: Workbook | None = Field(default=None, repr=False)
    """All that it takes to recompute a workbook that has formulas. No model sees it."""
    is_from_picture: bool = False
    """Some of its text was read from a scan or a photo, so a digit may be wrong."""

    @property
    def shown(self) -> str:
        """The text that the models get."""
        return self.text if self.excerpt is None else self.excerpt

    @property
    def note(self) -> str | None:
        return " ".join(filter(None, [self.omission, *self.remarks])) or None

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.name, self.text, self.sections)

    def showing(self, excerpt: str | None, omission: str | None) -> "Attachment":
        return self.model_copy(update={"excerpt": excerpt, "omission": omission})


def once_a_file(work: Callable[[Attachment], T]) -> Callable[[Attachment], T]:
    """For work on the whole file that no question changes, since the window plans again at every pause in typing.

    Every excerpt of a file shares its contents. The result goes when they do, so it must not refer to them.
    """
    known = WeakKeyDictionary[Contents, T]()

    @wraps(work)
    def recalled(file: Attachment) -> T:
        if file.contents not in known:
            known[file.contents] = work(file)
        return known[file.contents]

    return recalled


def read_attachment(path: str | os.PathLike[str]) -> Attachment:
    """The path may end in the name of an encoding, as in prices.csv::cp1250."""
    source = os.fspath(path)
    extracted = extract(source)
    content = text.storable("\n".join(extracted.lines))
    name = text.one_line(text.storable(Path(path_and_encoding(source)[0]).name))
    read = Attachment(
        name=name,
        text=content,
        sections=tuple(extracted.sections),
        workbook=extracted.workbook,
        is_from_picture=extracted.is_from_picture,
    )
    if not content.strip() or (read.sections and next(read.contents.indexes(), None) is None):
        raise InputError(" ".join([f"{source} has no text in it.", *extracted.remarks, "Attach a file that has."]))
    remarks = read.contents.remarks()
    if len(remarks) > _MOST_REMARKS + 1:
        remarks[_MOST_REMARKS:] = [f"{len(remarks) - _MOST_REMARKS:,} more such remarks are not listed."]
    return read.model_copy(update={"remarks": tuple(map(text.storable, extracted.remarks + remarks))})
