"""Reads plain text as people's editors and shells save it."""

import codecs
import re
from pathlib import Path

from counterpanel_models.errors import InputError

LARGEST_BYTES = 50 * 10**6
_SAMPLE_BYTES = 100_000
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_GUESSES = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
    "big5": "Big5",
    "cp949": "Windows-949",
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16",
}


def read_text_file(path: str) -> str:
    return decode_text(read_bytes(path), path)


def read_bytes(path: str) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > LARGEST_BYTES:
        raise InputError(f"{path} is over 50 MB. Give a smaller file.")
    return data


def decode_text(data: bytes, source: str) -> str:
    return decode_with_remarks(data, source)[0]


def decode_with_remarks(data: bytes, source: str) -> tuple[str, list[str]]:
    """The text, and what had to be guessed to get it."""
    encoding = next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)
    encoding = encoding or ("utf-8" if _is_utf8(data) else _guess(data))
    content = data.decode(encoding, errors="replace") if encoding else ""
    if encoding is None or "\0" in content:
        raise InputError(f"{source} is not plain text. Save it as UTF-8.")
    remarks = []
    if name := _GUESSES.get(encoding):
        remarks.append(f"It is not UTF-8, and was read as {name}. If its letters look wrong, save it as UTF-8.")
    if lost := content.count("\ufffd"):
        remarks.append(f"Characters that could not be read stand as \ufffd ({lost:,} in all).")
    return content.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n"), remarks


def _is_utf8(data: bytes) -> bool:
    """A stray byte does not make it another encoding."""
    content = data.decode(errors="replace")
    beyond_ascii = len(content) - len(content.encode("ascii", errors="ignore"))
    return b"\0" not in data and 2 * (content.count("\ufffd") - data.count("\ufffd".encode())) <= beyond_ascii


def _guess(data: bytes) -> str | None:
    sample = data[:_SAMPLE_BYTES]
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    # Western text has its accents one or two at a time, and the detector takes a short £5 for Japanese.
    if b"\0" not in data and 3 * sum(run for run in runs if run > 2) <= sum(runs):
        return "cp1252"
    from charset_normalizer import from_bytes

    likely = [encoding for encoding in _GUESSES if encoding.startswith("utf_16") == (b"\0" in data)]
    best = from_bytes(data, cp_isolation=likely).best()
    return best.encoding if best else None
