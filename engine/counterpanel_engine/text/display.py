"""Small turns of phrase, and text that is safe to show."""

import re

# Escape codes would drive a terminal, and direction overrides would reorder what is read. XML cannot hold
# surrogates or non-characters, and Qt takes some of those, and U+FFFC, for a table or a picture.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufdd0-\ufdef\ufffc\ufffe\uffff]"
)
_LINE_ENDS = re.compile("\r\n|[\u2028\u2029]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", _LINE_ENDS.sub("\n", text))


def spaced(name: str) -> str:
    return name.replace("_", " ")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 90 else f"{round(seconds / 60)} min"
