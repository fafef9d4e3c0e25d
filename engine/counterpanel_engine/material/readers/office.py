"""Checks an office file before anything unpacks it whole, and hands it to its reader."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from counterpanel_engine.material.readers.open_text import read_open_text
from counterpanel_engine.material.readers.rich_text import read_rich_text
from counterpanel_engine.material.readers.slides import read_slides
from counterpanel_engine.material.readers.word import read_word
from counterpanel_engine.material.readers.workbook import read_workbook
from counterpanel_engine.material.sections import Extracted
from counterpanel_models.errors import InputError

ARCHIVE, COMPOUND_FILE, RICH_TEXT = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"
LARGEST_UNPACKED_BYTES = 100 * 10**6
_READERS = {"docx": read_word, "pptx": read_slides, "odt": read_open_text, "rtf": read_rich_text}


@contextmanager
def refusing(source: str) -> Iterator[None]:
    """Between them, the ZIP, XML and office libraries raise nearly every kind of error on a damaged file."""
    import anydoc

    try:
        # openpyxl warns of each feature that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except anydoc.ResourceLimitError as error:
        raise InputError(
            f"{source} is too large or too deeply nested to be read. Attach the part that matters."
        ) from error
    except Exception as error:
        if "is encrypted" in str(error):
            raise _locked(source) from error
        raise InputError(f"{source} is damaged. Save or download it again.") from error


def read_office_file(data: bytes, source: str) -> Extracted:
    import anydoc

    with refusing(source):
        if data.startswith(ARCHIVE):
            _check(zipfile.ZipFile(io.BytesIO(data)), source)
        # Office keeps a locked file in the container of its old formats.
        elif data.startswith(COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
            raise _locked(source)
        kind = anydoc.format_from_bytes(data)
        if kind in ("xlsx", "ods"):
            return read_workbook(data, source)
        if kind in _READERS:
            return _READERS[kind](data)
    if data.startswith(COMPOUND_FILE):
        raise InputError(f"{source} is in an old Office format. Save it as DOCX, XLSX or PPTX.")
    raise InputError(f"{source} is an archive, or a kind of document that is not read. Attach PDF, DOCX or XLSX.")


def _locked(source: str) -> InputError:
    return InputError(f"{source} is locked with a password. Attach a copy without one.")


def _check(archive: zipfile.ZipFile, source: str) -> None:
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise _locked(source)
    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_BYTES:
        raise InputError(f"{source} unpacks to over 100 MB. Attach the part that matters, or save a sheet as CSV.")
    # This reads in small steps, and fails on a member that is larger than it says.
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(damaged)
    if "META-INF/manifest.xml" in archive.namelist() and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise _locked(source)
