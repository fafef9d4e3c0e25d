"""A reply in JSON, whole or still being written, as headed text like a local model's."""

import re
from collections.abc import Iterator

from pydantic_core import from_json

from counterpanel_engine.text.display import printable

_OPENS_JSON = re.compile(r'\{\s*("|$)')
_LONGEST_PREAMBLE = 200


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
