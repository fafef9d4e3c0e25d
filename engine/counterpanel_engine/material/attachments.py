"""A file that goes with a question. Its text is stored with the run."""

import os
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from counterpanel_engine import text
from counterpanel_engine.material.contents import Contents
from counterpanel_engine.material.readers import office
from counterpanel_engine.material.readers.pdf import read_pdf
from counterpanel_engine.material.readers.text_files import decode_with_remarks, read_bytes
from counterpanel_engine.material.sections import Extracted, Section
from counterpanel_models.errors import InputError

_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "DOCX"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "XLSX or CSV"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), "PDF"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".tif", ".tiff"), "text"),
}
_MOST_REMARKS = 8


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


def read_attachment(path: str | os.PathLike[str]) -> Attachment:
    source, file = os.fspath(path), Path(path)
    if readable_form := _SAVE_AS.get(suffix := file.suffix.lower()):
        raise InputError(f"{source} cannot be attached: {suffix} files are not read. Save it as {readable_form}.")
    extracted = _extract(read_bytes(source), suffix, source)
    content = text.storable("\n".join(extracted.lines))
    name = text.one_line(text.storable(file.name))
    read = Attachment(name=name, text=content, sections=tuple(extracted.sections))
    if not content.strip() or (read.sections and next(read.contents.indexes(), None) is None):
        raise InputError(f"{source} has no text in it. Attach a file that has.")
    remarks = extracted.remarks + read.contents.remarks()
    if len(remarks) > _MOST_REMARKS + 1:
        remarks[_MOST_REMARKS:] = [f"{len(remarks) - _MOST_REMARKS:,} more such remarks are not listed."]
    return read.model_copy(update={"remarks": tuple(remarks)})


def _extract(data: bytes, suffix: str, source: str) -> Extracted:
    """By what the file is, since its name may say otherwise."""
    if not data:
        raise InputError(f"{source} is empty. Attach a file with something in it.")
    if data.startswith((office.ARCHIVE, office.COMPOUND_FILE)):
        return office.read_office_file(data, source)
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        return read_pdf(data, source)
    if suffix in (".docx", ".xlsx"):
        return office.read_office_file(data, source)
    content, remarks = decode_with_remarks(data, source)
    return Extracted([content], remarks=remarks)
