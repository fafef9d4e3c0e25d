"""A reply, whole or still being written, as text under plain headings."""

import re
from collections.abc import Iterator
from functools import cache

from pydantic_core import from_json

from counterpanel_engine.text.display import printable
from counterpanel_resources import load

_OPENS_JSON = re.compile(r'\{\s*("|$)')
_LONGEST_PREAMBLE = 200
_HEADED = re.compile(r"((?:\d+\. )?)(.*?)([:?](?= |$)|$)(.*)")


def plainly(reply: str, *, is_whole: bool = True) -> str:
    lines = readable(reply).split("\n")
    return "\n".join(_reheaded(line, may_grow=not is_whole and at == len(lines)) for at, line in enumerate(lines, 1))


def _reheaded(line: str, *, may_grow: bool) -> str:
    """Half of a prompt's heading is held back until it is whole."""
    if not (parts := _HEADED.match(line)):
        return line
    number, heading, end, rest = parts.groups()
    for start, plain in _headings().items():
        if end and heading.startswith(start):
            return f"{number}{plain}:{rest}"
        if may_grow and not end and (heading.startswith(start) or start.startswith(heading)):
            return number
    return line


@cache
def _headings() -> dict[str, str]:
    return load("window/headings")


def readable(reply: str) -> str:
    opening = _OPENS_JSON.search(reply[:_LONGEST_PREAMBLE])
    # A local reply starts with a heading, and may hold braces in its code.
    if not opening or re.match(r"[^{]*:\s*\n```python|Working:|Answer:", reply):
        return printable(reply)
    try:
        value = from_json(reply[opening.start() :], allow_partial="trailing-strings")
    except ValueError:
        return printable(reply)
    return printable("\n".join(_lines(value)))


def _lines(value: object, lead: str = "") -> Iterator[str]:
    if isinstance(value, list):
        value = {str(number): each for number, each in enumerate(value, 1)}
    if not isinstance(value, dict):
        text = str(value)
        yield f"{lead}{text.replace('_', ' ') if re.fullmatch('[a-z_]+', text) else text}"
        return
    if lead.endswith(": ") and value:
        yield lead.rstrip()
        lead = ""
    for key, each in value.items():
        if each not in ("", [], None):
            yield from _lines(each, lead + (f"{key}. " if key.isdigit() else f"{key.replace('_', ' ').capitalize()}: "))
            lead = ""
